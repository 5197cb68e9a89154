import { type Hover, type HoverParams, MarkupKind } from 'vscode-languageserver';
import { Failure } from '../../core/failure';
import type { Pointer } from '../../core/json';
import { markdownText } from '../../core/text/escape';
import { isHolder } from '../../core/tools/argocd/holders';
import { argoEntries } from '../../core/tools/argocd/marks';
import type { Assessment } from '../../engine/assessment';
import { comparisonOf } from '../../engine/comparison';
import type { Engine } from '../../engine/engine';
import { assessSubject } from '../../engine/review';
import type { ServerContext } from '../context';
import { rangeOf } from '../diagnostics';
import { ownerSections } from '../owners/references';
import { isDisconnected } from '../view';
import { fieldSection, footer, historySection, objectSection } from './hover-text';

/** What is under the cursor. */
export interface Hovered {
  assessment: Assessment;
  pointer: Pointer;
  engine?: Engine;
  /** The document shows the live object itself. */
  isLive: boolean;
}

export async function hover(
  { files, session }: ServerContext,
  { textDocument, position }: HoverParams,
): Promise<Hover | null> {
  const draft = await files.get(textDocument.uri)?.draft();
  if (!draft?.link) return null;
  const { name, document, source, link, options } = draft;
  const [place] = source.at(name, document.offsetAt(position));
  if (!place) return null;

  // Only this object is assessed, so a hover never waits for the rest of a large file.
  const assessment = await assessSubject(source, place.subject, link.engine, {
    ...options,
    confirming: session.confirming('recall'),
  });
  const engine = link.engine instanceof Failure ? undefined : link.engine;
  const hovered = { assessment, pointer: place.pointer, engine, isLive: source.isLive === true };
  const argo = concernsArgo(hovered) ? await import('../argocd/hover') : undefined;
  const rule = (await argo?.ruleSections(hovered, draft, place.span, position)) ?? [];
  const own = [
    ...(await ownerSections(assessment, place.pointer, engine)),
    ...(await sectionsOf(hovered)),
    ...((await argo?.fieldSections(hovered, draft)) ?? []),
  ];
  // A rule speaks of other objects, so a line sets it apart from what is said of this one.
  const sections = [...rule, ...(rule.length > 0 && own.length > 0 ? ['---'] : []), ...own];
  if (sections.length === 0 && isDisconnected(link)) return null;
  const value = [...sections, footer(assessment, link.origin)].filter(Boolean).join('\n\n');
  return { contents: { kind: MarkupKind.Markdown, value }, range: rangeOf(document, place.span) };
}

function concernsArgo({ assessment: { manifest, live, sync }, isLive }: Hovered): boolean {
  return sync !== undefined || isHolder(manifest) || (isLive && argoEntries(live?.object).length > 0);
}

async function sectionsOf(hovered: Hovered): Promise<string[]> {
  const { assessment, pointer, engine } = hovered;
  const { manifest, live, failure } = assessment;
  const comparison = await comparisonOf(assessment);
  if (!comparison) {
    if (failure?.reason === 'not-connected') return [];
    if (failure) return [`Owners unknown. ${markdownText(failure.message)}`];
    const place = engine?.source.kind === 'snapshot' ? 'in the snapshot' : 'in the cluster yet';
    return [`This ${markdownText(manifest.kind)} is not ${place}, so it has no owners to show.`];
  }
  if (['kind', 'apiVersion', 'metadata.name'].includes(pointer.join('.'))) {
    const chain = live?.object && engine ? await engine.owners.chainOf(live.object) : undefined;
    return [objectSection(comparison.live, chain)];
  }
  return [fieldSection(comparison, hovered), historySection(comparison, hovered)].filter(Boolean);
}
