import type { Address } from '../cluster/cluster';
import type { LiveState } from '../cluster/live-objects';
import type { Outcome } from '../core/apply/outcome';
import type { Autoscaler } from '../core/autoscalers';
import type { Failure } from '../core/failure';
import type { Shape } from '../core/fields/shape';
import { type Finding, unchecked } from '../core/findings/registry';
import type { KubeObject, ObjectId } from '../core/object';
import type { Origin } from '../core/origin';
import type { Location, RenderedObject } from '../core/sets/rendered';
import type { Plan, SetId } from '../core/tools/plan';

/** All that we know about one object. Hovers, hints and fixes are read off it without further requests. */
export type ObjectResult = Unchecked | Observed | Predicted;

interface Common {
  rendered: RenderedObject;
  /** The rendered object, with its namespace filled in where that is known. */
  manifest: KubeObject;
  findings: readonly Finding[];
}

/** Nothing could be read from the cluster. */
export interface Unchecked extends Common {
  state: 'unchecked';
  failure: Failure;
}

/** An object that is only looked at: nobody is going to apply it. */
export interface Observed extends Common {
  state: 'observed';
  address: Address;
  live: LiveState;
  shape: Shape;
}

export interface Predicted extends Common {
  state: 'predicted';
  /** None for a kind that only a CRD among the files defines. */
  address: Address | undefined;
  live: LiveState;
  shape: Shape;
  plan: Plan;
  /** None where there is neither a schema nor a dry run. */
  outcome: Outcome | undefined;
  autoscaler: Autoscaler | undefined;
  /** Why a dry run that was wanted gave no outcome. */
  dryRunObstacle: Failure | 'no-rights' | undefined;
}

/** An object that has left its set. */
export interface Removal {
  live: KubeObject;
  set: SetId;
  action: 'delete' | 'leave';
  findings: readonly Finding[];
  /** The edit that removed it, or else the set's declaration. */
  location: Location;
  /** The file that used to declare it, where that is known. */
  formerFile: string | undefined;
}

/** How a set is named in results. */
export interface SetLabel {
  /** Equal for every check of the set, whichever of its files were looked at. */
  key: string;
  /** Its folder as a sentence names it. */
  name: string;
  /** The folder of the kustomization that it is rendered from. */
  overlay?: string;
  /** Set where a controller applies it: when a change takes effect, such as "on merge". */
  timing?: string;
}

/** A finding, with the text that it points into. */
export interface PlacedFinding extends Finding, Pick<Location, 'file' | 'text' | 'anchor'> {
  /** The other lines that have a say in it. */
  related: readonly Location[];
  /** Set where it is on a line of a values file. */
  inValues?: Location;
  /** Set where the cluster could not be reached. */
  isOutage?: boolean;
  /** Set where a change is reviewed, and this was there before it. */
  isDrift?: boolean;
  object?: ObjectId;
  /** Set where it is about an object that the files hold. */
  result?: ObjectResult;
  set?: SetId;
  /** None where no set could be made of a path. */
  from?: SetLabel;
}

export interface SetResult extends SetLabel {
  origin?: Origin;
  /** The objects that were asked about. */
  objects: readonly ObjectResult[];
  removals: readonly Removal[];
  /** Set where an inventory was read, so that `removals` are all that have surely left. */
  hasInventory?: boolean;
  /** Where a change is reviewed: the identities of the objects that it renders, or leaves out, as before. */
  unedited?: ReadonlySet<string>;
  /** Without those that a comment or the project's configuration turns off. */
  findings: readonly PlacedFinding[];
  silenced: number;
  /** Sentences on what could not be said about the set as a whole. */
  notes: readonly string[];
  /** The set that an object is applied with. */
  setOf(object: ObjectResult): SetId;
}

/** Why nothing, or nothing fresh, could be said. */
export function failureOf(result: ObjectResult): Failure | undefined {
  if (result.state === 'unchecked') return result.failure;
  const obstacle = result.state === 'predicted' ? result.dryRunObstacle : undefined;
  return result.live.stale?.failure ?? (obstacle === 'no-rights' ? undefined : obstacle);
}

export function liveOf(result: ObjectResult): LiveState | undefined {
  return result.state === 'unchecked' ? undefined : result.live;
}

export function isPredicted(result: ObjectResult): result is Predicted {
  return result.state === 'predicted';
}

export function planOf(result: ObjectResult | undefined): Plan | undefined {
  return result?.state === 'predicted' ? result.plan : undefined;
}

export function outcomeOf(result: ObjectResult): Outcome | undefined {
  return result.state === 'predicted' ? result.outcome : undefined;
}

export function uncheckedResult(
  { rendered, manifest }: Pick<Common, 'rendered' | 'manifest'>,
  failure: Failure,
  advice: readonly Finding[] = [],
): Unchecked {
  return { state: 'unchecked', rendered, manifest, failure, findings: [unchecked(failure.message), ...advice] };
}
