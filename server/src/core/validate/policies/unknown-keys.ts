import { hasKnownDefaults } from '../../apply/defaults';
import { traitsOf } from '../../fields/shape';
import { child, dig, type Pointer } from '../../json';
import { groupKindOf } from '../../object';
import type { UnknownKeys } from '../cel/from-json';
import type { Write } from '../validator';

/** Fields that the server or its own admission plugins fill in where they are absent, and that they add to or replace. */
interface Inventions {
  filled?: string[];
  changed?: string[];
}

const inContainers = (...fields: string[]): string[] =>
  ['containers', 'initContainers'].flatMap((list) => fields.map((field) => `spec.${list}.*.${field}`));
const inSpec = (fields: string): string[] => fields.split(' ').map((field) => `spec.${field}`);

const serviceAddresses = inSpec('clusterIP clusterIPs ipFamilies ipFamilyPolicy');

const onCreate = new Map(
  Object.entries<Inventions>({
    Pod: {
      filled: inSpec('serviceAccount serviceAccountName priority priorityClassName preemptionPolicy overhead'),
      changed: [
        ...inSpec('volumes tolerations imagePullSecrets nodeSelector resources affinity topologySpreadConstraints'),
        ...inContainers('volumeMounts', 'resources'),
      ],
    },
    Service: { filled: serviceAddresses },
    PersistentVolumeClaim: { filled: inSpec('storageClassName'), changed: ['metadata.finalizers'] },
    PersistentVolume: { changed: ['metadata.finalizers'] },
    'Ingress.networking.k8s.io': { filled: inSpec('ingressClassName') },
    'Job.batch': { filled: ['metadata.labels'], changed: inSpec('selector template.metadata.labels') },
    'CertificateSigningRequest.certificates.k8s.io': { changed: inSpec('username uid groups extra') },
  }),
);

function inventionsIn({ object, live }: Write): Required<Inventions> {
  const kind = groupKindOf(object);
  const { filled = [], changed = [] } = (live ? undefined : onCreate.get(kind)) ?? {};
  const type = dig(object, 'spec', 'type');
  const isService = kind === 'Service';
  const hasNodePorts = isService && (type === 'NodePort' || type === 'LoadBalancer');
  return {
    filled: [
      ...filled,
      ...['metadata.name', 'metadata.uid', 'metadata.creationTimestamp'],
      // Older servers write a null here.
      ...inSpec('template.metadata.creationTimestamp'),
      ...(isService && type !== dig(live, 'spec', 'type') ? serviceAddresses : []),
      ...(hasNodePorts ? inSpec('ports.*.nodePort healthCheckNodePort') : []),
    ],
    changed: [
      ...changed,
      ...['metadata.managedFields', 'metadata.generation', 'metadata.resourceVersion'],
      ...(live ? [] : ['status']),
    ],
  };
}

/** What a policy would find in the written object that the model cannot know. */
export function unknownKeysOf(write: Write, mayGainAnything: boolean): UnknownKeys {
  const lacksDefaults = !traitsOf(write.shape).custom && !hasKnownDefaults(write.object);
  const { filled, changed } = inventionsIn(write);
  const [fillings, changes] = [filled.map(stepsOf), changed.map(stepsOf)];
  return (map, at) => {
    const isOpen = mayGainAnything || (lacksDefaults && at[0] !== 'metadata');
    const absent = keysAt(at, fillings).filter((key) => child(map, key) === undefined);
    return { keys: [...keysAt(at, changes), ...absent], isOpen };
  };
}

/** What is left out of a namespace or a parameter, here or by the server. */
export const unknownKeysOfOthers: UnknownKeys = (_map, at) => {
  if (at.length === 0) return { keys: ['apiVersion', 'kind'] };
  return { keys: at.length === 1 && at[0] === 'metadata' ? ['managedFields', 'resourceVersion'] : [] };
};

function stepsOf(field: string): string[] {
  return field.split('.');
}

function keysAt(at: Pointer, fields: string[][]): string[] {
  return fields
    .filter((steps) => steps.length === at.length + 1 && at.every((key, i) => steps[i] === '*' || steps[i] === key))
    .flatMap((steps) => steps.slice(-1));
}
