import { compareQuantities } from '../../apply/quantity';
import { startsWith } from '../../fields/path';
import { dig, equal, type Json, type JsonObject, listAt, omit, type Pointer, stringAt } from '../../json';
import type { KubeObject } from '../../object';
import { volumeSources } from './one-of';
import type { Versions } from './rule';

/** One changed place beneath a field of the table. */
export interface Change {
  /** From that field. */
  at: Pointer;
  live: KubeObject;
  object: KubeObject;
}

export interface Fixed {
  /** The changes that are allowed all the same. */
  except?: (change: Change) => boolean;
  /** In place of "cannot change". */
  limit?: string;
  versions?: Versions;
  /** Changes that the newest servers are known to allow, or about to. */
  isEasing?: (change: Change) => boolean;
}

const fixed: Fixed = {};

function allFixed(parent: string, names: readonly string[], rule = fixed): Record<string, Fixed> {
  return Object.fromEntries(names.map((name) => [`${parent}${name}`, rule]));
}

/** Whether a place is at or beneath one of these dotted paths, in which `*` is any item. */
function isWithin(at: Pointer, ...paths: string[]): boolean {
  return paths.some((path) =>
    startsWith(
      at,
      path.split('.').map((step, i) => (step === '*' ? (at[i] ?? step) : step)),
    ),
  );
}

function specs({ live, object }: Change, ...pointer: Pointer): [before: Json | undefined, after: Json | undefined] {
  return [dig(live, 'spec', ...pointer), dig(object, 'spec', ...pointer)];
}

const onceSet = (...pointer: Pointer): Fixed => ({
  except: ({ live }) => dig(live, 'spec', ...pointer) === undefined,
  limit: 'cannot change once it is set',
});

const whileImmutable: Fixed = {
  except: ({ live }) => live.immutable !== true,
  limit: 'cannot change, because the live object has immutable: true',
};

const isSuspended = ({ live }: Change): boolean => dig(live, 'spec', 'suspend') === true;

function isSchedulingOfUnstartedJob(change: Change): boolean {
  const { at, live } = change;
  if (!isSuspended(change) || dig(live, 'status', 'startTime')) return false;
  if (at.join('.') === 'spec.affinity') {
    const [before, after] = specs(change, 'template', ...at).map((each) =>
      omit((each ?? {}) as JsonObject, 'nodeAffinity'),
    );
    return equal(before, after);
  }
  const scheduling = ['nodeSelector', 'tolerations', 'schedulingGates', 'affinity.nodeAffinity'].map(
    (name) => `spec.${name}`,
  );
  return isWithin(at, 'metadata.labels', 'metadata.annotations', ...scheduling);
}

function scalesIndexedJob({ object }: Change): boolean {
  const { completionMode, completions, parallelism } = object.spec as JsonObject;
  return completionMode === 'Indexed' && completions === parallelism;
}

function isOpenInPod(change: Change): boolean {
  const [field = ''] = change.at;
  const [before, after] = specs(change, field);
  const keeps = (some: Json | undefined, others: Json | undefined): boolean =>
    listAt(some).every((item) => listAt(others).some((other) => equal(item, other)));

  if (field === 'activeDeadlineSeconds') return before === undefined || Number(after) < Number(before);
  if (field === 'terminationGracePeriodSeconds') return Number(before) < 0 && after === 1;
  if (field === 'schedulingGates') return keeps(after, before);
  if (field === 'tolerations') return keeps(lastingTolerations(before), lastingTolerations(after));
  // Admission carries these over.
  if (field === 'priority' || field === 'preemptionPolicy') return after === undefined;
  const isGated = dig(change.live, 'spec', 'schedulingGates') !== undefined;
  return (
    isWithin(change.at, 'containers.*.image', 'initContainers.*.image') ||
    (isGated && isWithin(change.at, 'nodeSelector', 'affinity'))
  );
}

/** Without those that admission puts back, and without their time, which may change. */
function lastingTolerations(tolerations: Json | undefined): Json[] {
  return listAt(tolerations)
    .filter((toleration) => !stringAt(toleration, 'key')?.startsWith('node.kubernetes.io/'))
    .map((toleration) => omit(toleration as JsonObject, 'tolerationSeconds'));
}

const isBound = ({ live }: Change): boolean => dig(live, 'status', 'phase') === 'Bound';

/** A request that the volume has not yet met can be taken back in part. */
function isResize(change: Change): boolean {
  const [before, after] = specs(change, 'resources', 'requests', 'storage');
  const capacity = dig(change.live, 'status', 'capacity', 'storage');
  return (
    isBound(change) &&
    after !== undefined &&
    (compareQuantities(after, before) !== -1 || compareQuantities(after, capacity) === 1)
  );
}

function inBoth(change: Change, holds: (spec: JsonObject) => boolean): boolean {
  return specs(change).every((spec) => holds(spec as JsonObject));
}

const hasAddress = ({ type }: JsonObject): boolean => type !== 'ExternalName';
const isBalanced = ({ type }: JsonObject): boolean => type === 'LoadBalancer';

const onceEstablished: Fixed = {
  except: ({ live }) =>
    !listAt(live, 'status', 'conditions').some(
      (each) => dig(each, 'type') === 'Established' && dig(each, 'status') === 'True',
    ),
};

const selector = { 'spec.selector': fixed };
const roleRef = { roleRef: fixed };

/** What an update may not change, by kind and dotted path. */
export const immutableFields: Readonly<Record<string, Readonly<Record<string, Fixed>>>> = {
  'Deployment.apps': selector,
  'DaemonSet.apps': selector,
  'ReplicaSet.apps': selector,
  'StatefulSet.apps': {
    ...allFixed('spec.', ['selector', 'serviceName', 'podManagementPolicy']),
    'spec.volumeClaimTemplates': { except: ({ at }) => isWithin(at, '*.apiVersion', '*.kind') },
  },
  'Job.batch': {
    ...allFixed('spec.', [
      'selector',
      'completionMode',
      'podFailurePolicy',
      'backoffLimitPerIndex',
      'managedBy',
      'successPolicy',
    ]),
    'spec.completions': { except: scalesIndexedJob },
    'spec.template': { except: isSchedulingOfUnstartedJob, isEasing: isSuspended },
  },
  Pod: { spec: { except: isOpenInPod } },

  PersistentVolumeClaim: {
    ...allFixed('spec.', ['accessModes', 'selector', 'volumeMode', 'dataSource', 'dataSourceRef', 'resources.limits']),
    'spec.volumeName': onceSet('volumeName'),
    'spec.storageClassName': onceSet('storageClassName'),
    'spec.volumeAttributesClassName': { except: isBound, limit: 'cannot change until the claim is bound' },
    'spec.resources.requests.storage': { except: isResize, limit: 'can only grow, and only once the claim is bound' },
  },
  PersistentVolume: {
    ...allFixed('spec.', [...volumeSources, 'volumeMode']),
    'spec.csi': {
      except: ({ at, live }) => at[0] === 'controllerExpandSecretRef' && dig(live, 'spec', 'csi', at[0]) === undefined,
    },
    'spec.nodeAffinity': {
      // A beta label may give way to its successor.
      except: ({ at, live }) =>
        dig(live, 'spec', 'nodeAffinity') === undefined ||
        (at.at(-1) === 'key' &&
          stringAt(live, 'spec', 'nodeAffinity', ...at)?.includes('beta.kubernetes.io/') === true),
      limit: 'cannot change once it is set',
      versions: { until: 34 },
    },
  },
  'StorageClass.storage.k8s.io': allFixed('', ['provisioner', 'parameters', 'reclaimPolicy', 'volumeBindingMode']),
  'VolumeAttributesClass.storage.k8s.io': allFixed('', ['driverName', 'parameters']),
  'CSIDriver.storage.k8s.io': allFixed('spec.', ['attachRequired', 'volumeLifecycleModes']),

  Service: {
    'spec.clusterIP': { except: (change) => !inBoth(change, hasAddress) },
    'spec.loadBalancerClass': { except: (change) => !inBoth(change, isBalanced) },
    'spec.healthCheckNodePort': {
      except: (change) => !inBoth(change, (spec) => isBalanced(spec) && spec.externalTrafficPolicy === 'Local'),
    },
  },
  'EndpointSlice.discovery.k8s.io': { addressType: fixed },
  'IngressClass.networking.k8s.io': { 'spec.controller': fixed },

  ConfigMap: allFixed('', ['immutable', 'data', 'binaryData'], whileImmutable),
  Secret: { type: fixed, ...allFixed('', ['immutable', 'data'], whileImmutable) },
  ResourceQuota: {
    'spec.scopes': {
      except: (change) =>
        equal(...(specs(change, 'scopes').map((scopes) => [...new Set(listAt(scopes))].sort()) as [Json, Json])),
    },
  },
  'RoleBinding.rbac.authorization.k8s.io': roleRef,
  'ClusterRoleBinding.rbac.authorization.k8s.io': roleRef,
  'PriorityClass.scheduling.k8s.io': allFixed('', ['value', 'preemptionPolicy']),
  'RuntimeClass.node.k8s.io': { handler: fixed },
  'CustomResourceDefinition.apiextensions.k8s.io': {
    ...allFixed('spec.', ['group', 'names.plural']),
    ...allFixed('spec.', ['scope', 'names.kind'], onceEstablished),
  },
};
