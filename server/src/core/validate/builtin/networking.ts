import { dig, type Json, type JsonObject, listAt, type Pointer, stringAt } from '../../json';
import { isReachableFromOutside } from '../../apply/defaults';
import {
  among,
  dnsLabel,
  dnsSubdomain,
  host,
  labels,
  port,
  portName,
  portNumber,
  qualifiedName,
  range,
  text,
} from './formats';
import { parseAddress } from '../notations/addresses';
import { address, addressRange, notAnAddress } from './addresses';
import {
  all,
  breach,
  clash,
  fields,
  forbidden,
  placesAt,
  repeats,
  required,
  type Rule,
  type RuleTable,
  unique,
  when,
} from './rule';

const isOfType =
  (...types: string[]) =>
  ({ type }: JsonObject): boolean =>
    types.includes(stringAt(type) ?? '');

function distinctPorts(field: string): Rule {
  return (spec) => {
    const ports = placesAt(spec, `ports.*.${field}`).map(([at, number]): [Pointer, Json] => [
      at,
      JSON.stringify([number, dig(spec, ...at.slice(0, -1), 'protocol')]),
    ]);
    return repeats(ports).map((at) => breach(at, `repeats the ${field} and protocol of another port`));
  };
}

const familyFitsAddress: Rule = (spec) => {
  const [bits, family] = [parseAddress(stringAt(spec, 'clusterIP') ?? '', 'lenient')?.bits, dig(spec, 'ipFamilies', 0)];
  const isOther = family === (bits === 32 ? 'IPv6' : 'IPv4');
  return bits && isOther
    ? [clash(['ipFamilies', 0], ['clusterIP'], 'the first of ipFamilies must be that of clusterIP')]
    : [];
};

const needsLoadBalancer = forbidden('needs type: LoadBalancer');
const notForExternalName = forbidden('may not be set with type: ExternalName');

const endsAfterPort: Rule<JsonObject> = ({ port: first, endPort }) =>
  typeof endPort === 'number' && !(typeof first === 'number' && first <= endPort)
    ? [clash(['endPort'], ['port'], 'endPort needs a port number that is no greater')]
    : [];

export const networkingRules: RuleTable = {
  'core.v1.ServiceSpec': [
    fields({
      selector: labels,
      loadBalancerClass: qualifiedName,
      'externalIPs.*': address,
      'loadBalancerSourceRanges.*': addressRange,
      'sessionAffinityConfig.clientIP.timeoutSeconds': range(1, 86400),
      clusterIP: (value, write) => (value === 'None' ? [] : address(value, write)),
    }),
    when(
      (spec) => spec.clusterIP !== 'None' && spec.type !== 'ExternalName',
      required('ports', 'unless the Service is headless'),
    ),
    when(
      ({ ports }) => listAt(ports).length > 1,
      fields({ 'ports.*': required('name', 'where there are several ports') }),
    ),
    unique('the name of another port', 'ports.*.name'),
    familyFitsAddress,
    distinctPorts('port'),
    distinctPorts('nodePort'),
    when(isOfType('ClusterIP'), fields({ 'ports.*.nodePort': forbidden('needs type: NodePort or LoadBalancer') })),
    when(isOfType('NodePort', 'LoadBalancer'), (spec) =>
      dig(spec, 'clusterIP') === 'None'
        ? [clash(['clusterIP'], ['type'], 'clusterIP: None needs type: ClusterIP')]
        : [],
    ),
    when(
      isOfType('ExternalName'),
      all(
        required('externalName', 'with type: ExternalName'),
        fields({
          externalName: (name, write) => dnsSubdomain(stringAt(name)?.replace(/\.$/, '') ?? '', write),
          clusterIP: notForExternalName,
          ipFamilies: notForExternalName,
          ipFamilyPolicy: notForExternalName,
        }),
      ),
    ),
    when(
      ({ type }) => type !== 'LoadBalancer',
      fields({
        allocateLoadBalancerNodePorts: needsLoadBalancer,
        loadBalancerClass: needsLoadBalancer,
        loadBalancerSourceRanges: needsLoadBalancer,
      }),
    ),
    when(
      (spec) => !isReachableFromOutside(spec),
      fields({
        externalTrafficPolicy: forbidden(
          'needs a Service that is reached from outside: NodePort, LoadBalancer or externalIPs',
        ),
      }),
    ),
    when(
      (spec) => spec.type !== 'LoadBalancer' || spec.externalTrafficPolicy !== 'Local',
      fields({ healthCheckNodePort: forbidden('needs type: LoadBalancer and externalTrafficPolicy: Local') }),
    ),
  ],
  'core.v1.ServicePort': [fields({ name: dnsLabel, port: portNumber, targetPort: port, appProtocol: qualifiedName })],
  'core.v1.EndpointAddress': [fields({ ip: address })],
  'core.v1.EndpointPort': [fields({ name: dnsLabel, port: portNumber })],

  'networking.v1.IngressSpec': [
    when(({ defaultBackend }) => !defaultBackend, required('rules', 'without a defaultBackend')),
    fields({ ingressClassName: dnsSubdomain, 'tls.*.hosts.*': host, 'tls.*.secretName': dnsSubdomain }),
  ],
  'networking.v1.IngressRule': [
    fields({
      host: all(host, notAnAddress),
    }),
  ],
  'networking.v1.HTTPIngressPath': [
    fields({ path: text(/^\//, Infinity, 'must start with "/"') }),
    when(({ pathType }) => pathType !== 'ImplementationSpecific', required('path', 'with this pathType')),
  ],
  'networking.v1.IngressServiceBackend': [fields({ name: dnsLabel })],
  'networking.v1.ServiceBackendPort': [fields({ name: portName, number: portNumber })],
  'networking.v1.NetworkPolicySpec': [fields({ 'policyTypes.*': among('Ingress', 'Egress') })],
  'networking.v1.NetworkPolicyPort': [fields({ port, endPort: portNumber }), endsAfterPort],
  'networking.v1.IPBlock': [fields({ cidr: addressRange, 'except.*': addressRange })],
};
