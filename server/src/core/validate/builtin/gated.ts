import { typeName } from '../../apply/zero-values';
import { childShape, type Shape } from '../../fields/shape';
import type { Pointer } from '../../json';

/**
 * By type and field, the first minor version whose feature gate is on by default. An earlier server may publish the
 * field, and yet drop it before it validates.
 */
const gatedFields: ReadonlyMap<string, number> = new Map(
  Object.entries({
    'Container.resizePolicy': 33,
    'Container.restartPolicy': 29,
    'CustomResourceDefinitionVersion.selectableFields': 31,
    'JobSpec.backoffLimitPerIndex': 29,
    'JobSpec.managedBy': 32,
    'JobSpec.maxFailedIndexes': 29,
    'JobSpec.podReplacementPolicy': 29,
    'JobSpec.successPolicy': 31,
    'Lifecycle.stopSignal': Infinity,
    'LifecycleHandler.sleep': 30,
    'PersistentVolumeClaimSpec.volumeAttributesClassName': 34,
    'PodAffinityTerm.matchLabelKeys': 31,
    'PodAffinityTerm.mismatchLabelKeys': 31,
    'PodSecurityContext.seLinuxChangePolicy': 33,
    'PodSecurityContext.supplementalGroupsPolicy': 33,
    'PodSpec.hostUsers': 33,
    'PodSpec.resourceClaims': 34,
    'PodSpec.resources': 34,
    'PodSpec.schedulingGates': 27,
    'ResourceRequirements.claims': 34,
    'SecurityContext.procMount': 33,
    'TopologySpreadConstraint.matchLabelKeys': 27,
    'TopologySpreadConstraint.nodeAffinityPolicy': 26,
    'TopologySpreadConstraint.nodeTaintsPolicy': 26,
    'VolumeMount.recursiveReadOnly': 31,
  }),
);

/** The first minor version that keeps what is written at a place: 0, unless it lies in a gated field. */
export function keptSince(place: Pointer, root: Shape): number {
  let [shape, since] = [root, 0];
  for (const step of place) {
    since = Math.max(since, gatedFields.get(`${typeName(shape)}.${step}`) ?? 0);
    shape = childShape(shape, step);
  }
  return since;
}
