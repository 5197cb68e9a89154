import type { Outcome } from '../apply/outcome';
import type { Plan } from '../tools/plan';
import type { Autoscaler } from '../autoscalers';
import type { Destination } from '../destination';
import { type Manager, sameWriter } from '../fields/managers';
import { followPath } from '../fields/navigate';
import type { Path } from '../fields/path';
import type { Shape } from '../fields/shape';
import { storedManagers, storedPath } from '../fields/string-data';
import type { Json, Pointer } from '../json';
import type { KubeObject } from '../object';
import { holdsSecrets, isSecret } from '../secrets';
import { type Code, type Finding, finding } from './finding';

/** Everything that is known about applying one object. */
export interface Situation {
  /** The file's object, with its namespace filled in. */
  manifest: KubeObject;
  live?: KubeObject;
  shape: Shape;
  plan: Plan;
  outcome: Outcome;
  autoscaler?: Autoscaler;
  /** For the commands that fixes hand over. */
  invocation: Invocation;
}

export interface Invocation extends Destination {
  /** The namespace that the user gave for objects that name none. */
  namespace?: string;
  /** kubectl's arguments for the manifest's source, such as `-f web.yaml`. */
  source?: readonly string[];
}

/** Where a path is written in the file, or else its nearest ancestor that is. */
export function placeOf(
  { manifest, shape }: Pick<Situation, 'manifest' | 'shape'>,
  path: Path,
): { pointer: Pointer; complete: boolean; value: Json } {
  const reach = followPath(manifest, shape, path);
  if (!isSecret(manifest) || path[0] !== 'f:data') return reach;
  const inStringData = followPath(manifest, shape, ['f:stringData', ...path.slice(1)]);
  return inStringData.pointer.length >= reach.pointer.length ? inStringData : reach;
}

/** The managers, other than the applier, of a path or anything beneath it. */
export function othersWithin({ plan }: Situation, object: KubeObject | undefined, path: Path): Manager[] {
  return storedManagers(object).filter((manager) => manager.fields.touches(path) && !isApplier(plan, manager));
}

function isApplier(plan: Plan, manager: Manager): boolean {
  const operation = plan.mechanism === 'server-side' ? 'Apply' : 'Update';
  return [{ name: plan.manager, operation } as const, ...plan.own].some((own) => sameWriter(own, manager));
}

/** A finding on one field. It carries no values for a Secret. */
export function fieldFinding(
  situation: Situation,
  code: Code,
  path: Path,
  { live, after, ...details }: Pick<Finding, 'message'> & Partial<Finding>,
): Finding {
  const stored = storedPath(situation.manifest, path);
  return finding(code, {
    path: stored,
    pointer: placeOf(situation, stored).pointer,
    basis: situation.outcome.basis,
    ...(mayShowValues(situation) ? { live, after } : {}),
    ...details,
  });
}

export function mayShowValues({ manifest, live }: Pick<Situation, 'manifest' | 'live'>): boolean {
  return !holdsSecrets(manifest) && !(live && holdsSecrets(live));
}
