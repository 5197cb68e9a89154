import { stripVTControlCharacters } from 'node:util';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { previewLines } from '../../../server/src/cli/owners/preview-report';
import { treeJson, treeLines } from '../../../server/src/cli/owners/tree-report';
import { openSnapshot } from '../../../server/src/cluster/snapshot';
import { holdsOf } from '../../../server/src/core/owners/terminating';
import { Owners } from '../../../server/src/engine/owners/owners';
import { scratch } from '../../support/cli';
import { idOf, referenceTo } from './lab';

// Flux's controllers do not run in any test, so their rules are held to snapshots that are written here.

const apiVersions = {
  Deployment: 'apps/v1',
  ReplicaSet: 'apps/v1',
  Application: 'argoproj.io/v1alpha1',
  Kustomization: 'kustomize.toolkit.fluxcd.io/v1',
  AppProject: 'argoproj.io/v1alpha1',
  Release: 'helm.crossplane.io/v1beta1',
  StatefulSet: 'apps/v1',
  HelmRelease: 'helm.toolkit.fluxcd.io/v2',
};
function object(title, metadata = {}, rest = {}) {
  const [kind, name] = title.split('/');
  const managedFields = [{ manager: 'kustomize-controller', operation: 'Apply', fieldsV1: { 'f:data': {} } }];
  const own = { name, namespace: kind === 'Namespace' ? undefined : 'shop', uid: title, managedFields };
  return { apiVersion: apiVersions[kind] ?? 'v1', kind, metadata: { ...own, ...metadata }, ...rest };
}
const ownedBy = (owner) => ({ ownerReferences: [referenceTo(owner, { controller: true, blockOwnerDeletion: true })] });
const byFlux = (name, annotations = {}) => ({
  labels: { 'kustomize.toolkit.fluxcd.io/name': name, 'kustomize.toolkit.fluxcd.io/namespace': 'flux-system' },
  annotations,
});
const byHelm = {
  labels: { 'app.kubernetes.io/managed-by': 'Helm' },
  annotations: { 'meta.helm.sh/release-name': 'web', 'meta.helm.sh/release-namespace': 'shop' },
};
const groupOf = ({ apiVersion }) => apiVersion.split('/').reverse()[1] ?? '';
const finalizers = ['finalizers.fluxcd.io'];

function kustomization(name, members, spec = {}, metadata = {}) {
  const entries = members.map((each) => ({
    id: [each.metadata.namespace, each.metadata.name, groupOf(each), each.kind].join('_'),
    v: each.apiVersion.split('/').at(-1),
  }));
  const body = { spec: { prune: true, interval: '10m', ...spec }, status: { inventory: { entries } } };
  return object(`Kustomization/${name}`, { namespace: 'flux-system', finalizers, ...metadata }, body);
}

function record(version, status, objects, hooks = []) {
  const manifest = objects.map((each) => stringify(each)).join('---\n');
  const release = {
    ...{ namespace: 'shop', manifest, hooks: hooks.map((hook) => ({ manifest: stringify(hook) })), info: { status } },
    ...{ chart: { metadata: { name: 'shop', version: '1.0.0' } }, config: { password: 'hunter2' } },
  };
  const encoded = Buffer.from(gzipSync(JSON.stringify(release)).toString('base64')).toString('base64');
  const labels = { owner: 'helm', name: 'web', status, version: String(version) };
  return object(`Secret/sh.helm.release.v1.web.v${version}`, { labels }, { data: { release: encoded } });
}

async function from(items) {
  const file = scratch().write('snapshot.json', JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  const owners = new Owners(await openSnapshot(file));
  const plain = (lines) => lines.map((line) => stripVTControlCharacters(line));
  const preview = async (target, cascade = 'background') =>
    (await owners.previewDeletion(idOf(target), { cascade })).policies[0];
  return {
    owners,
    preview,
    /** Each line up to its marks. */
    shape: (tree) =>
      plain(treeLines(tree, 0))
        .join('\n')
        .split('\n\n')[0]
        .replace(/(?<=\w) {2}.*/g, ''),
    text: (tree) => plain(treeLines(tree, 0, true)).join('\n'),
    report: async (target) => plain(previewLines(await owners.previewDeletion(idOf(target)))).join('\n'),
    fates: async (target, cascade?) =>
      Object.fromEntries(
        (await preview(target, cascade)).objects.map(({ kind, name, fate }) => [`${kind}/${name}`, fate]),
      ),
  };
}

function fluxChain({ ofKustomization = {}, ofRelease = {} } = {}) {
  const web = object('Deployment/web', byHelm);
  const replicas = object('ReplicaSet/web-1', { ...byHelm, ...ownedBy(web) });
  const pod = object('Pod/web-1-a', ownedBy(replicas));
  const claim = object('PersistentVolumeClaim/data', byHelm);
  const password = object('Secret/password', byHelm, { stringData: { password: 'hunter2' } });
  const kept = { ...password, metadata: { ...password.metadata, annotations: { 'helm.sh/resource-policy': 'keep' } } };
  const release = object('HelmRelease/web', { ...byFlux('apps'), finalizers }, { spec: ofRelease });
  const spared = object('ConfigMap/spared', byFlux('apps', { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' }));
  const apps = kustomization('apps', [release, spared], ofKustomization);
  const items = [
    ...[apps, release, spared, web, replicas, pod, claim, password, record(1, 'deployed', [web, claim, kept])],
    ...[object('ConfigMap/loose'), object('ConfigMap/kube-root-ca.crt'), object('ServiceAccount/default')],
  ];
  return { items, apps, release, web, pod };
}

describe('the tree', () => {
  it('goes from a Pod up to the Kustomization', async () => {
    const { items, pod } = fluxChain();
    const { owners, shape } = await from(items);
    const tree = await owners.tree(idOf(pod));
    expect(shape(tree)).toBe(
      [
        'Kustomization/apps in flux-system',
        '└┄ HelmRelease/web in shop',
        '   └┄ Deployment/web',
        '      └─ ReplicaSet/web-1',
        '         └─ Pod/web-1-a',
      ].join('\n'),
    );
    expect(treeJson(tree).objects[2]).toMatchObject({ owners: [], memberOf: [{ uid: 'HelmRelease/web' }] });
    expect((await owners.chainOf(pod)).map(({ kind, set }) => [kind, set !== undefined])).toEqual([
      ['ReplicaSet', false],
      ['Deployment', false],
      ['HelmRelease', true],
      ['Kustomization', true],
    ]);
  });

  it('opens a namespace on its sets and what belongs to none, with the rest folded', async () => {
    const { owners, shape, text } = await from(fluxChain().items);
    const tree = await owners.treeOfNamespace('shop');
    expect(shape(tree).split('\n')).toEqual([
      'Kustomization/apps in flux-system',
      '├┄ HelmRelease/web',
      '│  ├┄ Deployment/web',
      '│  │  └─ ReplicaSet/web-1',
      '│  │     └─ Pod/web-1-a',
      '│  ├┄ PersistentVolumeClaim/data',
      '│  ├┄ Secret/password',
      '│  └─ 1 Helm record',
      '└┄ ConfigMap/spared',
      'ConfigMap/loose',
      '2 in every namespace',
    ]);
    expect(text(tree) + JSON.stringify(treeJson(tree))).not.toContain('hunter2');
    await expect(owners.treeOfNamespace('shpo')).rejects.toThrow('There is no namespace shpo');
  });

  it('marks what has left the source and what two sets claim, and takes no copy for a member', async () => {
    const shared = object('ConfigMap/shared', byFlux('a'));
    const service = object('Service/web', byFlux('a'));
    const items = [shared, service, object('ConfigMap/old', byFlux('a')), object('Endpoints/web', byFlux('a'))];
    const [a, b] = [kustomization('a', [shared, service]), kustomization('b', [shared])];
    const { owners, text, preview } = await from([...items, a, b]);
    const tree = text(await owners.tree(idOf(a)));
    expect(tree).toContain('ConfigMap/old in shop  left the source');
    expect(tree).toContain('ConfigMap/shared in shop  claimed twice: also in Kustomization/b');
    expect(tree).not.toContain('Endpoints');
    expect((await preview(b)).objects[1]).toMatchObject({
      fate: 'kept',
      reason: 'spared by Kustomization/b: its labels name the Kustomization flux-system/a',
    });
    expect((await preview(a)).warnings).toEqual([
      'Kustomization/b stays, and Flux will put back ConfigMap/shared at its next reconciliation, within 10m.',
    ]);
  });

  it('draws a set that holds itself once, and one that is out of sight by its name', async () => {
    const own = byFlux('root');
    const root = kustomization('root', [object('Kustomization/root', { namespace: 'flux-system' })], {}, own);
    const stray = object('ConfigMap/stray', byFlux('gone'));
    const { owners, shape, text, fates } = await from([root, stray]);
    expect(shape(await owners.tree(idOf(root)))).toBe('Kustomization/root');
    expect(await fates(root)).toEqual({ 'Kustomization/root': 'deleted' });
    expect(text(await owners.tree(idOf(stray)))).toMatch(
      /^Kustomization\/gone in flux-system {2}not in the snapshot\n/,
    );
  });
});

describe('deleting a set', () => {
  it('follows nested sets into the garbage collector, and says once what the policies agree on', async () => {
    const { items, apps } = fluxChain();
    const { fates, preview, report } = await from(items);
    expect(await fates(apps, 'orphan')).toEqual({
      ...Object.fromEntries(
        ['Kustomization/apps', 'HelmRelease/web', 'Deployment/web', 'ReplicaSet/web-1', 'Pod/web-1-a']
          .concat('PersistentVolumeClaim/data', 'Secret/sh.helm.release.v1.web.v1')
          .map((title) => [title, 'deleted']),
      ),
      'ConfigMap/spared': 'kept',
      'Secret/password': 'kept',
    });
    expect((await preview(apps)).objects[1].name).toBe('data');
    const text = await report(apps);
    expect(text).toMatch(/do this:\n\n! 1 volume claim will be lost: data .*\n\nPersistentVolumeClaim\/data /);
    expect(text).toContain('spared by Kustomization/apps: it is marked kustomize.toolkit.fluxcd.io/prune: disabled');
    expect(text.match(/kubectl delete/g)).toHaveLength(1);
    expect(text).not.toContain('hunter2');
  });

  it.each([
    [{ ofKustomization: { prune: false } }, 'does not prune'],
    [{ ofKustomization: { deletionPolicy: 'Orphan' } }, 'deletionPolicy: Orphan'],
    [{ ofKustomization: { suspend: true } }, 'the Kustomization is suspended'],
    [{ ofRelease: { suspend: true } }, 'the HelmRelease is suspended'],
  ])('stops at %j', async (specs, why) => {
    const { items, apps } = fluxChain(specs);
    const { objects, warnings } = await (await from(items)).preview(apps);
    expect(objects.filter(({ fate, kind }) => fate === 'deleted' && !/Kustomization|HelmRelease/.test(kind))).toEqual(
      [],
    );
    expect(objects.map(({ reason }) => reason)).toContainEqual(expect.stringContaining(why));
    expect(warnings).toEqual([]);
  });

  it("heeds a deletion policy without prune, and a HelmRelease's own propagation and history", async () => {
    const ofRelease = { uninstall: { deletionPropagation: 'orphan', keepHistory: true } };
    const { items, apps } = fluxChain({ ofKustomization: { prune: false, deletionPolicy: 'Delete' }, ofRelease });
    expect(await (await from(items)).fates(apps)).toMatchObject({
      'Deployment/web': 'deleted',
      'ReplicaSet/web-1': 'orphaned',
      'Secret/sh.helm.release.v1.web.v1': 'kept',
    });
  });

  it('loses what is spared if its Namespace goes', async () => {
    const namespace = object('Namespace/shop', byFlux('apps'));
    const claim = object(
      'PersistentVolumeClaim/data',
      byFlux('apps', { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' }),
    );
    const apps = kustomization('apps', [namespace, claim]);
    expect((await (await from([apps, namespace, claim])).preview(apps)).objects[1]).toMatchObject({
      fate: 'deleted',
      reason: 'is in Namespace/shop (no ownerReference), although Kustomization/apps spares it',
    });
  });

  it('takes nothing here for a set of another cluster, and warns of members that the snapshot lacks', async () => {
    const claim = object('PersistentVolumeClaim/data', byFlux('remote'));
    const remote = kustomization('remote', [claim], { kubeConfig: { secretRef: { name: 'other' } } });
    const partial = kustomization('partial', [object('PersistentVolumeClaim/undumped')]);
    const { preview } = await from([claim, remote, partial]);
    expect(await preview(remote)).toMatchObject({
      summary: '1 deleted',
      caveats: [expect.stringContaining('in another cluster')],
    });
    expect((await preview(partial)).warnings).toEqual([
      expect.stringMatching(/could not be read, and may be lost: undumped/),
    ]);
  });

  it("uninstalls the last revision's manifest, even a failed one's, and names the hooks that run", async () => {
    const [old, added] = [object('ConfigMap/old', byHelm), object('ConfigMap/added', byHelm)];
    const hook = object('Pod/backup', { annotations: { 'helm.sh/hook': 'pre-delete' } });
    const { preview, fates } = await from([
      old,
      added,
      record(1, 'deployed', [old]),
      record(2, 'failed', [added], [hook]),
    ]);
    const release = { apiVersion: 'helm.sh/v3', kind: 'Release', metadata: { namespace: 'shop', name: 'web' } };
    expect(await fates(release)).toMatchObject({ 'ConfigMap/old': 'kept', 'ConfigMap/added': 'deleted' });
    expect(await preview(release)).toMatchObject({
      command: 'helm uninstall --cascade=background --namespace=shop --kube-context="${CONTEXT:?}" web',
      caveats: [expect.stringContaining('Pod/backup')],
    });
  });

  it('says who puts a member back, and what an unknown finalizer hides', async () => {
    const { items, web, release } = fluxChain();
    const database = object('ConfigMap/db', { finalizers: ['example.com/drop'] });
    const { preview } = await from([...items, database]);
    expect((await preview(web)).warnings).toEqual([
      expect.stringMatching(/^Flux manages it through HelmRelease\/web\. It will be put back only at its next upgrade/),
    ]);
    expect((await preview(release)).warnings[1]).toMatch(/Kustomization\/apps\. It will be put back .* within 10m/);
    expect((await preview(release)).caveats).toEqual([]);
    expect((await preview(database)).caveats).toEqual([
      expect.stringMatching(/example.com\/drop on ConfigMap\/db .* hides whatever that operator deletes/),
    ]);
  });

  it('does not call the members of an Application safe because it holds itself', async () => {
    const tracked = (id) => ({ 'argocd.argoproj.io/tracking-id': `web:${id}` });
    const claim = object('PersistentVolumeClaim/data', { annotations: tracked('/PersistentVolumeClaim:shop/data') });
    const itself = { group: 'argoproj.io', version: 'v1alpha1', kind: 'Application', namespace: 'shop', name: 'web' };
    const application = object(
      'Application/web',
      {
        annotations: tracked('argoproj.io/Application:shop/web'),
        finalizers: ['resources-finalizer.argocd.argoproj.io'],
      },
      { status: { resources: [itself, { ...idOf(claim), version: 'v1' }] } },
    );
    expect(await (await from([application, claim])).preview(application)).toMatchObject({
      objects: [{ fate: 'terminating' }, { fate: 'deleted' }],
      caveats: [expect.stringContaining('a race')],
    });
  });

  it('follows an Application under deletion to the member that holds it', async () => {
    const deletionTimestamp = '2030-01-01T00:00:00Z';
    const annotations = { 'argocd.argoproj.io/tracking-id': 'web:/ConfigMap:shop/held' };
    const held = object('ConfigMap/held', { annotations, deletionTimestamp, finalizers: ['example.com/hold'] });
    const application = object(
      'Application/web',
      { namespace: 'argocd', deletionTimestamp, finalizers: ['resources-finalizer.argocd.argoproj.io'] },
      { spec: { destination: { name: 'renamed' } }, status: { resources: [{ ...idOf(held), version: 'v1' }] } },
    );
    const { family, target } = await (await from([application, held])).owners.tree(idOf(application));
    expect(holdsOf(family.graph, [target]).map(({ node, brief }) => [node.name, brief[0]])).toEqual([
      ['held', 'example.com/hold'],
    ]);
  });
});

describe('what the fates do not tell', () => {
  const argoFinalizers = ['resources-finalizer.argocd.argoproj.io'];
  const tracked = (title, annotations = {}) => {
    const [kind, name] = title.split('/');
    const id = `root:argoproj.io/${kind}:shop/${name}`;
    return { annotations: { 'argocd.argoproj.io/tracking-id': id, ...annotations } };
  };

  it.each([
    [
      {},
      [expect.stringMatching(/^Application\/web will probably stay Terminating.* AppProject\/team, which goes first/)],
    ],
    [{ 'argocd.argoproj.io/sync-wave': '-1' }, []],
  ])('an Application cannot be deleted after its project, annotated %j', async (annotations, warnings) => {
    const project = object('AppProject/team', tracked('AppProject/team', annotations));
    const web = object(
      'Application/web',
      { ...tracked('Application/web'), finalizers: argoFinalizers },
      { spec: { project: 'team' } },
    );
    const resources = [project, web].map((each) => ({ ...idOf(each), group: 'argoproj.io', version: 'v1alpha1' }));
    const root = object('Application/root', { finalizers: argoFinalizers }, { status: { resources } });
    const preview = await (await from([root, project, web])).preview(root);
    expect(preview).toMatchObject({ summary: '3 deleted', warnings });
  });

  it("a deletion that fails has Argo CD's reason", async () => {
    const conditions = [{ type: 'DeletionError', message: 'error getting app project "team"' }];
    const metadata = { deletionTimestamp: '2030-01-01T00:00:00Z', finalizers: argoFinalizers };
    const web = object('Application/web', metadata, { status: { conditions } });
    const { family, target } = await (await from([web])).owners.tree(idOf(web));
    expect(holdsOf(family.graph, [target]).map(({ reason }) => reason)).toEqual([
      'its deletion fails: error getting app project "team"',
    ]);
  });

  it('nothing comes back without its namespace, least of all by a release that was in it', async () => {
    const [namespace, member] = [object('Namespace/shop'), object('ConfigMap/a', byFlux('apps'))];
    const { preview } = await from([namespace, member, kustomization('apps', [member]), object('ConfigMap/b', byHelm)]);
    expect((await preview(namespace)).warnings).toEqual([
      expect.stringMatching(/^Kustomization\/apps stays, .* but only if the namespace is created again\.$/),
    ]);
  });

  it('claims of one name are told apart by their namespaces', async () => {
    const claims = ['a', 'b'].map((namespace) =>
      object('PersistentVolumeClaim/data', { ...byFlux('apps'), namespace, uid: namespace }),
    );
    const apps = kustomization('apps', claims);
    expect((await (await from([apps, ...claims])).preview(apps)).warnings).toEqual([
      expect.stringMatching(/will be lost: data in a .* and data in b /),
    ]);
  });

  it('a release is put back by the HelmRelease that is out of sight', async () => {
    const labels = { 'helm.toolkit.fluxcd.io/name': 'web', 'helm.toolkit.fluxcd.io/namespace': 'shop' };
    const member = object('ConfigMap/a', { ...byHelm, labels: { ...byHelm.labels, ...labels } });
    expect((await (await from([member])).preview(member)).warnings).toEqual([
      expect.stringMatching(/^Flux manages it through HelmRelease\/web\. If that set, which is not in the snapshot/),
    ]);
  });

  it('a test that never ran is no member, and the only record is all that Helm knows', async () => {
    const member = object('ConfigMap/a', byHelm);
    const stored = record(1, 'deployed', [member], [object('Pod/test', { annotations: { 'helm.sh/hook': 'test' } })]);
    const crossplanes = object('Release/other');
    const { owners, text, preview } = await from([member, stored, crossplanes]);
    expect(text(await owners.tree(await owners.idOf('release/web', 'shop')))).toMatch(
      /^Release\/web {2}deployed · Helm release · 1 member ·/,
    );
    expect(await owners.idOf('release/other', 'shop')).toEqual(idOf(crossplanes));
    expect((await preview(stored)).warnings).toEqual([expect.stringContaining('the only record of Release/web')]);
  });
});
