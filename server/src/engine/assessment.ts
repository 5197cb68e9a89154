import type { Address } from '../cluster/cluster';
import type { Outcome } from '../core/apply/outcome';
import type { Autoscaler } from '../core/autoscalers';
import type { Failure } from '../core/failure';
import type { Shape } from '../core/fields/shape';
import type { Finding } from '../core/findings/registry';
import type { KubeObject } from '../core/object';
import type { Ignoring } from '../core/tools/argocd/ignoring';
import type { ApplierChoice, Plan, SetId } from '../core/tools/plan';
import type { Declared } from './argocd/files';
import type { Companions } from './companions';
import type { Confirming } from './confirmations';
import type { LiveState } from './live-objects';

export interface AssessOptions {
  choice: ApplierChoice;
  /** For an object that names none. The default is the context's. */
  namespace?: string;
  companions: Companions;
  /** A wider search, made only before a namespace or a kind is called missing. */
  fartherCompanions?: () => Promise<Companions>;
  declared: Declared;
  /** The check follows a keystroke, so advice must do with what has been read before. */
  isTyping?: boolean;
  confirming: Confirming;
  /** kubectl's arguments for where the object comes from, such as `-f web.yaml`. */
  source?: readonly string[];
  /** The release that the object is rendered for. */
  release?: SetId;
}

/** All that we know about applying one object. Hovers, hints and fixes are read off it without further requests. */
export interface Assessment {
  /** The file's object, with its namespace filled in. */
  manifest: KubeObject;
  findings: readonly Finding[];
  /** Why nothing, or nothing fresh, could be said. */
  failure?: Failure;
  address?: Address;
  live?: LiveState;
  shape?: Shape;
  plan?: Plan;
  outcome?: Outcome;
  autoscaler?: Autoscaler;
  /** Argo CD's ignore rules, for an existing object that it syncs. */
  sync?: Ignoring;
  /** The dry run was wanted, but the user may not send one. */
  isReadOnly?: boolean;
}
