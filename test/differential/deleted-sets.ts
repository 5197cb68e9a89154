import fc from 'fast-check';
import { stringify } from 'yaml';
import { configMap, create, patchMetadata, referenceTo, urlOf } from '../engine/owners/lab';
import { eventually } from '../support/eventually';
import { applicationOf, applicationsUrl, refreshed, sync } from './argocd-bench';

// Random sets, and their deployment by the real Argo CD and Helm.

const weighted = (...choices) =>
  fc.oneof(...choices.map(([weight, value]) => ({ weight, arbitrary: fc.constant(value) })));
const option = (text) => ({ 'argocd.argoproj.io/sync-options': text });
const keep = { 'helm.sh/resource-policy': 'keep' };
const hold = ['example.com/hold'];
const finalizer = 'resources-finalizer.argocd.argoproj.io';

const member = (annotations, afterwards) =>
  fc.record({
    kind: weighted(
      [6, 'ConfigMap'],
      [3, 'Deployment'],
      [3, 'PersistentVolumeClaim'],
      [1, 'Secret'],
      [1, 'Service'],
      [1, 'ClusterRole'],
    ),
    annotations,
    wave: weighted([5, 0], [1, 1], [1, -1]),
    isHeld: weighted([14, false], [1, true]),
    dependent: weighted([8, undefined], [3, {}], [1, { isHeld: true }], [1, { isHeld: true, blocks: true }]),
    afterwards,
  });
const members = (annotations, afterwards) => fc.array(member(annotations, afterwards), { minLength: 2, maxLength: 5 });

const application = fc.record({
  finalizers: weighted([6, [finalizer]], [3, [`${finalizer}/background`]], [1, [`${finalizer}/foreground`]], [1, []]),
  syncOptions: weighted([12, []], [1, ['Delete=false']]),
  members: members(
    weighted(
      [20, {}],
      [4, option('Delete=false')],
      [3, option('Prune=false')],
      [3, keep],
      [1, option('Delete=confirm')],
      [1, option('Prune=confirm')],
      [1, { 'argocd.argoproj.io/hook': 'PostSync' }],
    ),
    weighted([10, undefined], [1, 'owned'], [1, 'copied'], [1, 'taken'], [1, 'kept']),
  ),
});

const cascade = fc.constantFrom('background', 'foreground', 'orphan');

export const generated = {
  argocd: fc.record({ cascade, top: application, child: fc.option(application, { freq: 2, nil: undefined }) }),
  helm: fc.record({
    cascade,
    members: members(
      weighted(
        [8, {}],
        [2, keep],
        [1, { 'helm.sh/resource-policy': 'other' }],
        [1, { 'helm.sh/hook': 'post-install' }],
      ),
      weighted([8, undefined], [1, 'owned'], [1, 'copied'], [1, 'taken'], [1, 'kept'], [2, 'dropped']),
    ),
  }),
};

const bodies = {
  ConfigMap: () => ({ apiVersion: 'v1' }),
  Secret: () => ({ apiVersion: 'v1' }),
  Service: (app) => ({ apiVersion: 'v1', spec: { selector: { app }, ports: [{ port: 80 }] } }),
  ClusterRole: () => ({ apiVersion: 'rbac.authorization.k8s.io/v1' }),
  PersistentVolumeClaim: () => ({
    apiVersion: 'v1',
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  }),
  Deployment: (app) => ({
    apiVersion: 'apps/v1',
    spec: {
      selector: { matchLabels: { app } },
      template: { metadata: { labels: { app } }, spec: { containers: [{ name: 'main', image: 'web:1' }] } },
    },
  }),
};

/** Every object's name begins with the set's, by which the test finds all that belongs to a case. */
function manifestsOf(box, set, plans) {
  return plans.map((plan, index) => {
    const name = `${box.namespace}-${set}-${index}`;
    const isHook = Object.keys(plan.annotations).some((key) => key.endsWith('/hook'));
    // A hook of another kind would have to become ready.
    const kind = isHook ? 'ConfigMap' : plan.kind;
    const annotations = { ...plan.annotations, 'argocd.argoproj.io/sync-wave': String(plan.wave) };
    // A sync in this namespace would wait for what an upgrade has left Terminating.
    const isHeld = plan.isHeld && plan.afterwards !== 'dropped';
    const metadata = { name, annotations, ...(isHeld && { finalizers: hold }) };
    return { plan, object: { ...bodies[kind](name), kind, metadata } };
  });
}

const textOf = (manifests) => manifests.map(({ object }) => stringify(object)).join('---\n');

/** What other hands do to a set once it is deployed. `otherMarks` are those of another set. */
async function meddle(box, manifests, otherMarks) {
  for (const { plan, object } of manifests) {
    const namespace = object.kind === 'ClusterRole' ? undefined : box.namespace;
    const { status, body: live } = await box.driver.send(
      'GET',
      urlOf({ ...object, metadata: { ...object.metadata, namespace } }),
    );
    if (status === 404 || live.metadata.deletionTimestamp) continue;
    const { name, labels, annotations } = live.metadata;
    if (plan.dependent) {
      const ownerReferences = [referenceTo(live, { blockOwnerDeletion: plan.dependent.blocks })];
      await create(box, configMap, {
        name: `${name}-part`,
        ownerReferences,
        finalizers: plan.dependent.isHeld ? hold : [],
      });
    }
    if (plan.afterwards === 'copied') await create(box, configMap, { name: `${name}-copy`, labels, annotations });
    if (plan.afterwards === 'kept') await patchMetadata(box, live, { annotations: keep });
    if (plan.afterwards === 'taken') await patchMetadata(box, live, { annotations: otherMarks(annotations) });
    if (plan.afterwards === 'owned' && namespace) {
      const owner = await create(box, configMap, { name: `${name}-owner` });
      await patchMetadata(box, live, { ownerReferences: [referenceTo(owner)] });
    }
  }
}

/** Gives the id of each case's top Application. */
export async function deployApplications(box, cases) {
  const declare = (name, { finalizers, syncOptions, members: plans }) => {
    const manifests = manifestsOf(box, name, plans);
    box.write(`${name}/members.yaml`, textOf(manifests));
    const object = applicationOf(box, name, { syncPolicy: { syncOptions } });
    return { manifests, object: { ...object, metadata: { ...object.metadata, finalizers } } };
  };
  const tops = cases.map(({ name, top }) => declare(`${name}-top`, top));
  const children = cases.flatMap(({ name, child }) => {
    const declared = child && declare(`${name}-child`, child);
    if (declared) box.write(`${name}-top/child.yaml`, stringify(declared.object));
    return declared ?? [];
  });
  for (const generation of [tops, children].filter(({ length }) => length > 0)) {
    const operations = await sync(
      box,
      generation.map(({ object }) => object),
    );
    const failed = operations.filter(({ phase }) => phase !== 'Succeeded');
    if (failed.length > 0) throw new Error(failed.map(({ message }) => message).join('\n'));
  }

  const all = [...tops, ...children];
  const tracking = 'argocd.argoproj.io/tracking-id';
  const ofAnother = (annotations) => ({ [tracking]: annotations[tracking].replace(/^[^:]*/, 'another') });
  await Promise.all(all.map(({ manifests }) => meddle(box, manifests, ofAnother)));
  await refreshed(
    box,
    all.map(({ object }) => object),
  );
  return tops.map(({ object: { apiVersion, kind, metadata } }) => ({
    apiVersion,
    kind,
    namespace: 'argocd',
    name: metadata.name,
  }));
}

export async function deployRelease(box, { name, members: plans }) {
  const release = `${box.namespace}-${name}-top`;
  const manifests = manifestsOf(box, `${name}-top`, plans);
  const remaining = manifests.filter(({ plan }) => plan.afterwards !== 'dropped');
  box.write(`${name}/Chart.yaml`, 'apiVersion: v2\nname: generated\nversion: 1.0.0\n');
  for (const revision of remaining.length < manifests.length ? [manifests, remaining] : [manifests]) {
    box.write(`${name}/templates/members.yaml`, textOf(revision));
    await box.bash(`helm upgrade --install ${release} ./${name}`);
  }
  await meddle(box, manifests, () => ({ 'meta.helm.sh/release-name': 'another' }));
  return { apiVersion: 'helm.sh/v3', kind: 'Release', namespace: box.namespace, name: release };
}

const watched = [
  ['v1', 'ConfigMap', 'configmaps'],
  ['v1', 'Secret', 'secrets'],
  ['v1', 'Service', 'services'],
  ['v1', 'Endpoints', 'endpoints'],
  ['v1', 'Pod', 'pods'],
  ['v1', 'PersistentVolumeClaim', 'persistentvolumeclaims'],
  ['apps/v1', 'Deployment', 'deployments'],
  ['apps/v1', 'ReplicaSet', 'replicasets'],
  ['discovery.k8s.io/v1', 'EndpointSlice', 'endpointslices'],
];

/** All that the cases have made, by uid. */
export async function liveObjectsOf(box) {
  const urls = [
    ...watched.map(([version, kind, plural]) => [
      kind,
      `/${version === 'v1' ? 'api' : 'apis'}/${version}/namespaces/${box.namespace}/${plural}`,
    ]),
    ['ClusterRole', '/apis/rbac.authorization.k8s.io/v1/clusterroles'],
    ['Application', applicationsUrl],
  ];
  const lists = urls.map(async ([kind, url]) =>
    (await box.driver.must('GET', url)).items.map((item) => ({ ...item, kind })),
  );
  const own = (await Promise.all(lists)).flat().filter(({ metadata }) => metadata.name.includes(box.namespace));
  return new Map(own.map((object) => [object.metadata.uid, object]));
}

/** Until each Deployment has its Pod, and each Service its Endpoints and their slice. */
export function controllersCaughtUp(box) {
  return eventually(async () => {
    const objects = [...(await liveObjectsOf(box)).values()].filter(({ metadata }) => !metadata.deletionTimestamp);
    const has = (kind, { name }) => objects.some((each) => each.kind === kind && each.metadata.name.startsWith(name));
    const needs = { Deployment: ['Pod'], Service: ['Endpoints', 'EndpointSlice'] };
    const behind = objects.filter(({ kind, metadata }) => needs[kind]?.some((needed) => !has(needed, metadata)));
    if (behind.length > 0) throw new Error(`Nothing has been made for ${behind[0].metadata.name}`);
    return liveObjectsOf(box);
  });
}
