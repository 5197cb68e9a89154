import { expect, it } from 'vitest';
import { holdsOf } from '../../../server/src/core/owners/terminating';
import { cli } from '../../support/cli';
import { describeWith, plane, programs } from '../../support/cluster';
import { eventually } from '../../support/eventually';
import { checkout } from '../../support/gitops';
import { collectorCaughtUp, configMap, create, idOf, ownersOf, referenceTo, remove } from './lab';

async function mayRead(box, resources) {
  await box.bash(`kubectl create role reader --verb=get,list --resource=${resources}
    kubectl create rolebinding reader --role=reader --user=nobody`);
  await eventually(() => box.bash(`kubectl get ${resources} --as=nobody`));
  return ownersOf(box, 'nobody');
}

describeWith('helm')('sets, with and without the right to read Secrets', () => {
  it.concurrent('a release is previewed from its record, or else from its marks', async () => {
    const box = await checkout(plane, programs);
    await box.step(`chart shop; claim data >shop/templates/claim.yaml
      configmap kept | annotated 'helm.sh/resource-policy: keep' >shop/templates/kept.yaml
      helm install web ./shop`);
    const ask = (user, ...words) => cli(box, [...words, `--kubeconfig=${box.kubeconfig(user)}`]);
    const [viewer, reader, absent] = await Promise.all([
      ask('viewer', 'delete-preview', 'release', 'web', '--format=json'),
      ask('reader', 'delete-preview', 'release/web'),
      ask('viewer', 'delete-preview', 'release/wbe'),
    ]);
    expect(viewer.json().objects.map(({ name, fate }) => `${name} ${fate}`)).toEqual([
      'web deleted',
      'data deleted',
      'sh.helm.release.v1.web.v1 deleted',
      'kept kept',
    ]);
    expect(viewer.json().caveats).toEqual([]);
    expect(reader.stdout).toMatch(/1 volume claim will be lost[^]*goes by the objects' marks[^]*ConfigMap\/kept +kept/);
    expect([viewer.status, reader.status, absent.status]).toEqual([0, 2, 2]);
    expect(absent.stderr).toContain('No Release wbe was found');
  });

  it.concurrent('a resource policy counts only at the top of a document of the chart', async () => {
    const box = await checkout(plane, programs);
    await box.step(`chart shop; claim by-hand >shop/templates/by-hand.yaml
      claim listed | annotated 'helm.sh/resource-policy: keep' | kubectl create --dry-run=client -o json -f - >item.json
      echo "{apiVersion: v1, kind: List, items: [$(cat item.json)]}" >shop/templates/list.yaml
      helm install web ./shop
      kubectl annotate pvc by-hand helm.sh/resource-policy=keep`);
    const ask = (user) => cli(box, ['delete-preview', 'release/web', `--kubeconfig=${box.kubeconfig(user)}`]);
    expect((await ask('viewer')).stdout).toContain('2 volume claims will be lost');
    expect((await ask('reader')).stdout).toContain(
      'PersistentVolumeClaim/by-hand may be deleted all the same: kubectl-annotate has set its resource policy',
    );
    expect((await ask('nobody')).stderr).toMatch(/No Release web was found.* not searched.*Secret.*forbidden/);
    await box.bash('helm uninstall web; kubectl wait --for=delete pvc/by-hand pvc/listed');
  });

  it.concurrent('the command for a release in ConfigMaps uninstalls it', async () => {
    const box = await checkout(plane, programs);
    await box.step(`chart shop; configmap a >shop/templates/a.yaml; HELM_DRIVER=configmap helm install web ./shop`);
    const { command } = (await cli(box, ['delete-preview', 'release/web', '--format=json'])).json();
    expect(await box.bash(command)).toContain('release "web" uninstalled');
  });

  it.concurrent("an ApplySet's parent is above its members, and takes none along", async () => {
    const box = await checkout(plane, programs);
    await box.step('configmap member | applyset web -f -');
    const { stdout } = await cli(box, ['tree']);
    expect(stdout).toMatch(/^Secret\/web {2}ApplySet · 1 member.*\n└┄ ConfigMap\/member/);
    const parent = { apiVersion: 'v1', kind: 'Secret', namespace: box.namespace, name: 'web' };
    expect((await ownersOf(box).previewDeletion(parent)).policies[0].summary).toBe('1 deleted, 1 kept');

    const { family } = await ownersOf(box, 'reader').tree({ ...parent, kind: 'ConfigMap', name: 'member' });
    expect(family.roots).toMatchObject([{ kind: 'ApplySet', holdings: { absence: { text: 'not readable' } } }]);
  });
});

describeWith()('for a user who cannot list a kind', () => {
  it.concurrent('what holds a Terminating object may be of that kind', async () => {
    const box = await checkout(plane, programs);
    const owner = await create(box, configMap, { name: 'owner' });
    const ownerReferences = [referenceTo(owner, { blockOwnerDeletion: true })];
    await create(box, { apiVersion: 'v1', kind: 'Secret' }, { name: 'held', ownerReferences, finalizers: ['a.b/c'] });
    const owners = await mayRead(box, 'configmaps');
    await collectorCaughtUp(box, [{ apiVersion: 'v1', kind: 'Secret' }]);
    await remove(box, owner, 'Foreground');
    const { family, target } = await owners.tree(idOf(owner));
    expect(holdsOf(family.graph, [target]).map(({ reason }) => reason)).toEqual([
      expect.stringMatching(/may be of a kind that could not be listed: .*Secret/),
    ]);
  });

  it.concurrent("a StatefulSet's preview still says what becomes of its claims", async () => {
    const box = await checkout(plane, programs);
    const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    const [going, staying] = await Promise.all(
      ['Delete', 'Retain'].map((whenDeleted) => {
        const labels = { app: whenDeleted.toLowerCase() };
        const spec = {
          selector: { matchLabels: labels },
          template: { metadata: { labels }, spec: { containers: [{ name: 'db', image: 'db:1' }] } },
          volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
          persistentVolumeClaimRetentionPolicy: { whenDeleted },
        };
        return create(box, { apiVersion: 'apps/v1', kind: 'StatefulSet' }, { name: labels.app }, { spec });
      }),
    );
    const warnings = async (owners, object) =>
      (await owners.previewDeletion(idOf(object))).policies.map((policy) => policy.warnings.join(' '));
    const lost = expect.stringMatching(/will be lost.*data-delete-0/);
    const orphaned = expect.stringContaining('stay, orphaned: data-delete-0');
    const retained = expect.stringContaining('stay (whenDeleted: Retain): data-retain-0');
    for (const owners of [await mayRead(box, 'statefulsets'), ownersOf(box)])
      await eventually(async () => {
        expect(await warnings(owners, going)).toEqual([lost, lost, orphaned]);
        expect(await warnings(owners, staying)).toEqual([retained, retained, retained]);
      });
  });
});
