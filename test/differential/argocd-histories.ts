import fc from 'fast-check';

export const widgetGroup = 'syncs.example.com';

const pod = (image: string, more = {}) => ({
  metadata: { labels: { app: 'web' } },
  spec: { containers: [{ name: 'main', image }], ...more },
});
const ifSo = (condition, fields) => (condition ? fields : {});

/**
 * `size` goes into a field that can change, and `shape` into one that cannot. `extra` is a field that comes and goes.
 * `patch` is what another writer does, and `ignored` the field that an ignore rule names.
 */
export const kinds = {
  ConfigMap: {
    apiVersion: 'v1',
    body: ({ size, extra }) => ({ data: { size: `${size}`, ...ifSo(extra, { extra: 'on' }) } }),
    patch: { data: { size: '77', foreign: 'yes' } },
    ignored: '/data/size',
  },
  Deployment: {
    apiVersion: 'apps/v1',
    body: ({ size, shape, extra }) => {
      const labels = { app: `web${shape}` };
      const template = { ...pod(`web:${size}`), metadata: { labels } };
      return { spec: { paused: true, selector: { matchLabels: labels }, template, ...ifSo(extra, { replicas: 0 }) } };
    },
    patch: { spec: { minReadySeconds: 7, template: { spec: { containers: [{ name: 'main', image: 'hotfix' }] } } } },
    ignored: '/spec/replicas',
  },
  Service: {
    apiVersion: 'v1',
    body: ({ size, extra }) => ({
      spec: { ports: [{ name: 'http', port: 80, targetPort: 8000 + size }], ...ifSo(extra, { selector: { a: 'b' } }) },
    }),
    patch: { spec: { ports: [{ name: 'metrics', port: 90 }] } },
    ignored: '/spec/ports',
  },
  PersistentVolumeClaim: {
    apiVersion: 'v1',
    body: ({ shape }) => ({
      spec: {
        accessModes: [shape % 2 ? 'ReadWriteMany' : 'ReadWriteOnce'],
        resources: { requests: { storage: '1Gi' } },
      },
    }),
  },
  Job: {
    apiVersion: 'batch/v1',
    body: ({ size, shape }) => ({
      spec: { suspend: true, backoffLimit: size, template: pod(`job:${shape}`, { restartPolicy: 'Never' }) },
    }),
    patch: { spec: { backoffLimit: 77 } },
    ignored: '/spec/backoffLimit',
  },
  RoleBinding: {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    body: ({ size, shape }) => ({
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: shape % 2 ? 'edit' : 'view' },
      subjects: [{ apiGroup: 'rbac.authorization.k8s.io', kind: 'User', name: `user${size}` }],
    }),
    patch: { subjects: [{ apiGroup: 'rbac.authorization.k8s.io', kind: 'User', name: 'guest' }] },
    ignored: '/subjects',
  },
  Widget: {
    apiVersion: `${widgetGroup}/v1`,
    body: ({ size, extra }) => ({ spec: { size, ...ifSo(extra, { tags: ['x'] }) } }),
    patch: { spec: { size: 77, tags: ['y'] } },
    ignored: '/spec/size',
  },
};

export const widgetSchema = {
  type: 'object',
  properties: {
    spec: {
      type: 'object',
      properties: { size: { type: 'integer' }, tags: { type: 'array', items: { type: 'string' } } },
    },
  },
};

const one = fc.constantFrom;
const rarely = (arbitrary, otherwise, odds = 4) =>
  fc.oneof({ arbitrary, weight: 1 }, { arbitrary: fc.constant(otherwise), weight: odds - 1 });
const seldom = (odds) => rarely(fc.constant(true), false, odds);

const objectOptions = one(
  ...['Prune=false', 'Force=true', 'Force=true', 'Replace=true', 'Force=true,Replace=true'],
  ...['ServerSideApply=true', 'ServerSideApply=false', 'ClientSideApplyMigration=false'],
);
const hooks = one({ 'argocd.argoproj.io/hook': 'PreSync' }, { 'helm.sh/hook': 'pre-install,pre-upgrade' });

const slot = fc.record({
  kind: one(...Object.keys(kinds), 'ConfigMap', 'Deployment'),
  isWritten: rarely(fc.constant(false), true, 5),
  size: fc.constant(1),
  shape: fc.constant(0),
  extra: fc.boolean(),
  isMisspelt: fc.constant(false),
  isInvalid: fc.constant(false),
  options: rarely(objectOptions, undefined, 3),
  hook: rarely(hooks, undefined, 6),
});

const policy = fc.record({
  automated: one(undefined, { prune: true }, { prune: true }, { prune: false }),
  options: fc.record({
    'ServerSideApply=true': fc.boolean(),
    'RespectIgnoreDifferences=true': fc.boolean(),
    'ClientSideApplyMigration=false': seldom(4),
    'Force=true': seldom(5),
    'Replace=true': seldom(8),
  }),
  ignores: one(undefined, undefined, 'jsonPointers', 'jqPathExpressions', 'managedFieldsManagers'),
});

const edit = fc.oneof(
  one('isWritten', 'extra').map((flag) => ({ flag })),
  one('isWritten', 'isWritten', 'isMisspelt', 'isInvalid').map((flag) => ({ flag })),
  one('size', 'size', 'shape').map((counter) => ({ counter })),
  one('size', 'shape').map((counter) => ({ counter })),
  fc.oneof(
    fc.record({ options: fc.option(objectOptions, { nil: undefined }) }),
    fc.record({ options: objectOptions }),
    fc.record({ hook: fc.option(hooks, { nil: undefined, freq: 2 }) }),
  ),
);

const meddling = one('patch', 'patch', 'scale', 'kubectl', 'server-side apply', 'delete', 'spare', 'twin');
const slotsInApplication = 4;

/** An Application's first state; and for each later sync, what the user edits and what others do meanwhile. */
export const history = (syncs: number) => {
  const index = fc.nat(slotsInApplication - 1);
  const step = fc.record({
    edits: fc.array(fc.tuple(index, edit), { minLength: 1, maxLength: 4 }),
    meddlings: fc.array(fc.tuple(index, meddling), { maxLength: 3 }),
    policy: rarely(policy, undefined),
  });
  return fc.record({
    slots: fc.array(slot, { minLength: slotsInApplication, maxLength: slotsInApplication }),
    policy,
    steps: fc.array(step, { minLength: syncs - 1, maxLength: syncs - 1 }),
  });
};

export function applyEdit(slot, { flag, counter, ...rest }) {
  if (flag) slot[flag] = !slot[flag];
  if (counter) slot[counter]++;
  Object.assign(slot, rest);
}

export function manifestOf(slot) {
  const { kind, name, size, options, hook, isMisspelt, isInvalid } = slot;
  const annotations = {
    ...ifSo(options, { 'argocd.argoproj.io/sync-options': options }),
    ...hook,
  };
  const labels = { size: `${size}`, ...ifSo(isInvalid, { invalid: 'not a label' }) };
  return {
    apiVersion: kinds[kind].apiVersion,
    kind,
    metadata: { name, labels, ...ifSo(Object.keys(annotations).length, { annotations }) },
    ...(slot.body ?? kinds[kind].body(slot)),
    ...ifSo(isMisspelt, { misspelt: true }),
  };
}

export function specOf({ automated, options, ignores, rules }) {
  const generated = Object.entries(kinds).map(([kind, { apiVersion, ignored = '/metadata/labels/size' }]) => ({
    group: apiVersion.replace(/\/?v1$/, ''),
    kind,
    [ignores]: {
      jsonPointers: [ignored],
      jqPathExpressions: [ignored.replaceAll('/', '.')],
      managedFieldsManagers: ['operator'],
    }[ignores],
  }));
  const syncOptions = Object.keys(options).filter((option) => options[option]);
  // A refused automated sync would be tried five more times.
  return {
    syncPolicy: { automated, syncOptions, retry: { limit: 0 } },
    ignoreDifferences: ignores ? generated : rules,
  };
}
