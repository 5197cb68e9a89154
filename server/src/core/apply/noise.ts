import { dig, isMap, type Json, type JsonObject, listAt, mapAt, omit } from '../json';
import { groupKindOf, type KubeObject } from '../object';

const allocated = ['clusterIP', 'clusterIPs', 'healthCheckNodePort'];

/** A dry run's result without the values that the server made up for it, and would make up differently next time. */
export function withoutInventions(result: KubeObject, sent: KubeObject, live: KubeObject | undefined): KubeObject {
  const object = live ? result : withoutIdentity(result);
  if (groupKindOf(object) !== 'Service') return object;

  const isKnown = (field: string): boolean => [sent, live].some((object) => dig(object, 'spec', field));
  const invented = isKnown('clusterIP') ? allocated.slice(2) : allocated;
  const spec: JsonObject = omit(mapAt(object, 'spec'), ...invented.filter((field) => !isKnown(field)));
  const nodePorts = new Set(
    [sent, live].flatMap((each) => listAt(each, 'spec', 'ports')).map((port) => dig(port, 'nodePort')),
  );
  if (Array.isArray(spec.ports))
    spec.ports = spec.ports.map((port) =>
      isMap(port) && !nodePorts.has(port.nodePort) ? omit(port, 'nodePort') : port,
    );
  return { ...object, spec };
}

/** The uid goes wherever it appears: a Job's selector is made from it. */
function withoutIdentity(object: KubeObject): KubeObject {
  const strip = (value: Json): Json => {
    if (!isMap(value)) return value;
    const kept = Object.entries(value).filter(([, field]) => field !== object.metadata.uid);
    return Object.fromEntries(kept.map(([key, field]) => [key, strip(field)]));
  };
  return strip({ ...object, metadata: omit(object.metadata, 'creationTimestamp', 'resourceVersion') }) as KubeObject;
}
