import { equal, isMap, type JsonObject, listAt, omit } from '../json';
import { isReachableFromOutside } from './defaults';

type Need = (spec: JsonObject) => boolean;

const hasClusterIp: Need = ({ type }) => type !== undefined && type !== 'ExternalName';
const isLoadBalancer: Need = ({ type }) => type === 'LoadBalancer';
const hasNodePorts: Need = (spec) => spec.type === 'NodePort' || isLoadBalancer(spec);
const isBareName: Need = (spec) => spec.clusterIP === 'None' && !spec.selector;
const hasHealthCheck: Need = (spec) => isLoadBalancer(spec) && spec.externalTrafficPolicy === 'Local';

/** Fields that only some types of Service have. An `allocated` one outlives being left out. */
const typeDependent: readonly { fields: string[]; need: Need; allocated?: true }[] = [
  { fields: ['clusterIP', 'clusterIPs'], need: hasClusterIp, allocated: true },
  { fields: ['ipFamilies'], need: hasClusterIp, allocated: true },
  { fields: ['ipFamilyPolicy'], need: hasClusterIp, allocated: true },
  { fields: ['healthCheckNodePort'], need: hasHealthCheck, allocated: true },
  { fields: ['allocateLoadBalancerNodePorts'], need: isLoadBalancer },
  { fields: ['loadBalancerClass'], need: isLoadBalancer },
  { fields: ['externalTrafficPolicy'], need: isReachableFromOutside },
];

/** A Service keeps what was allocated to it, and a change of type clears what the new type cannot have. */
export function withServiceValues(given: JsonObject, live: JsonObject): JsonObject {
  let spec = { ...given };
  for (const { fields, need, allocated } of typeDependent) {
    if (!need(live)) continue;
    if (!need(given)) {
      if (fields.every((field) => !(field in spec) || equal(spec[field], live[field]))) spec = omit(spec, ...fields);
    } else if (allocated) {
      for (const field of fields) if (live[field] !== undefined) spec[field] ??= live[field];
    }
  }
  if (hasNodePorts(live) && spec.ports) spec.ports = withNodePorts(spec, live);
  if (!hasClusterIp(spec)) return omit(spec, 'internalTrafficPolicy');

  if (spec.clusterIP) spec.clusterIPs ??= [spec.clusterIP];
  spec.ipFamilyPolicy ??= isBareName(spec) ? 'RequireDualStack' : 'SingleStack';
  const isUntouched =
    spec.type === live.type && spec.ipFamilyPolicy === live.ipFamilyPolicy && equal(given.ipFamilies, live.ipFamilies);
  return isUntouched && spec.ipFamilyPolicy === 'PreferDualStack' ? spec : withFamilies(spec);
}

/** A single stack keeps only its first family. A bare name can have both, whatever the cluster supports. */
function withFamilies(spec: JsonObject): JsonObject {
  const [family] = listAt(spec, 'ipFamilies');
  if (family === undefined) return spec;
  if (spec.ipFamilyPolicy === 'SingleStack')
    return { ...spec, ipFamilies: [family], ...(spec.clusterIP !== undefined && { clusterIPs: [spec.clusterIP] }) };
  return isBareName(spec) ? { ...spec, ipFamilies: [family, family === 'IPv4' ? 'IPv6' : 'IPv4'] } : spec;
}

function withNodePorts(spec: JsonObject, live: JsonObject): JsonObject[] {
  const [ports, livePorts] = [listAt(spec, 'ports').filter(isMap), listAt(live, 'ports').filter(isMap)];
  if (!hasNodePorts(spec)) {
    const held = new Set(livePorts.map(({ nodePort }) => nodePort));
    const asksForNone = ports.every(({ nodePort }) => nodePort === undefined || held.has(nodePort));
    return asksForNone ? ports.map((port) => omit(port, 'nodePort')) : ports;
  }
  if (spec.allocateLoadBalancerNodePorts === false || live.allocateLoadBalancerNodePorts === false) return ports;
  const taken = new Set(ports.map(({ nodePort }) => nodePort));
  const byName = new Map(livePorts.map(({ name, nodePort }) => [name, nodePort]));
  return ports.map((port) => {
    const nodePort = byName.get(port.name);
    return nodePort === undefined || taken.has(nodePort) ? port : { nodePort, ...port };
  });
}
