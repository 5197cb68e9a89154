import type { Shape } from '../../fields/shape';
import type { KubeObject } from '../../object';
import type { Unread } from '../unread';
import type { Coverage } from './covers';
import type { Ignoring } from './ignoring';
import { withLiveValues } from './respect';
import { respectsRules } from './rules';
import type { Holding, Setup } from './setup';
import { syncOptionsOf } from './sync-options';

/** Ignore rules can be known where the Application is not, from argocd-cm. */
export interface ArgoRecord extends Partial<Unread> {
  application?: KubeObject;
  /** In force for this object: the Application's, overridden by the object's annotation. Each is `Name=value`. */
  syncOptions?: readonly string[];
  ignoring?: Ignoring;
  /** Set where the object is rendered for this Application, so that no other version of it is looked for. */
  holding?: Holding;
}

/** The record to plan with: the cluster's, with the Application that counts and what its rules hide. */
export function recordWithRules(
  inCluster: ArgoRecord | undefined,
  setup: Setup,
  coverage: Coverage,
  { manifest, live, shape }: { manifest: KubeObject; live: KubeObject; shape: Shape },
): ArgoRecord {
  const application = setup.application.object;
  const respected =
    respectsRules(application) && coverage.manifest
      ? withLiveValues(coverage.manifest, coverage.live, shape)
      : undefined;
  const ignoring = { setup, covers: coverage.covers, respected };
  if (!application) return { ...inCluster, ignoring };
  return { application, syncOptions: syncOptionsOf(application, manifest, live), ignoring };
}
