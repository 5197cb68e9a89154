import fc from 'fast-check';
import { isEmpty } from '../../server/src/core/json';

// Few values for each field, so that successive manifests and other managers keep running into each other.

const one = fc.constantFrom;
const some = (model, ...requiredKeys) => fc.record(model, { requiredKeys, noNullPrototype: true });
const strings = some({ a: one('1', '2'), b: one('1', '2'), 'c.d/e': one('1', '2') });
const data = (...values) => some({ a: one(...values), b: one(...values), 'c.d': one(...values) });
const portKey = (each) => `${each.port ?? each.containerPort}/${each.protocol ?? 'TCP'}`.toLowerCase();
const listBy = (key, item, minLength = 0) =>
  fc.uniqueArray(item, { selector: typeof key === 'string' ? (each) => each[key] : key, minLength, maxLength: 3 });

const container = some(
  {
    name: one('web', 'proxy', 'logs'),
    image: one('nginx:1.25', 'nginx:1.27', 'nginx'),
    args: fc.subarray(['-v', '-q']),
    env: listBy('name', some({ name: one('A', 'B', 'C', 'D'), value: one('1', '2') }, 'name')),
    ports: listBy(portKey, some({ containerPort: one(80, 443), protocol: one('TCP', 'UDP') }, 'containerPort')),
    resources: some({ limits: some({ cpu: one('1', '1000m', 2), memory: one('1Gi', '1024Mi', '2Gi') }) }),
    readinessProbe: some({ tcpSocket: one({ port: 80 }, { port: 443 }), periodSeconds: one(5, 10) }, 'tcpSocket'),
  },
  'name',
  'image',
);
const volume = fc
  .tuple(one('cache', 'config'), one({ emptyDir: {} }, { configMap: { name: 'settings' } }, {}))
  .map(([name, source]) => ({ name, ...source }));
const pod = some(
  {
    containers: listBy('name', container, 1),
    volumes: listBy('name', volume),
    nodeSelector: strings,
    serviceAccountName: one('web', 'jobs'),
    terminationGracePeriodSeconds: one(10, 30),
  },
  'containers',
);
const app = { app: 'web' };

const deployment = some(
  {
    paused: one(true),
    selector: one({ matchLabels: app }),
    template: pod.map((spec) => ({ metadata: { labels: app }, spec })),
    replicas: one(0, 1, 3, null),
    minReadySeconds: one(0, 5),
    strategy: one(
      { type: 'Recreate' },
      { type: 'Recreate', rollingUpdate: null },
      { type: 'RollingUpdate' },
      { rollingUpdate: { maxSurge: 2 } },
    ),
  },
  'paused',
  'selector',
  'template',
);
const port = some({ port: one(80, 443, 8080), targetPort: one(80, 'http'), protocol: one('TCP', 'UDP') }, 'port');
const namedPort = port.map((each) => ({ name: `p${portKey(each).replace('/', '-')}`, ...each }));
const service = some(
  {
    ports: listBy(portKey, namedPort, 1),
    selector: strings,
    type: one('ClusterIP', 'NodePort'),
    sessionAffinity: one('None', 'ClientIP'),
  },
  'ports',
);
const budget = some({ maxUnavailable: one(1, '50%'), selector: some({ matchLabels: strings }) });

export const gadget = { apiVersion: 'tools.example.com/v1', kind: 'Gadget' };
const text = { type: 'string' };
const part = { type: 'object', required: ['name'], properties: { name: text, colour: text } };
const gadgetFields = {
  size: { type: 'integer', default: 1 },
  tags: { type: 'array', items: text },
  parts: { type: 'array', items: part, 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] },
  settings: { type: 'object', additionalProperties: text },
  mode: text,
};
export const gadgetSchema = { type: 'object', properties: { spec: { type: 'object', properties: gadgetFields } } };
const gadgetSpec = some(
  {
    mode: one('fast', 'slow'),
    size: one(1, 2, 3, null),
    tags: fc.subarray(['x', 'y']),
    parts: listBy('name', some({ name: one('arm', 'leg'), colour: one('red', 'blue') }, 'name')),
    settings: strings,
  },
  'mode',
);

const metadata = some({
  labels: strings,
  annotations: strings,
  finalizers: fc.shuffledSubarray(['a.io/x', 'a.io/y', 'a.io/z']),
});
const kind = (apiVersion, kind, body) =>
  fc.tuple(metadata, body).map(([meta, rest]) => ({ apiVersion, kind, metadata: meta, ...rest }));
const withSpec = (spec) => some({ spec }, 'spec');
const deployments = kind('apps/v1', 'Deployment', withSpec(deployment));

export const kinds = [
  deployments,
  deployments,
  deployments,
  kind('v1', 'Service', withSpec(service)),
  kind('v1', 'ConfigMap', some({ data: data('1', '2') })),
  kind('v1', 'Secret', some({ data: data('b25l', 'dHdv'), stringData: data('one', 'two') })),
  kind('policy/v1', 'PodDisruptionBudget', withSpec(budget)),
  kind(gadget.apiVersion, gadget.kind, withSpec(gadgetSpec)),
];

/** One branch of a value, chosen by `dice`, with the keys of the list items on the way. */
function branchOf(value, [roll, ...dice]) {
  if (roll === undefined || typeof value !== 'object' || isEmpty(value)) return value;
  if (Array.isArray(value)) return [branchOf(value[roll % value.length], dice)];
  const names = Object.keys(value).filter((key) => !['apiVersion', 'kind', 'paused'].includes(key));
  const chosen = names[roll % names.length];
  const keys = Object.entries(value).filter(([key]) => ['name', 'image', 'port', 'containerPort'].includes(key));
  return { ...Object.fromEntries(keys), [chosen]: branchOf(value[chosen], dice) };
}

/** For one object: each manifest that its tool applies, and what others do to it just before. */
export function history(manifest, steps) {
  const fragment = fc
    .tuple(manifest, fc.array(fc.nat(59), { minLength: 2, maxLength: 7, size: 'max' }))
    .map(([whole, dice]) => branchOf(whole, dice));
  const meddling = fc.record({ by: one('kubectl-edit', 'operator', 'hotfix', 'scale'), fragment });
  return fc.array(fc.record({ manifest, meddlings: fc.array(meddling, { maxLength: 3 }) }), {
    minLength: steps,
    maxLength: steps,
  });
}
