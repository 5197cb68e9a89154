import { expect, it } from 'vitest';
import { holdsOf } from '../../../server/src/core/owners/terminating';
import { describeWith, sandbox } from '../../support/cluster';
import { eventually } from '../../support/eventually';
import {
  clusterRole,
  collectorCaughtUp,
  configMap,
  create,
  idOf,
  ownersOf,
  patchMetadata,
  realFate,
  referenceTo,
  remove,
  urlOf,
} from './lab';

const core = (kind) => ({ apiVersion: 'v1', kind });
const hold = { finalizers: ['example.com/hold'] };
const containers = [{ name: 'app', image: 'nginx:1.25' }];
const storage = { accessModes: ['ReadWriteOnce'], storageClassName: '' };

async function preview(box, object, cascade = 'background') {
  const [policy] = (await ownersOf(box).previewDeletion(idOf(object), { cascade })).policies;
  return { ...policy, byName: Object.fromEntries(policy.objects.map((each) => [each.name, each])) };
}

/** Really runs the preview's command, and waits for each object to meet its fate. */
async function confirm(box, { command, objects }) {
  await box.bash(`${command} --wait=false --kubeconfig="$KUBECONFIG"`);
  await eventually(
    async () => {
      await collectorCaughtUp(box, [clusterRole]);
      for (const object of objects)
        expect(await realFate(box, object, object.fate === 'orphaned'), object.name).toBe(object.fate);
    },
    { timeout: 90_000, interval: 300 },
  );
}

async function whyTerminating(box, object) {
  const { family, target } = await ownersOf(box).tree(idOf(object));
  return holdsOf(family.graph, [target]).map(({ node, reason }) => `${node.name}: ${reason}`);
}

async function createPod(box, metadata, spec = {}) {
  return eventually(() => create(box, core('Pod'), metadata, { spec: { containers, ...spec } }));
}

const namespaceOf = (box) => ({ ...core('Namespace'), metadata: { name: box.namespace } });

describeWith()('what goes without an ownerReference', () => {
  it.concurrent("a Namespace's contents, even under orphan", async () => {
    const box = await sandbox();
    await create(box, configMap, { name: 'plain' });
    await create(box, configMap, { name: 'held', ...hold });
    const result = await preview(box, namespaceOf(box), 'orphan');
    expect(result.byName.plain).toMatchObject({
      fate: 'deleted',
      unreferenced: true,
      reason: `is in Namespace/${box.namespace} (no ownerReference)`,
    });
    expect(result.byName[box.namespace]).toMatchObject({ fate: 'terminating', reason: 'waits for ConfigMap/held' });
    await confirm(box, result);

    await eventually(
      async () => {
        const why = (await whyTerminating(box, namespaceOf(box))).join('\n');
        expect(why).toContain(
          'NamespaceFinalizersRemaining: Some content in the namespace has finalizers remaining: example.com/hold',
        );
        expect(why).toContain('held: finalizer example.com/hold (set by driver) has not been cleared');
        expect(why).not.toMatch(/--force|remove|strip/i);
      },
      { interval: 500 },
    );
  });

  it.concurrent('but not while a Pod in it is held', async () => {
    const box = await sandbox();
    await create(box, configMap, { name: 'plain' });
    await createPod(box, { name: 'held', ...hold });
    const result = await preview(box, namespaceOf(box));
    expect(result.byName.plain).toMatchObject({
      fate: 'kept',
      goesInTheEnd: true,
      reason: expect.stringContaining('only for now'),
    });
    await confirm(box, result);
    await eventually(async () =>
      expect((await box.driver.must('GET', urlOf(namespaceOf(box)))).status.conditions).toBeDefined(),
    );
    expect(await realFate(box, result.byName.plain, false)).toBe('kept');
  });

  it.concurrent("a CRD's instances, and their dependents", async () => {
    const box = await sandbox();
    const group = `${box.namespace}.example.com`;
    const schema = { openAPIV3Schema: { type: 'object' } };
    const definition = await create(
      box,
      { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' },
      { name: `widgets.${group}` },
      {
        spec: {
          group,
          scope: 'Namespaced',
          names: { kind: 'Widget', plural: 'widgets' },
          versions: [{ name: 'v1', served: true, storage: true, schema }],
        },
      },
    );
    const widget = await eventually(() => create(box, { apiVersion: `${group}/v1`, kind: 'Widget' }, { name: 'gear' }));
    await create(box, configMap, { name: 'cog', ownerReferences: [referenceTo(widget)] });
    const result = await eventually(async () => {
      const result = await preview(box, definition, 'orphan');
      expect(result.byName.gear).toMatchObject({ fate: 'deleted', unreferenced: true });
      return result;
    });
    expect(result.byName.cog).toMatchObject({ fate: 'deleted', unreferenced: false, reason: 'owned by Widget/gear' });

    // The collector learns of a new kind only every 30 s, and would miss this deletion until then.
    const orphan = await create(
      box,
      { apiVersion: widget.apiVersion, kind: 'Widget' },
      { name: 'canary', ownerReferences: [{ ...configMap, name: 'none', uid: 'none' }] },
    );
    await eventually(async () => expect((await box.driver.send('GET', urlOf(orphan))).status).toBe(404), {
      timeout: 90_000,
      interval: 300,
    });
    await confirm(box, result);
  });

  it.concurrent("a ServiceAccount's token", async () => {
    const box = await sandbox();
    const account = await create(box, core('ServiceAccount'), { name: 'robot' });
    const annotations = { 'kubernetes.io/service-account.name': 'robot' };
    await create(box, core('Secret'), { name: 'token', annotations }, { type: 'kubernetes.io/service-account-token' });
    await create(box, core('Secret'), { name: 'other' });
    await box.bash(`kubectl wait secret/token --for=jsonpath='{.data.token}'`);
    const result = await preview(box, account, 'orphan');
    expect(result.objects.map(({ name, fate }) => `${name} ${fate}`)).toEqual(['robot deleted', 'token deleted']);
    await confirm(box, result);
  });
});

describeWith()('warnings', () => {
  it.concurrent('name the claims that will be lost, and the Pod that holds one', async () => {
    const box = await sandbox();
    const owner = await create(box, configMap, { name: 'db' });
    const volume = {
      ...storage,
      capacity: { storage: '1Gi' },
      hostPath: { path: '/data' },
      persistentVolumeReclaimPolicy: 'Delete',
    };
    await create(box, core('PersistentVolume'), { name: box.namespace }, { spec: volume });
    const spec = { ...storage, volumeName: box.namespace, resources: { requests: { storage: '1Gi' } } };
    const claim = await create(
      box,
      core('PersistentVolumeClaim'),
      { name: 'data', ownerReferences: [referenceTo(owner)] },
      { spec },
    );
    expect((await preview(box, owner)).byName.data.fate).toBe('deleted');
    expect((await preview(box, owner, 'orphan')).warnings).toEqual([]);

    await createPod(
      box,
      { name: 'user' },
      { nodeName: 'worker', volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
    );
    const result = await preview(box, owner);
    expect(result.warnings).toEqual(['1 volume claim will be lost: data (its data is deleted too).']);
    expect(result.byName.data).toMatchObject({ fate: 'terminating', reason: 'in use by Pod/user' });
    await confirm(box, result);
    expect(await whyTerminating(box, claim)).toEqual([
      'user: still uses PersistentVolumeClaim/data, and is not being deleted',
    ]);
  });

  it.concurrent('say that a controller will recreate the target', async () => {
    const box = await sandbox();
    await box.bash('kubectl create deployment web --image=nginx:1.25');
    const pods = async () => (await box.driver.must('GET', `/api/v1/namespaces/${box.namespace}/pods`)).items;
    await eventually(async () => expect(await pods()).toHaveLength(1));
    const [pod] = await pods();
    const result = await preview(box, { ...core('Pod'), ...pod });
    expect(result.warnings).toEqual([
      expect.stringMatching(/^ReplicaSet\/web-\w+ controls it and will recreate it\. .* Deployment\/web\.$/),
    ]);
    await confirm(box, result);
    await eventually(async () => expect(await pods()).toHaveLength(1));
  });
});

describeWith()('a deletion under way', () => {
  it('is followed down to the finalizer that holds it, and ends when that is cleared', async () => {
    const box = await sandbox();
    const blocking = (owner) => [referenceTo(owner, { blockOwnerDeletion: true })];
    const top = await create(box, configMap, { name: 'top' });
    const middle = await create(box, configMap, { name: 'middle', ownerReferences: blocking(top) });
    const leaf = await create(box, configMap, { name: 'leaf', ownerReferences: blocking(middle), ...hold });
    await collectorCaughtUp(box);
    await remove(box, top, 'Foreground');
    await eventually(async () =>
      expect(await whyTerminating(box, top)).toEqual([
        expect.stringMatching(/^leaf: finalizer example.com\/hold \(set by driver\)/),
      ]),
    );

    const again = await preview(box, top, 'background');
    expect(again.objects.map(({ fate }) => fate)).toEqual(['deleted', 'terminating', 'terminating']);
    await confirm(box, again);
    await patchMetadata(box, leaf, { finalizers: null });
    await confirm(box, { command: 'true', objects: again.objects.map((object) => ({ ...object, fate: 'deleted' })) });
  });
});

describeWith()('with few rights', () => {
  it('lists the kinds that it could not search, and still previews', async () => {
    const box = await sandbox();
    await box.bash(`kubectl create role reader --verb=get,list --resource=configmaps
      kubectl create rolebinding reader --role=reader --user=nobody`);
    const owner = await create(box, configMap, { name: 'owner' });
    await create(box, configMap, { name: 'seen', ownerReferences: [referenceTo(owner)] });
    await create(box, core('Secret'), { name: 'unseen', ownerReferences: [referenceTo(owner)] });
    const { policies, unsearched } = await eventually(() => ownersOf(box, 'nobody').previewDeletion(idOf(owner)));
    expect(policies.map(({ summary }) => summary)).toEqual(['2 deleted', '2 deleted', '1 deleted, 1 orphaned']);
    expect(unsearched).toContainEqual(expect.objectContaining({ kind: 'Secret', reason: 'forbidden' }));
    expect(unsearched.map(({ kind }) => kind)).not.toContain('Event');
  });
});
