import { type Comparison, type FieldReport, reportField, type Share } from '../../core/blame/field-report';
import { describeEvent, eventsAt } from '../../core/blame/history';
import { explainManager } from '../../core/blame/known-managers';
import { managersOf } from '../../core/fields/managers';
import { followPointer } from '../../core/fields/navigate';
import { formatPath } from '../../core/fields/path';
import { storedPath } from '../../core/fields/string-data';
import { isReplicas } from '../../core/findings/object/replicas';
import { listAt, stringAt } from '../../core/json';
import { idOf, type KubeObject, type ObjectId } from '../../core/object';
import type { Origin } from '../../core/origin';
import { placeTitle } from '../../core/provenance';
import { markdownCode, markdownText } from '../../core/text/escape';
import { ageOf, countOf, duration, listOf, truncate } from '../../core/text/phrases';
import { valueLabel, writersLabel } from '../../core/text/wording';
import type { Ancestor } from '../owners/lineage';
import { liveOf, type ObjectResult, planOf } from '../results';
import type { Hovered } from './hovered';
import { provenanceOfObjects } from './provenance';

const mostManagers = 12;
const mostEvents = 4;

export function objectSection(live: KubeObject, chain: readonly Ancestor[] | undefined): string {
  const managers = managersOf(live).map((manager) => ({
    manager,
    count: manager.fields.leaves().length,
    beyondFile: [],
  }));
  const { kind, namespace, name } = idOf(live);
  const title = `**${markdownText(kind)}** ${markdownCode(namespace ? `${namespace}/${name}` : name)}`;
  const references = listAt(live, 'metadata', 'ownerReferences').map((each) => ({
    kind: stringAt(each, 'kind') ?? '',
    name: stringAt(each, 'name') ?? '',
  }));
  const named = (owners: readonly Pick<ObjectId, 'kind' | 'name'>[]): string[] =>
    owners.map((owner) => `${markdownText(owner.kind)} ${markdownCode(owner.name)}`);
  const lineage = chain?.length
    ? `Owner chain: ${chain.map((step) => (step.set ? membership(step, namespace) : named([step]).join())).join(' → ')}`
    : references.length > 0
      ? `Its ownerReferences name ${listOf(named(references), 3)}${chain ? ', which could not be found or read' : ''}.`
      : 'No other object owns it.';
  return [
    managers.length > 0
      ? `${title} has ${countOf(managers.length, 'manager')}:`
      : `${title} has no managedFields, so no manager is on record.`,
    shareList(managers, true),
    lineage,
  ].join('\n\n');
}

/** The words tell a set from an owner. */
function membership({ set, namespace, name }: Ancestor, home: string | undefined): string {
  const place = namespace && namespace !== home ? `${namespace}/` : '';
  const troubles = set?.troubles.length ? ` (**${markdownText(set.troubles.join('; '))}**)` : '';
  return `*member of* ${markdownText(set?.noun ?? '')} ${markdownCode(place + name)}${troubles}`;
}

export function fieldSection(comparison: Comparison, { pointer, result, document }: Hovered): string {
  const report = reportField(comparison, pointer);
  const { shares, difference, inOtherVersions } = report;
  const autoscaler = result.state === 'predicted' && result.autoscaler;
  const versions = listOf([...new Set(inOtherVersions.map(({ apiVersion }) => apiVersion ?? 'another version'))]);
  return [
    `${markdownCode(truncate(formatPath(report.path), 200))} ${verdict(report, comparison.live)}`,
    shareList(shares, report.isParent, report.path.length),
    difference &&
      !document.isLive &&
      (difference.value === undefined
        ? 'The live value differs from this one.'
        : `Live value: ${markdownCode(valueLabel(difference.value, 300))}`),
    autoscaler &&
      isReplicas(report.path) &&
      `HorizontalPodAutoscaler ${markdownCode(autoscaler.name)} scales it from ${markdownText(autoscaler.range)}.`,
    shares.length === 0 &&
      report.isLive &&
      inOtherVersions.length > 0 &&
      markdownText(`${writersLabel(inOtherVersions)} wrote through ${versions}, and may own it under another name.`),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function verdict({ path, shares, isLive, isParent, insideAtomic }: FieldReport, live: KubeObject): string {
  const whole = insideAtomic ? 'is atomic, so all of it ' : '';
  if (shares.length > 0) {
    if (isParent) return 'holds fields of:';
    return `${whole}is ${shares.length > 1 ? 'shared by' : 'owned by'}:`;
  }
  if (!isLive) return 'is not in the live object, so nobody owns it.';
  if (managersOf(live).length === 0) return 'has no owner on record: the object has no managedFields.';
  const isIdentity = path[0] === 'f:metadata' && path.length === 2 && !isParent;
  if (isIdentity) return 'belongs to the object itself. No manager can own it.';
  return `${whole}has no owner. It is a default or was filled in by the server, and anybody can set it without a conflict.`;
}

function shareList(shares: readonly Share[], withCounts: boolean, depth = 0): string {
  const items = shares.slice(0, mostManagers).map(({ manager, count, beyondFile }) => {
    const age = ageOf(manager.time, Date.now());
    const facts = [
      manager.subresource ? `${manager.operation} on ${markdownCode(manager.subresource)}` : manager.operation,
      withCounts && countOf(count, 'field'),
      age ? `last wrote to this object ${age} ago` : 'no time on record',
    ];
    const extras = beyondFile.map((path) =>
      markdownCode(truncate(formatPath(path.slice(depth)).replace(/^\./, ''), 80)),
    );
    const lines = [
      `**${markdownText(truncate(manager.name.trim(), 128) || 'unnamed')}** · ${facts.filter(Boolean).join(' · ')}`,
      markdownText(explainManager(manager)),
      ...(extras.length > 0 ? [`Not in this file: ${listOf(extras, 4)}`] : []),
    ];
    return `- ${lines.join('  \n  ')}`;
  });
  return [...items, ...(shares.length > mostManagers ? [`- and ${shares.length - mostManagers} more`] : [])].join('\n');
}

export function historySection({ manifest, shape }: Comparison, { pointer, result }: Hovered): string {
  const path = storedPath(manifest, followPointer(manifest, shape, pointer).path);
  const events = eventsAt(liveOf(result)?.history ?? [], path)
    .slice(-mostEvents)
    .reverse();
  const items = events.map(
    (event) => `- ${markdownText(describeEvent(event))}, ${duration(Date.now() - event.seenAt)} ago`,
  );
  return items.length > 0 ? `Recent changes:\n\n${items.join('\n')}` : '';
}

/** Where the facts come from, how fresh they are, and under which tool the file is checked. */
export function footer(result: ObjectResult, origin: Origin | undefined): string {
  const plan = planOf(result);
  const place = origin && placeTitle(origin);
  const provenance = origin && liveOf(result) && provenanceOfObjects(origin, [result]);
  const sentences = [
    plan ? provenance?.staleness : provenance?.sentence,
    plan &&
      `Checked in ${place ?? 'the cluster'} for ${plan.applier} as ${plan.manager}${plan.force ? ', forced' : ''}${plan.reason ? `, because ${plan.reason}` : ''}.`,
    ...(plan?.notes ?? []),
  ].filter(Boolean);
  return sentences.length > 0 ? `---\n\n${markdownText(sentences.join(' '))}` : '';
}
