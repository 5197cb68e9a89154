import { dig } from '../json';
import type { Comparison } from '../fields/compare';
import { FieldSet } from '../fields/field-set';
import type { Manager } from '../fields/managers';
import { followPath } from '../fields/navigate';
import { fieldName, fieldPath, itemKeys, type Path } from '../fields/path';
import { isDeclared, type Shape, traitsOf } from '../fields/shape';
import { groupKindOf, type KubeObject } from '../object';
import { hasKnownDefaults } from './defaults';
import type { Doubt } from './outcome';

const sameInEveryVersion = FieldSet.of(['apiVersion', 'kind', 'metadata', 'status'].map((name) => fieldPath(name)));

/** Where the versions of a kind are known to differ. For any other kind, they might anywhere. */
const differsBetweenVersions = new Map([
  [
    'HorizontalPodAutoscaler.autoscaling',
    FieldSet.of(['metrics', 'behavior', 'targetCPUUtilizationPercentage'].map((name) => fieldPath('spec', name))),
  ],
]);

/** A dropped field of a built-in kind outside the table may come back with a default. */
export function unknownDefaults(live: KubeObject | undefined, shape: Shape, { removed }: Comparison): Doubt[] {
  if (!live || traitsOf(shape).custom || hasKnownDefaults(live)) return [];
  return outermost(removed.withoutSubtrees(sameInEveryVersion))
    .filter((path) => isDeclared(followPath(live, shape, path.slice(0, -1)).shape, fieldName(path.at(-1))))
    .map((path) => ({
      path,
      message: `The defaults of ${live.kind} are not known here, so this field may take a default rather than go.`,
    }));
}

/**
 * Only the server can convert between API versions. The model takes a path to mean the same in each, which is safe
 * until an owner holds a path that this version lacks: that may be another name for something that changes here.
 */
export function unknownConversions(
  live: KubeObject,
  shape: Shape,
  others: readonly Manager[],
  previous: Manager | undefined,
  { added, modified, removed }: Comparison,
): Doubt[] {
  const isUntranslated = ({ apiVersion = live.apiVersion, fields }: Manager): boolean =>
    apiVersion !== live.apiVersion && !fits(fields.withoutSubtrees(sameInEveryVersion), shape);
  const changed = added.union(modified).union(removed).withoutSubtrees(sameInEveryVersion);
  const differing = differsBetweenVersions.get(groupKindOf(live));
  const atRisk = differing ? changed.difference(changed.withoutSubtrees(differing)) : changed;

  const doubts = others.filter(isUntranslated).flatMap((owner): Doubt[] => {
    const [path] = outermost(atRisk.difference(owner.fields));
    if (!path) return [];
    const message = `${owner.name} owns fields in ${owner.apiVersion ?? ''}, and only the API server can tell whether this is one of them.`;
    return [{ path, message }];
  });
  if (previous && isUntranslated(previous)) {
    const message = `${previous.name} last applied this as ${previous.apiVersion ?? ''}, and only the API server can tell which of those fields this apply drops.`;
    doubts.push({ message });
  }
  return doubts;
}

/** Whether every path of a set can be spelled in this shape. */
function fits(set: FieldSet, shape: Shape): boolean {
  if (shape.kind === 'free') return true;
  return [...set.children].every(([step, beneath]) => {
    const name = fieldName(step);
    if (name === undefined) {
      const keys = Object.keys(itemKeys(step) ?? {});
      return shape.kind === 'list' && keys.every((key) => shape.keys.includes(key)) && fits(beneath, shape.item);
    }
    const field = shape.kind === 'map' ? (shape.fields.get(name) ?? shape.others) : undefined;
    return field !== undefined && fits(beneath, field);
  });
}

function outermost(set: FieldSet, prefix: Path = []): Path[] {
  if (set.isMember) return [prefix];
  return [...set.children].flatMap(([step, beneath]) => outermost(beneath, [...prefix, step]));
}

const trafficPolicy: Path = ['f:spec', 'f:internalTrafficPolicy'];

/** An ExternalName Service keeps an internalTrafficPolicy that it was given, and has it owned, but never shows it. */
export function hiddenValues(live: KubeObject | undefined, others: readonly Manager[], { added }: Comparison): Doubt[] {
  const hidesIt = live?.apiVersion === 'v1' && live.kind === 'Service' && dig(live, 'spec', 'type') === 'ExternalName';
  if (!hidesIt || !added.has(trafficPolicy) || !others.some(({ fields }) => fields.has(trafficPolicy))) return [];
  const message =
    'An ExternalName Service hides its internalTrafficPolicy, so only a dry run can tell whether this value differs.';
  return [{ path: trafficPolicy, message }];
}
