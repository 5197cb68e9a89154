import { dig, type Json, type JsonObject, listAt, type Pointer, stringAt } from '../../json';
import { address } from './addresses';
import {
  among,
  dnsLabel,
  dnsSubdomain,
  amount,
  fileMode,
  labels,
  labelValue,
  positive,
  qualifiedName,
  range,
  relativePath,
  text,
  userId,
} from './formats';
import { labelsAndAnnotations } from './metadata';
import {
  all,
  breach,
  fields,
  forbidden,
  must,
  onlyIn,
  placesAt,
  repeats,
  required,
  type Rule,
  type RuleTable,
  unique,
  when,
} from './rule';

function inEveryContainer(spec: Json, path: string): [Pointer, Json][] {
  return [...placesAt(spec, `containers.*.${path}`), ...placesAt(spec, `initContainers.*.${path}`)];
}

const mountsNameVolumes: Rule = (spec, { object }) => {
  // A StatefulSet adds a volume for each claim template.
  const volumes = [
    ...placesAt(spec, 'volumes.*.name'),
    ...placesAt(object, 'spec.volumeClaimTemplates.*.metadata.name'),
  ];
  const names = new Set(volumes.map(([, name]) => name));
  return [...inEveryContainer(spec, 'volumeMounts.*.name'), ...inEveryContainer(spec, 'volumeDevices.*.name')]
    .filter(([, name]) => !names.has(name))
    .map(([at]) => breach(at, 'names no volume of the Pod'));
};

const hostPortsAreFree: Rule = (spec) => {
  const bound = placesAt(spec, 'containers.*.ports.*.hostPort').map(([at, hostPort]): [Pointer, Json] => {
    const { protocol, hostIP } = dig(spec, ...at.slice(0, -1)) as JsonObject;
    return [at, JSON.stringify([hostPort, protocol, hostIP])];
  });
  return repeats(bound).map((at) => breach(at, 'repeats another host port'));
};

const hostPortsMatch: Rule = (spec) =>
  placesAt(spec, 'containers.*.ports.*.hostPort')
    .filter(([at, hostPort]) => hostPort !== dig(spec, ...at.slice(0, -1), 'containerPort'))
    .map(([at]) => breach(at, 'must equal containerPort under hostNetwork'));

const onlyInSidecar = forbidden('may be set on an init container only with restartPolicy: Always');
const initContainer = when(
  ({ restartPolicy }) => restartPolicy === undefined,
  fields({
    lifecycle: onlyInSidecar,
    livenessProbe: onlyInSidecar,
    readinessProbe: onlyInSidecar,
    startupProbe: onlyInSidecar,
  }),
);

function takesValues(operators: readonly string[]): Rule {
  const needsValues = ({ operator }: JsonObject): boolean => operators.includes(stringAt(operator) ?? '');
  const takesNone = ({ operator }: JsonObject): boolean => operator === 'Exists' || operator === 'DoesNotExist';
  return all(
    when(needsValues, required('values', 'with this operator')),
    when(takesNone, fields({ values: forbidden('may not be set with this operator') })),
  );
}

const projectedPath = all(relativePath, text(/^(?!\.\.)/, Infinity, 'may not start with ".."'));

const spreadsDiffer: Rule = (spec) => {
  const spreads = placesAt(spec, 'topologySpreadConstraints.*').map(([at, spread]): [Pointer, Json] => [
    at,
    JSON.stringify([dig(spread, 'topologyKey'), dig(spread, 'whenUnsatisfiable')]),
  ]);
  return repeats(spreads).map((at) =>
    breach(at, 'repeats the topologyKey and whenUnsatisfiable of another constraint'),
  );
};

export const podRules: RuleTable = {
  'core.v1.PodTemplateSpec': [fields({ metadata: labelsAndAnnotations })],
  'core.v1.PodSpec': [
    fields({
      activeDeadlineSeconds: range(1, 2 ** 31 - 1),
      hostname: dnsLabel,
      'os.name': among('linux', 'windows'),
      'readinessGates.*.conditionType': qualifiedName,
      'schedulingGates.*.name': qualifiedName,
      subdomain: dnsLabel,
      nodeName: dnsSubdomain,
      nodeSelector: labels,
      priorityClassName: dnsSubdomain,
      runtimeClassName: dnsSubdomain,
      serviceAccountName: dnsSubdomain,
      'initContainers.*': initContainer,
      'hostAliases.*.ip': address,
      'hostAliases.*.hostnames.*': dnsSubdomain,
      'dnsConfig.nameservers': all(
        fields({ '*': address }),
        must((list) => listAt(list).length <= 3, 'may have three entries'),
      ),
    }),
    unique('the name of another container', 'containers.*.name', 'initContainers.*.name'),
    unique('the name of another volume', 'volumes.*.name'),
    mountsNameVolumes,
    hostPortsAreFree,
    when(({ hostNetwork }) => hostNetwork, hostPortsMatch),
    when(({ dnsPolicy }) => dnsPolicy === 'None', required('dnsConfig.nameservers', 'with dnsPolicy: None')),
    when(
      ({ hostPID }) => hostPID,
      fields({ shareProcessNamespace: must((shares) => !shares, 'cannot be true with hostPID') }),
    ),
    spreadsDiffer,
  ],
  'core.v1.PodSecurityContext': [
    fields({ runAsUser: userId, runAsGroup: userId, fsGroup: userId, 'supplementalGroups.*': userId }),
    unique('the name of another sysctl', 'sysctls.*.name'),
  ],
  'core.v1.Toleration': [
    fields({ key: qualifiedName }),
    when(({ operator }) => operator === 'Exists', fields({ value: forbidden('may not be set with operator: Exists') })),
    when(
      ({ operator = 'Equal' }) => operator === 'Equal',
      all(required('key', 'unless the operator is Exists'), fields({ value: labelValue })),
    ),
    when(({ effect }) => effect !== 'NoExecute', fields({ tolerationSeconds: forbidden('needs effect: NoExecute') })),
  ],
  'core.v1.TopologySpreadConstraint': [fields({ maxSkew: positive, minDomains: positive })],
  'core.v1.NodeSelectorRequirement': [fields({ key: qualifiedName }), takesValues(['In', 'NotIn', 'Gt', 'Lt'])],
  'core.v1.PreferredSchedulingTerm': [fields({ weight: range(1, 100) })],
  'core.v1.WeightedPodAffinityTerm': [fields({ weight: range(1, 100) })],
  'core.v1.PodAffinityTerm': [fields({ topologyKey: qualifiedName, 'namespaces.*': dnsLabel })],
  'meta.v1.LabelSelector': [fields({ matchLabels: labels })],
  'meta.v1.LabelSelectorRequirement': [
    fields({
      key: qualifiedName,
      operator: among('In', 'NotIn', 'Exists', 'DoesNotExist'),
      'values.*': onlyIn({ since: 30 }, labelValue),
    }),
    takesValues(['In', 'NotIn']),
  ],

  'core.v1.Volume': [fields({ name: dnsLabel })],
  'core.v1.EmptyDirVolumeSource': [fields({ sizeLimit: amount })],
  'core.v1.ConfigMapVolumeSource': [required('name'), fields({ defaultMode: fileMode })],
  'core.v1.SecretVolumeSource': [required('secretName'), fields({ defaultMode: fileMode })],
  'core.v1.ProjectedVolumeSource': [fields({ defaultMode: fileMode })],
  'core.v1.DownwardAPIVolumeSource': [fields({ defaultMode: fileMode })],
  'core.v1.DownwardAPIVolumeFile': [fields({ path: projectedPath, mode: fileMode })],
  'core.v1.KeyToPath': [fields({ path: projectedPath, mode: fileMode })],
  'core.v1.ServiceAccountTokenProjection': [fields({ expirationSeconds: range(600, 2 ** 32) })],
  'core.v1.EphemeralVolumeSource': [
    required('volumeClaimTemplate'),
    fields({ 'volumeClaimTemplate.metadata': labelsAndAnnotations }),
  ],
  'core.v1.HostPathVolumeSource': [fields({ path: text(/^(?!(.*\/)?\.\.(\/|$))/, Infinity, 'may not hold ".."') })],
  'core.v1.NFSVolumeSource': [fields({ path: text(/^\//, Infinity, 'must be an absolute path') })],
};
