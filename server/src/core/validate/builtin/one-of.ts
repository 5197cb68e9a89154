import type { JsonObject } from '../../json';
import { listOf } from '../../text/phrases';
import { breach, type Breach, type Rule, type RuleTable } from './rule';

export const volumeSources: readonly string[] = `
  awsElasticBlockStore azureDisk azureFile cephfs cinder configMap csi downwardAPI emptyDir ephemeral fc flexVolume
  flocker gcePersistentDisk gitRepo glusterfs hostPath iscsi local nfs persistentVolumeClaim photonPersistentDisk
  portworxVolume projected quobyte rbd scaleIO secret storageos vsphereVolume`
  .trim()
  .split(/\s+/);

export function atMostOne(...names: readonly string[]): Rule<JsonObject> {
  return (struct): Breach[] => {
    const [first, ...others] = names.filter((name) => struct[name] !== undefined);
    if (first === undefined || others.length === 0) return [];
    const members = [first, ...others];
    return [
      {
        at: [first],
        places: members.map((name) => [name]),
        message: `${listOf(members)} exclude each other`,
        cause: { type: 'one-of' },
      },
    ];
  };
}

function exactlyOne(...names: readonly string[]): Rule<JsonObject> {
  const choices = names.length > 5 ? 'a source' : `one of ${names.join(', ')}`;
  return (struct, write) =>
    names.some((name) => struct[name] !== undefined)
      ? atMostOne(...names)(struct, write)
      : [breach([], `needs ${choices}`)];
}

/** Fields that exclude each other. A merge can fill two of them, each from another manager. */
export const oneOfGroups: RuleTable = {
  'core.v1.Probe': [exactlyOne('exec', 'httpGet', 'tcpSocket', 'grpc')],
  'core.v1.LifecycleHandler': [exactlyOne('exec', 'httpGet', 'tcpSocket', 'sleep')],
  'core.v1.EnvVar': [atMostOne('value', 'valueFrom')],
  'core.v1.EnvVarSource': [exactlyOne('fieldRef', 'resourceFieldRef', 'configMapKeyRef', 'secretKeyRef', 'fileKeyRef')],
  'core.v1.EnvFromSource': [exactlyOne('configMapRef', 'secretRef')],
  'core.v1.VolumeMount': [atMostOne('subPath', 'subPathExpr')],
  'core.v1.Volume': [atMostOne(...volumeSources)],
  'core.v1.VolumeProjection': [atMostOne('configMap', 'secret', 'downwardAPI', 'serviceAccountToken')],
  'core.v1.DownwardAPIVolumeFile': [exactlyOne('fieldRef', 'resourceFieldRef')],
  'core.v1.PersistentVolumeSpec': [exactlyOne(...volumeSources)],
  'core.v1.PodResourceClaim': [atMostOne('resourceClaimName', 'resourceClaimTemplateName')],
  'batch.v1.PodFailurePolicyRule': [exactlyOne('onExitCodes', 'onPodConditions')],
  'policy.v1.PodDisruptionBudgetSpec': [atMostOne('minAvailable', 'maxUnavailable')],
  'autoscaling.v2.MetricSpec': [exactlyOne('resource', 'containerResource', 'pods', 'object', 'external')],
  'networking.v1.IngressBackend': [exactlyOne('service', 'resource')],
  'networking.v1.ServiceBackendPort': [exactlyOne('name', 'number')],
  'networking.v1.NetworkPolicyPeer': [atMostOne('ipBlock', 'podSelector'), atMostOne('ipBlock', 'namespaceSelector')],
  'admissionregistration.v1.WebhookClientConfig': [exactlyOne('url', 'service')],
  'admissionregistration.v1.ParamRef': [exactlyOne('name', 'selector')],
};
