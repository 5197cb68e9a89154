import { compareQuantities } from '../../apply/quantity';
import { dig, mapAt, stringAt } from '../../json';
import {
  amount,
  among,
  configKey,
  dnsLabel,
  dnsSubdomain,
  notNegative,
  port,
  portName,
  portNumber,
  positive,
  relativePath,
  text,
  userId,
} from './formats';
import {
  all,
  clash,
  fields,
  forbidden,
  keys,
  must,
  onlyIn,
  required,
  type Rule,
  type RuleTable,
  unique,
  when,
} from './rule';

const succeedsOnce = among(1);

const resourceName = text(
  /^(cpu|memory|ephemeral-storage|hugepages-.*)$|\//,
  Infinity,
  'is no resource: use cpu, memory, ephemeral-storage, hugepages-SIZE, or a name with a domain',
);

/** The server checks these as it does a generateName, which may end in a dash. */
const namePrefix: Rule = (name, write) => dnsSubdomain(stringAt(name)?.replace(/.-$/, 'a') ?? '', write);

const podField = text(
  /^(metadata\.(name|namespace|uid|(labels|annotations)\['.*'\])|spec\.(nodeName|serviceAccountName|host)|status\.\w+)$/,
  Infinity,
  "is not a field that a variable can take, such as metadata.name, metadata.labels['app'] or status.podIP",
);

/** Only Kubernetes' own resources can be overcommitted. */
function isExtended(resource: string): boolean {
  return resource.includes('/') && !resource.includes('kubernetes.io/');
}

const requestsWithinLimits: Rule = (resources) =>
  Object.entries(mapAt(resources, 'requests')).flatMap(([name, request]) => {
    const limit = dig(resources, 'limits', name);
    const order = compareQuantities(request, limit);
    if (isExtended(name) && order !== 0)
      return [clash(['requests', name], ['limits', name], `requests.${name} must equal limits.${name}`)];
    if (order !== 1) return [];
    return [clash(['requests', name], ['limits', name], `requests.${name} is more than limits.${name}`)];
  });

const profile: Rule = all(
  when(({ type }) => type === 'Localhost', required('localhostProfile', 'with the type Localhost')),
  when(({ type }) => type !== 'Localhost', fields({ localhostProfile: forbidden('needs the type Localhost') })),
);

export const containerRules: RuleTable = {
  'core.v1.Container': [
    fields({
      name: dnsLabel,
      'livenessProbe.successThreshold': succeedsOnce,
      'startupProbe.successThreshold': succeedsOnce,
      'readinessProbe.terminationGracePeriodSeconds': forbidden('may not be set on a readiness probe'),
      'resources.limits': keys(resourceName),
      'resources.requests': keys(resourceName),
    }),
    unique('the name of another port', 'ports.*.name'),
    unique('the path of another mount', 'volumeMounts.*.mountPath', 'volumeDevices.*.devicePath'),
  ],
  'core.v1.ContainerPort': [fields({ name: portName, containerPort: portNumber, hostPort: portNumber })],
  'core.v1.ResourceRequirements': [fields({ 'limits.*': amount, 'requests.*': amount }), requestsWithinLimits],
  'core.v1.EnvVar': [
    fields({
      name: all(
        text(/^[ -<>-~]*$/, Infinity, 'may hold only printable ASCII characters, and no "="'),
        onlyIn(
          { until: 29 },
          text(/^[-._a-zA-Z][-.\w]*$/, Infinity, 'may hold only letters, digits, "_", "-" and "."'),
        ),
      ),
      'valueFrom.fieldRef.fieldPath': podField,
    }),
  ],
  'core.v1.ObjectFieldSelector': [fields({ apiVersion: among('v1') })],
  'core.v1.ResourceFieldSelector': [
    fields({
      resource: text(
        /^(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*)$/,
        Infinity,
        'must be a limit or a request, such as limits.cpu',
      ),
    }),
  ],
  'core.v1.ConfigMapKeySelector': [required('name'), fields({ name: dnsSubdomain, key: configKey })],
  'core.v1.SecretKeySelector': [required('name'), fields({ name: dnsSubdomain, key: configKey })],
  'core.v1.ConfigMapEnvSource': [required('name'), fields({ name: namePrefix })],
  'core.v1.SecretEnvSource': [required('name'), fields({ name: namePrefix })],
  'core.v1.VolumeMount': [fields({ subPath: relativePath, subPathExpr: relativePath })],
  'core.v1.Probe': [
    fields({
      initialDelaySeconds: notNegative,
      timeoutSeconds: notNegative,
      periodSeconds: notNegative,
      successThreshold: notNegative,
      failureThreshold: notNegative,
      terminationGracePeriodSeconds: positive,
    }),
  ],
  'core.v1.HTTPHeader': [fields({ name: text(/^[-A-Za-z0-9]+$/, Infinity, 'may hold only letters, digits and "-"') })],
  'core.v1.ExecAction': [required('command')],
  'core.v1.HTTPGetAction': [fields({ port })],
  'core.v1.TCPSocketAction': [fields({ port })],
  'core.v1.GRPCAction': [fields({ port: portNumber })],
  'core.v1.SecurityContext': [
    fields({ runAsUser: userId, runAsGroup: userId }),
    when(
      ({ privileged }) => privileged,
      fields({
        allowPrivilegeEscalation: must((allowed) => allowed === true, 'cannot be false in a privileged container'),
      }),
    ),
  ],
  'core.v1.SeccompProfile': [profile],
  'core.v1.AppArmorProfile': [profile],
};
