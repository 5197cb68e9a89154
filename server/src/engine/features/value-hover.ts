import { reportField } from '../../core/blame/field-report';
import { valueAt } from '../../core/fields/navigate';
import { formatPath } from '../../core/fields/path';
import { dig } from '../../core/json';
import { groupBy } from '../../core/maps';
import type { ObjectId } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { isShowable } from '../../core/secrets';
import type { TracedValue } from '../../core/sets/rendered';
import { markdownCode, markdownText } from '../../core/text/escape';
import { countOf, listOf, truncate } from '../../core/text/phrases';
import { valueLabel, writersLabel } from '../../core/text/wording';
import { valueName } from '../../core/values/leaves';
import { checkObject } from '../check-document';
import type { Document } from '../documents';
import { failureOf, type ObjectResult } from '../results';
import type { Services } from '../services';
import { comparisonOf } from './comparison';
import { footer } from './hover-text';

const mostFields = 30;

/** Each live field that a value feeds, with its managers and its live value. */
export async function valueHover(
  value: TracedValue,
  document: Document,
  services: Services,
  inputs: Inputs,
): Promise<string> {
  const { fields, keepsIn, keepsOut } = value;
  const byObject = [...groupBy(fields.slice(0, mostFields), ({ rendered }) => rendered)];
  const results = await Promise.all(byObject.map(([rendered]) => checkObject(document, rendered, services, inputs)));
  const lists = byObject.map(async ([, own], index) => {
    const result = results[index];
    if (!result) return '';
    const { kind, metadata } = result.manifest;
    const lines = await Promise.all(own.map(({ pointer }) => fieldLine(result, pointer)));
    return `**${markdownText(kind)}** ${markdownCode(metadata.name ?? '')}\n\n${[...new Set(lines)].join('\n')}`;
  });
  const [first] = results;
  return [
    `${markdownCode(truncate(valueName(value.pointer), 200))} ${verdictOn(value, document, services)}`,
    ...(await Promise.all(lists)),
    fields.length > mostFields && `And ${countOf(fields.length - mostFields, 'more field')}.`,
    keepsIn.length > 0 && `With another value, the release would lose ${objectsLabel(keepsIn)}.`,
    keepsOut.length > 0 && `With another value, the chart would render ${objectsLabel(keepsOut)}.`,
    first && footer(first, document.loaded?.link?.origin),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function verdictOn(value: TracedValue, { loaded }: Document, { workspace }: Services): string {
  const { fields, keepsIn, keepsOut, overriddenBy, isUntraceable, isParent } = value;
  const release = markdownText(loaded?.label.name ?? '');
  const winner = overriddenBy?.file ? markdownText(workspace.nameOf(overriddenBy.file)) : "the release's stored values";
  const lead = overriddenBy ? `is overridden by ${winner}. There it ` : '';
  if (fields.length > 0) return `${lead}feeds ${countOf(fields.length, 'field')} of ${release}:`;
  if (isUntraceable) return `${lead}could not be traced: the chart does not render with another value.`;
  if (keepsIn.length + keepsOut.length > 0) return `${lead}decides what ${release} holds.`;
  return isParent ? `holds no value that shows in a field of ${release}.` : `${lead}has no effect on ${release}.`;
}

async function fieldLine(result: ObjectResult, pointer: TracedValue['pointer']): Promise<string> {
  const comparison = await comparisonOf(result);
  const written = markdownCode(truncate(`.${valueName(pointer)}`, 200));
  const failure = failureOf(result);
  if (!comparison)
    return `- ${written} · ${failure ? `owners unknown. ${markdownText(failure.message)}` : 'not in the cluster yet'}`;
  if (dig(comparison.manifest, ...pointer) === undefined) return `- ${written} · set only with another value`;

  const { live, manifest, shape } = comparison;
  const { path, shares, isLive, isParent } = reportField(comparison, pointer);
  const owners = shares.map(({ manager }) => manager);
  const isShown = isLive && !isParent && isShowable(live, path) && isShowable(manifest, path);
  const facts = [
    markdownCode(truncate(formatPath(path), 200)),
    owners.length > 0
      ? `owned by **${markdownText(writersLabel(owners))}**`
      : isLive
        ? 'no owner'
        : 'not in the live object',
    isShown && `live value ${markdownCode(valueLabel(valueAt(live, shape, path), 120))}`,
  ];
  return `- ${facts.filter(Boolean).join(' · ')}`;
}

function objectsLabel(ids: readonly ObjectId[]): string {
  return listOf(
    ids.map(({ kind, name }) => `${markdownText(kind)} ${markdownCode(name)}`),
    8,
  );
}
