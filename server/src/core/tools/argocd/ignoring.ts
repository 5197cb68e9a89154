import { fieldPath } from '../../fields/path';
import type { KubeObject } from '../../object';
import { type Cover, coversOver } from './covers';
import { respectsRules } from './rules';
import type { Setup } from './setup';

/** The manager under which a HorizontalPodAutoscaler writes. */
export const autoscalerManager = 'kube-controller-manager';

/** What the ignore rules hide of one object. */
export interface Ignoring {
  setup: Setup;
  covers: readonly Cover[];
  /** Under RespectIgnoreDifferences, the manifest with the live values copied in. */
  respected?: KubeObject;
}

/** Whether a sync keeps whatever count an autoscaler sets, now or later. */
export function leavesReplicasAlone({ setup, covers }: Ignoring): boolean {
  const namesAutoscaler = ({ matcher, problem }: Cover): boolean =>
    !problem && matcher.type === 'managedFieldsManagers' && matcher.text === autoscalerManager;
  const isCovered = coversOver(covers, fieldPath('spec', 'replicas'), ['spec', 'replicas']).length > 0;
  return respectsRules(setup.application.object) && (isCovered || covers.some(namesAutoscaler));
}
