import { Failure } from '../../core/failure';
import type { Pointer } from '../../core/json';
import type { Span } from '../../core/manifest/manifest';
import type { Inputs } from '../../core/revisions';
import { markdownText } from '../../core/text/escape';
import { checkDocument, checkObject, clusterOf, declaredAround } from '../check-document';
import type { Document } from '../documents';
import { failureOf, liveOf } from '../results';
import type { Services } from '../services';
import { comparisonOf } from './comparison';
import { fieldSection, footer, historySection, objectSection } from './hover-text';
import type { Hovered } from './hovered';
import { ignoredFieldSections, ruleSections } from './ignore-rule-hover';
import { referenceSections } from './owner-references';
import { declarationSections } from './set-summaries';
import { valueHover } from './value-hover';

/** The owners of the field at an offset, and whatever else bears on it. */
export async function hoverAt(
  document: Document,
  offset: number,
  services: Services,
  inputs: Inputs,
): Promise<{ markdown: string; span: Span } | undefined> {
  const { name, loaded } = document;
  for (const set of [loaded ?? [], document.others ?? []].flat()) {
    const value = await set.rendered.tracing?.valueAt(name, offset);
    if (value && clusterOf(set))
      return { markdown: await valueHover(value, { ...document, loaded: set }, services, inputs), span: value.span };
  }

  const [field] = loaded?.rendered.fieldsAt(name, offset) ?? [];
  const result = field && (await checkObject(document, field.rendered, services, inputs));
  if (!loaded || !result) return undefined;

  const { pointer, span } = field;
  const declared = declaredAround(loaded, services, inputs);
  const hovered = { document, offset, pointer, span, result, declared, cluster: clusterOf(loaded) };
  const rule = await ruleSections(hovered);
  const isDeclaration = namesObject(pointer) && Boolean(document.others?.length);
  const whole = isDeclaration ? await checkDocument(document, 'recall', services, inputs) : undefined;
  const own = [
    ...(whole ? declarationSections(whole, field.rendered) : []),
    ...(await referenceSections(hovered)),
    ...(await ownerSections(hovered)),
    ...(await ignoredFieldSections(hovered)),
  ];
  // A rule speaks of other objects, so a line sets it apart from what is said of this one.
  const sections = [...rule, ...(rule.length > 0 && own.length > 0 ? ['---'] : []), ...own];
  const { cluster, origin } = loaded.link ?? {};
  if (sections.length === 0 && cluster instanceof Failure && cluster.reason === 'not-connected') return undefined;
  return { markdown: [...sections, footer(result, origin)].filter(Boolean).join('\n\n'), span };
}

async function ownerSections(hovered: Hovered): Promise<string[]> {
  const { result, pointer, cluster } = hovered;
  const comparison = await comparisonOf(result);
  if (!comparison) {
    const failure = failureOf(result);
    if (failure?.reason === 'not-connected') return [];
    if (failure) return [`Owners unknown. ${markdownText(failure.message)}`];
    const place = cluster?.info.kind === 'snapshot' ? 'in the snapshot' : 'in the cluster yet';
    return [`This ${markdownText(result.manifest.kind)} is not ${place}, so it has no owners to show.`];
  }
  if (namesObject(pointer)) {
    const live = liveOf(result)?.object;
    return [objectSection(comparison.live, live && (await cluster?.owners.chainOf(live)))];
  }
  return [fieldSection(comparison, hovered), historySection(comparison, hovered)].filter(Boolean);
}

function namesObject(pointer: Pointer): boolean {
  return ['kind', 'apiVersion', 'metadata.name'].includes(pointer.join('.'));
}
