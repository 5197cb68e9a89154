import type { Outcome } from '../../apply/outcome';
import type { Autoscaler } from '../../autoscalers';
import type { History } from '../../blame/history';
import type { Destination } from '../../destination';
import type { Shape } from '../../fields/shape';
import type { Pointer } from '../../json';
import type { KubeObject, ObjectId } from '../../object';
import type { Fallout } from '../../owners/fallout';
import type { CheckedReference } from '../../owners/standing';
import type { Rival } from '../../sets/rival';
import type { UnknownFields } from '../../sets/unknown-fields';
import type { Evidence } from '../../tools/argocd/evidence';
import type { Rule } from '../../tools/argocd/rules';
import type { Plan } from '../../tools/plan';

/** Everything that is known about applying one object. */
export interface ObjectFacts {
  /** The file's object, with its namespace filled in. */
  manifest: KubeObject;
  live?: KubeObject;
  shape: Shape;
  plan: Plan;
  outcome: Outcome;
  autoscaler?: Autoscaler;
  /** For the commands that fixes hand over. */
  invocation: Invocation;
  /** What has lately happened to the live object. */
  history: History;
  /** Set for a new object, where there is more to its absence than that. */
  absence?: 'not-in-snapshot' | 'namespace-missing';
  /** Set where the manifest or the live object has ownerReferences. */
  references?: ReferenceFacts;
  /** Set where the object holds Argo CD ignore rules. */
  ignoreRules?: { rule: Rule; evidence: Evidence }[];
  /** The other claims on the object. */
  rivals?: readonly Rival[];
  /** Set where a template writes the object, so that the user has no line of it to drop. */
  isTemplated?: boolean;
  /** The fields that differ at every render. */
  volatile?: readonly Pointer[];
  unknown?: UnknownFields;
  /** What deleting the live object would take, where an immutable field stands in the way. */
  recreation?: Fallout;
}

export interface Invocation extends Destination {
  /** The namespace that the user gave for objects that name none. */
  namespace?: string;
  /** kubectl's arguments for the manifest's source, such as `-f web.yaml`. */
  source?: readonly string[];
}

export interface ReferenceFacts {
  namespace?: string;
  /** Each with the owners through which it leads back to the object, if it does. */
  written: (CheckedReference & { cycle?: ObjectId[] })[];
  inherited: Omit<CheckedReference, 'pointer'>[];
  /** From the live object's own controller up to the root. */
  controllers: ObjectId[];
  fromSnapshot: boolean;
}
