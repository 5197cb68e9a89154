import { type Manager, sameWriter } from '../../fields/managers';
import { followPath, valueAt } from '../../fields/navigate';
import type { Path } from '../../fields/path';
import { storedManagers, storedPath } from '../../fields/string-data';
import { type Json, listAt, type Pointer } from '../../json';
import type { KubeObject } from '../../object';
import { holdsSecrets, isSecret } from '../../secrets';
import { contentsTitle, fieldTitle } from '../../text/field-title';
import type { Plan } from '../../tools/plan';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';

/** Where a path is written in the file, or else its nearest ancestor that is. */
export function placeOf(
  { manifest, shape }: Pick<ObjectFacts, 'manifest' | 'shape'>,
  path: Path,
): { pointer: Pointer; complete: boolean; value: Json } {
  const reach = followPath(manifest, shape, path);
  if (!isSecret(manifest) || path[0] !== 'f:data') return reach;
  const inStringData = followPath(manifest, shape, ['f:stringData', ...path.slice(1)]);
  return inStringData.pointer.length >= reach.pointer.length ? inStringData : reach;
}

/** The managers, other than the applier, of a path or anything beneath it. */
export function othersWithin({ plan }: ObjectFacts, object: KubeObject | undefined, path: Path): Manager[] {
  return storedManagers(object).filter((manager) => manager.fields.touches(path) && !isApplier(plan, manager));
}

function isApplier(plan: Plan, manager: Manager): boolean {
  const operation = plan.mechanism === 'server-side' ? 'Apply' : 'Update';
  return [{ name: plan.manager, operation } as const, ...plan.own].some((own) => sameWriter(own, manager));
}

/** A remark on one field. It carries no values for a Secret. */
export function fieldRemark(
  facts: ObjectFacts,
  path: Path,
  { live, after, ...details }: Pick<Remark, 'message'> & Partial<Remark>,
): Remark {
  const stored = storedPath(facts.manifest, path);
  return {
    path: stored,
    pointer: placeOf(facts, stored).pointer,
    basis: facts.outcome.basis,
    ...(mayShowValues(facts) ? { live, after } : {}),
    ...details,
  };
}

/** A field as a finding names it. */
export function titleIn(facts: ObjectFacts, path: Path): string {
  return fieldTitle(path, isAmongContainers(facts, path));
}

/** The same for a live field that the file lacks, so that the reader cannot see there what it holds. */
export function liveTitleIn(facts: ObjectFacts, path: Path): string {
  const { complete, value, shape } = followPath(facts.live ?? null, facts.shape, path);
  return complete ? contentsTitle(path, value, shape, isAmongContainers(facts, path)) : titleIn(facts, path);
}

/** Whether the path leads into one of several containers. */
function isAmongContainers({ manifest, live, shape }: ObjectFacts, path: Path): boolean {
  const depth = path.findIndex((step) => step === 'f:containers' || step === 'f:initContainers');
  const countIn = (object: KubeObject | undefined): number => {
    const pod = valueAt(object, shape, path.slice(0, depth));
    return listAt(pod, 'containers').length + listAt(pod, 'initContainers').length;
  };
  return depth >= 0 && Math.max(countIn(manifest), countIn(live)) > 1;
}

export function mayShowValues({ manifest, live }: Pick<ObjectFacts, 'manifest' | 'live'>): boolean {
  return !holdsSecrets(manifest) && !(live && holdsSecrets(live));
}
