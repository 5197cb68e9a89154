import type { Culprit } from '../../apply/outcome';
import { dig, type Json, type Pointer } from '../../json';
import { groupKindOf } from '../../object';
import { isClaim } from '../../owners/fallout';
import { fieldTitle } from '../../text/field-title';
import { valueLabel } from '../../text/wording';
import type { Fix, ObjectEdit } from '../fix';
import { dependentsSentence } from '../set/deletion';
import { kubectlFor, kubectlName } from './commands';
import type { ObjectFacts } from './facts';
import { mayShowValues } from './fields';
import type { WayOut } from './way-out';

/** What a recreation costs besides the dependents, by kind. */
const costs = new Map([
  ['Job.batch', 'The new Job runs again.'],
  ['Service', 'The new Service gets new addresses and node ports, unless the file pins them.'],
  ['PersistentVolumeClaim', 'That loses its volume, and its data too unless the reclaim policy is Retain.'],
  ['PersistentVolume', 'That loses its data, unless the reclaim policy is Retain.'],
  ['CustomResourceDefinition.apiextensions.k8s.io', 'That deletes every object of its kind.'],
]);

const keepPodsAsOrphans = new Set(['Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps', 'ReplicaSet.apps']);

/** What changes, and the two ways out. */
export function wayOutOfImmutable(facts: ObjectFacts, culprits: readonly Culprit[]): WayOut {
  const { manifest, recreation } = facts;
  const groupKind = groupKindOf(manifest);
  const canOrphan = keepPodsAsOrphans.has(groupKind);
  const sentences = [
    changeSentence(facts, culprits),
    `Put it back, or delete the ${manifest.kind} and apply again.`,
    (isUnboundClaim(facts) ? undefined : costs.get(groupKind)) ?? dependentsSentence(recreation?.dependents ?? []),
    canOrphan ? 'With --cascade=orphan, the Pods keep running.' : undefined,
  ];
  const fixes = [...putBack(facts, culprits), ...(canOrphan ? [orphaningFix(facts)] : [])];
  return { sentences: sentences.filter((each) => each !== undefined), fixes };
}

function isUnboundClaim({ manifest, live }: ObjectFacts): boolean {
  return isClaim(manifest) && dig(live, 'spec', 'volumeName') === undefined;
}

function valueIn(object: Json | undefined, pointer: Pointer | undefined): Json | undefined {
  return pointer && dig(object, ...pointer);
}

function nameOf({ pointer = [], path }: Culprit): string {
  // Inside an atomic value, the last two names tell enough: "matchLabels.app".
  const inside = pointer.slice(path.length).filter((step) => typeof step === 'string');
  return inside.length > 0 ? inside.slice(-2).join('.') : fieldTitle(path);
}

function changeSentence(facts: ObjectFacts, culprits: readonly Culprit[]): string | undefined {
  const culprit = culprits.find(({ role }) => role === 'changed') ?? culprits[0];
  if (!culprit || !mayShowValues(facts)) return undefined;
  const [before, after] = [valueIn(facts.live, culprit.inLive), valueIn(facts.manifest, culprit.pointer)];
  if (before === undefined && after === undefined) return undefined;
  if (after === undefined) return `This drops ${nameOf(culprit)}, which is ${valueLabel(before)} now.`;
  if (before === undefined) return `This adds ${nameOf(culprit)}.`;
  return `This changes ${nameOf(culprit)} from ${valueLabel(before)} to ${valueLabel(after)}.`;
}

function putBack(facts: ObjectFacts, culprits: readonly Culprit[]): Fix[] {
  const { manifest, live } = facts;
  // A default that follows a changed field goes back with it.
  const written = culprits.filter(({ role }) => role === 'changed');
  const chosen = written.length > 0 ? written : culprits;
  // Items that come or go shift the others, so their places no longer correspond.
  const shiftsItems = culprits.length > 1 && culprits.some(({ pointer }) => typeof pointer?.at(-1) === 'number');
  const edits = chosen.flatMap(({ pointer, inLive }): ObjectEdit[] => {
    if (!pointer || dig(manifest, ...pointer.slice(0, -1)) === undefined) return [];
    const value = valueIn(live, inLive);
    return [value === undefined ? { remove: pointer } : { set: pointer, value }];
  });
  const [first] = chosen;
  if (!first || shiftsItems || edits.length < chosen.length || !mayShowValues(facts)) return [];
  return [
    { title: chosen.length === 1 ? `Put ${nameOf(first)} back as it is live` : 'Put the live values back', edits },
  ];
}

function orphaningFix(facts: ObjectFacts): Fix {
  const { kind } = facts.manifest;
  return {
    title: `Copy the command that deletes the ${kind} and keeps its Pods`,
    command: kubectlFor(facts, 'delete', kubectlName(facts), '--cascade=orphan'),
    note: `Run it, then apply. The new ${kind} adopts what its selector matches. Delete the rest once its own Pods are ready.`,
  };
}
