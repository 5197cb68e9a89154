import { dig, isEmpty, isMap, type Json, type JsonObject, listAt, mapAt, omit, stringAt } from '../json';

export const templateGeneration = 'deprecated.daemonset.template.generation';

/** What decoding does to a built-in type beyond filling in unset fields. Each runs after the type's defaults. */
export const rewrites: Readonly<Record<string, (struct: JsonObject) => JsonObject>> = {
  'core.v1.PodSpec': (spec) => (spec.serviceAccountName ? { ...spec, serviceAccount: spec.serviceAccountName } : spec),
  'core.v1.ServicePort': (port) => (port.targetPort ? port : { ...port, targetPort: port.port ?? 0 }),
  'core.v1.ServiceSpec': (spec) => (spec.sessionAffinity === 'None' ? omit(spec, 'sessionAffinityConfig') : spec),
  'core.v1.Secret': encodeStringData,
  'core.v1.Pod': completeContainers,
  'core.v1.LimitRangeItem': completeLimits,
  'core.v1.Namespace': (namespace) =>
    withMetadata(namespace, 'labels', 'kubernetes.io/metadata.name', stringAt(namespace, 'metadata', 'name') ?? ''),
  'apps.v1.DaemonSet': (set) => {
    const generation = stringAt(set, 'metadata', 'annotations', templateGeneration);
    return withMetadata(set, 'annotations', templateGeneration, generation ?? '0');
  },
};

export function withMetadata<T extends JsonObject>(object: T, map: string, key: string, value: string): T {
  const metadata = mapAt(object, 'metadata');
  return { ...object, metadata: { ...metadata, [map]: { ...mapAt(metadata, map), [key]: value } } };
}

function encodeStringData({ stringData, ...secret }: JsonObject): JsonObject {
  if (!isMap(stringData)) return secret;
  const encoded = Object.entries(stringData).map(([key, text]): [string, Json] => [
    key,
    Buffer.from(stringAt(text) ?? '').toString('base64'),
  ]);
  return { ...secret, data: { ...mapAt(secret, 'data'), ...Object.fromEntries(encoded) } };
}

/** In a Pod, but not in a template, limits stand in for requests, and host networking implies host ports. */
function completeContainers(pod: JsonObject): JsonObject {
  const spec = { ...mapAt(pod, 'spec') };
  const complete = (given: Json): Json => {
    const container = { ...withRequests(mapAt(given)) };
    if (spec.hostNetwork && container.ports)
      container.ports = listAt(container.ports)
        .filter(isMap)
        .map((port) => ({ hostPort: port.containerPort ?? 0, ...port }));
    return container;
  };
  for (const list of ['containers', 'initContainers']) if (spec[list]) spec[list] = listAt(spec, list).map(complete);
  // A Pod's own requests default to the sum of its containers', where they have any. That sum is left out.
  const containers = [...listAt(spec, 'containers'), ...listAt(spec, 'initContainers')];
  const isSummed = containers.some((container) => dig(container, 'resources', 'requests'));
  return { ...pod, spec: isSummed ? spec : withRequests(spec) };
}

function withRequests(holder: JsonObject): JsonObject {
  const resources = mapAt(holder, 'resources');
  if (!resources.limits) return holder;
  const requests = { ...mapAt(resources.limits), ...mapAt(resources.requests) };
  return { ...holder, resources: { ...resources, requests } };
}

function completeLimits(item: JsonObject): JsonObject {
  if (item.type !== 'Container') return item;
  const limits = { ...mapAt(item, 'max'), ...mapAt(item, 'default') };
  const requests = { ...mapAt(item, 'min'), ...limits, ...mapAt(item, 'defaultRequest') };
  return {
    ...item,
    ...(!isEmpty(limits) && { default: limits }),
    ...(!isEmpty(requests) && { defaultRequest: requests }),
  };
}
