import { dig, isMap, type JsonObject, listAt, mapAt, omit } from '../json';
import { groupKindOf, type KubeObject } from '../object';

const allocated = ['clusterIP', 'clusterIPs', 'healthCheckNodePort'];

/** A dry run's result without the values that the server made up for it, and would make up differently next time. */
export function withoutInventions(result: KubeObject, sent: KubeObject, live: KubeObject | undefined): KubeObject {
  const metadata = live ? result.metadata : omit(result.metadata, 'uid', 'creationTimestamp', 'resourceVersion');
  if (groupKindOf(result) !== 'Service') return { ...result, metadata };

  const isKnown = (field: string): boolean => [sent, live].some((object) => dig(object, 'spec', field));
  const invented = isKnown('clusterIP') ? allocated.slice(2) : allocated;
  const spec: JsonObject = omit(mapAt(result, 'spec'), ...invented.filter((field) => !isKnown(field)));
  const nodePorts = new Set(
    [sent, live].flatMap((each) => listAt(each, 'spec', 'ports')).map((port) => dig(port, 'nodePort')),
  );
  if (Array.isArray(spec.ports))
    spec.ports = spec.ports.map((port) =>
      isMap(port) && !nodePorts.has(port.nodePort) ? omit(port, 'nodePort') : port,
    );
  return { ...result, metadata, spec };
}
