import { expect, it } from 'vitest';
import { Owners } from '../../../server/src/engine/owners/owners';
import { describeWith, sandbox } from '../../support/cluster';
import { eventually } from '../../support/eventually';
import { deployment } from '../../support/manifests';
import { clusterOf, configMap, create, idOf, ownersOf, ownersOfSnapshot, referenceTo } from './lab';

const core = (kind) => ({ apiVersion: 'v1', kind });
const storage = { accessModes: ['ReadWriteOnce'], storageClassName: '' };
const targets = (...ids) => ids.map((id) => ({ id, cascade: 'background' }));
const kindsOf = (ids) => ids.map(({ kind }) => kind);

async function deploy(box, pod = '') {
  await box.bash('kubectl apply -f -', deployment({ replicas: 2, pod }));
  await eventually(async () => expect(await box.bash('kubectl get pods -o name')).toMatch(/^pod.*\npod/));
  return { apiVersion: 'apps/v1', kind: 'Deployment', namespace: box.namespace, name: 'web' };
}

async function createClaim(box, metadata = {}) {
  const spec = { ...storage, volumeName: box.namespace, resources: { requests: { storage: '2Gi' } } };
  return idOf(await create(box, core('PersistentVolumeClaim'), { name: 'data', ...metadata }, { spec }));
}

describeWith('kubectl')('the fallout of deleting', () => {
  it('a Deployment is its ReplicaSet and Pods, unless they are orphaned', async () => {
    const box = await sandbox();
    const web = await deploy(box);
    for (const owners of [ownersOf(box), await ownersOfSnapshot(box)]) {
      const [absent, fallout] = await owners.falloutOf(targets({ ...web, name: 'absent' }, web));
      expect(absent.dependents).toEqual([]);
      expect(kindsOf(fallout.dependents)).toEqual(['ReplicaSet', 'Pod', 'Pod']);
      expect(fallout).toMatchObject({ data: [], users: [], unsearched: [] });
    }
    expect(await ownersOf(box).falloutOf([{ id: web, cascade: 'orphan' }])).toMatchObject([{ dependents: [] }]);
  });

  it('a mounted claim or ConfigMap is felt by the workload, unless that goes too', async () => {
    const box = await sandbox();
    const volume = {
      ...storage,
      capacity: { storage: '2Gi' },
      hostPath: { path: '/none' },
      persistentVolumeReclaimPolicy: 'Retain',
    };
    await create(box, core('PersistentVolume'), { name: box.namespace }, { spec: volume });
    const [claim, settings] = [await createClaim(box), idOf(await create(box, configMap, { name: 'settings' }))];
    const web = await deploy(
      box,
      'volumes: [{name: a, persistentVolumeClaim: {claimName: data}}, {name: b, configMap: {name: settings}}]',
    );
    expect(await ownersOf(box).falloutOf(targets(claim, settings))).toMatchObject([
      { data: [{ type: 'claim', holder: claim, size: '2Gi', volume: 'retained' }], users: [web], dependents: [] },
      { data: [], users: [web] },
    ]);
    expect((await ownersOf(box).falloutOf(targets(claim, web)))[0].users).toEqual([]);
  });

  it("a claim's owner includes the claim", async () => {
    const box = await sandbox();
    const owner = await create(box, configMap, { name: 'owner' });
    const claim = await createClaim(box, { ownerReferences: [referenceTo(owner)] });
    expect(await ownersOf(box).falloutOf(targets(idOf(owner)))).toMatchObject([
      { dependents: [claim], data: [{ type: 'claim', holder: claim }] },
    ]);
  });

  it('a Namespace is what was put in it', async () => {
    const box = await sandbox();
    const namespace = { ...core('Namespace'), name: box.namespace };
    await eventually(() => box.bash('kubectl get serviceaccount/default configmap/kube-root-ca.crt'));
    expect(await ownersOf(box).falloutOf(targets(namespace))).toMatchObject([{ dependents: [], data: [] }]);
    const settings = idOf(await create(box, configMap, { name: 'settings' }));
    expect(await ownersOf(box).falloutOf(targets(namespace))).toMatchObject([
      { dependents: [settings], data: [{ type: 'contents', count: 1 }] },
    ]);
  });

  it('a CRD is its instances', async () => {
    const box = await sandbox();
    const group = `${box.namespace}.example.com`;
    const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }];
    const spec = { group, scope: 'Namespaced', names: { kind: 'Widget', plural: 'widgets' }, versions };
    const type = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };
    const crd = idOf(await create(box, type, { name: `widgets.${group}` }, { spec }));
    const widget = idOf(
      await eventually(() => create(box, { apiVersion: `${group}/v1`, kind: 'Widget' }, { name: 'a' })),
    );
    await eventually(async () => {
      expect(await ownersOf(box).falloutOf(targets(crd))).toMatchObject([
        { dependents: [widget], data: [{ type: 'instances', count: 1 }] },
      ]);
    });
  });

  it('says what could not be read', async () => {
    const box = await sandbox();
    const settings = idOf(await create(box, configMap, { name: 'settings' }));
    await box.bash(`kubectl create role reader --verb=get,list --resource=configmaps
      kubectl create rolebinding reader --role=reader --user=nobody`);
    await eventually(() => box.bash('kubectl get configmaps --as=nobody'));
    const [partial, forbidden] = await ownersOf(box, 'nobody').falloutOf(
      targets(settings, { ...settings, kind: 'Secret' }),
    );
    expect(kindsOf(partial.unsearched)).toContain('Pod');
    expect(forbidden.failure).toContain('may not get Secret settings');

    const cluster = clusterOf(box);
    cluster.close();
    expect(await new Owners(cluster).falloutOf(targets(settings))).toMatchObject([{ failure: expect.any(String) }]);
  });
});
