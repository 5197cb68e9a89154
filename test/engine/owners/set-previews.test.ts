import { describe, expect, it } from 'vitest';
import { holdsOf } from '../../../server/src/core/owners/terminating';
import { idOf } from './lab';
import { byFlux, byHelm, fluxChain, from, kustomization, object, record } from './set-snapshots';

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
