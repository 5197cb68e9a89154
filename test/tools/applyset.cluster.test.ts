import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { openSnapshot } from '../../server/src/cluster/snapshot';
import { findingsOnObject } from '../../server/src/core/findings/registry';
import { idOf } from '../../server/src/core/object';
import { identityOf } from '../../server/src/core/sets/identity';
import { markedSetOf } from '../../server/src/core/tools/registry';
import { readApplySet } from '../../server/src/tools/kubectl/inventory';
import { bench, essence } from '../differential/tools-bench';
import { describeWith, sandbox } from '../support/cluster';
import { eventually } from '../support/eventually';

const partOf = 'applyset.kubernetes.io/part-of';

/** Only a cluster-scoped parent lets a set span namespaces: any other needs -n, which the objects must then match. */
async function createCustomParent({ namespace, driver, bash, viewer }) {
  const group = `${namespace}.example.com`;
  const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }];
  await driver.must('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
    metadata: { name: `bundles.${group}`, labels: { 'applyset.kubernetes.io/is-parent-type': 'true' } },
    spec: { group, scope: 'Cluster', names: { kind: 'Bundle', plural: 'bundles' }, versions },
  });
  const id = `applyset-${createHash('sha256').update(`web..Bundle.${group}`).digest('base64url')}-v1`;
  const annotations = {
    'applyset.kubernetes.io/tooling': 'kubectl/v1',
    'applyset.kubernetes.io/contains-group-kinds': '',
  };
  const metadata = { name: 'web', labels: { 'applyset.kubernetes.io/id': id }, annotations };
  await eventually(() =>
    driver.must('POST', `/apis/${group}/v1/bundles`, { apiVersion: `${group}/v1`, kind: 'Bundle', metadata }),
  );
  await eventually(() => bash(`kubectl get bundles.${group}/web`));
  viewer.forget();
  return `--applyset=bundles.${group}/web`;
}

/** A sandbox with a set named web, whose first member is the ConfigMap `anchor`. */
async function lab(flags = '', parent = 'web') {
  const box = await bench();
  const object = (kind, name, rest = {}, namespace = box.namespace) => ({
    apiVersion: 'v1',
    kind,
    metadata: { name, namespace },
    ...rest,
  });
  const anchor = object('ConfigMap', 'anchor');
  const named = (name) => `-n ${box.namespace} --applyset=${name}`;
  const ownSet = parent === 'custom' ? await createCustomParent(box) : named(parent);
  const apply = (objects, other = undefined) =>
    box.bash(
      `KUBECTL_APPLYSET=true kubectl apply --prune ${other ? named(other) : ownSet} ${flags} -f -`,
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }),
    );

  /** What we expect to become of the members that are not among `objects`, by kind and name. */
  async function foreseePrune(objects, cluster = box.viewer) {
    const inventory = await readApplySet(cluster, markedSetOf(await box.get(anchor)), objects.map(idOf));
    const kept = new Set(objects.map((each) => identityOf(idOf(each))));
    const prunings = {};
    for (const { apiVersion, kind, ...metadata } of inventory.members.filter((id) => !kept.has(identityOf(id)))) {
      const live = await box.get({ apiVersion, kind, metadata });
      prunings[`${kind.toLowerCase()}/${metadata.name}`] = inventory.pruningOf(live, { context: box.viewer.name });
    }
    const having = (action) => Object.keys(prunings).filter((name) => prunings[name].action === action);
    return { inventory, prunings, deleted: having('delete').sort(), left: having('leave').sort() };
  }

  /** The same, checked against what kubectl then prunes. */
  async function prune(objects, cluster = box.viewer) {
    const foreseen = await foreseePrune(objects, cluster);
    const pruned = [...(await apply(objects)).matchAll(/^(\w+)[\w.]*(\/\S+) pruned$/gm)];
    expect(foreseen.deleted).toEqual(pruned.map(([, kind, name]) => kind + name).sort());
    return foreseen;
  }
  return { ...box, object, anchor, apply, foreseePrune, prune };
}

const clusterRole = (name) => ({ apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name } });
const service = { spec: { selector: { app: 'web' }, ports: [{ port: 80 }] } };

describeWith('kubectl')('an ApplySet', () => {
  describe.for([
    ['kubectl-client-side', ''],
    ['kubectl-server-side', '--server-side'],
    ['kubectl-server-side', '--server-side --field-manager=ci'],
  ])('under %s %s', ([applier, flags]) => {
    it('loses whole kinds, other namespaces and cluster-scoped members, but not what inherits its label', async () => {
      const { object, anchor, apply, prune, namespace, get } = await lab(flags, 'custom');
      const elsewhere = object('ConfigMap', 'far', {}, (await sandbox()).namespace);
      await apply([anchor, elsewhere, object('Service', 'web', service), clusterRole(namespace)]);
      await eventually(async () => {
        const endpoints = await get(object('Endpoints', 'web'));
        expect(endpoints.metadata.labels).toHaveProperty([partOf]);
        expect(markedSetOf(endpoints)).toBeUndefined();
      });
      expect(await prune([anchor])).toMatchObject({
        inventory: { id: { tool: 'kubectl', name: 'web' }, gaps: [] },
        deleted: [`clusterrole/${namespace}`, 'configmap/far', 'service/web'],
        left: [],
      });
    });

    it('keeps its label on a member, which is no finding', async () => {
      const box = await lab(flags);
      await box.apply([box.anchor]);
      const manifest = { ...box.anchor, data: { a: 'b' } };
      const { live, plan, local, server } = await box.foresee(manifest, { applier: 'auto' });
      expect(plan.applier).toBe(applier);
      const shape = await box.admin.shape((await box.addressOf(manifest)).resource);
      expect(findingsOnObject({ manifest, live, shape, plan, outcome: local, invocation: {}, history: [] })).toEqual(
        [],
      );
      await box.apply([manifest]);
      const real = essence(await box.get(manifest));
      expect([essence(local.result), essence(server.result)]).toEqual([real, real]);
    });

    it('spares a member that another set has taken over', async () => {
      const { object, anchor, apply, prune, get } = await lab(flags);
      const moved = object('ConfigMap', 'moved');
      await apply([anchor, moved, object('ConfigMap', 'dropped')]);
      await apply([moved], 'other');
      const { deleted, inventory } = await prune([anchor]);
      expect(deleted).toEqual(['configmap/dropped']);
      expect(inventory.pruningOf(await get(moved), {}).action).toBe('leave');
    });
  });

  it('spares a member once the command to keep it has run', async () => {
    const { object, anchor, apply, foreseePrune, bash } = await lab();
    await apply([anchor, object('ConfigMap', 'kept')]);
    await bash((await foreseePrune([anchor])).prunings['configmap/kept'].keep.fix.command);
    expect(await apply([anchor])).not.toContain('pruned');
  });

  it('can have a ConfigMap as its parent', async () => {
    const { object, anchor, apply, prune, namespace } = await lab('', 'configmaps/parent');
    await apply([anchor, object('ServiceAccount', 'old')]);
    expect(await prune([anchor])).toMatchObject({
      inventory: { id: { namespace, name: 'parent' } },
      deleted: ['serviceaccount/old'],
    });
  });

  it('can have a parent that records resources in place of kinds', async () => {
    const { object, anchor, apply, prune, bash } = await lab();
    await apply([anchor, object('ServiceAccount', 'old')]);
    await bash(`kubectl annotate secret web applyset.kubernetes.io/contains-group-kinds- \\
      applyset.kubernetes.io/contains-group-resources=configmaps,serviceaccounts`);
    expect((await prune([anchor])).deleted).toEqual(['serviceaccount/old']);
  });

  it('prunes nothing without its parent, and afterwards only the kinds that the new one lists', async () => {
    const { object, anchor, apply, prune, bash, get } = await lab();
    const account = object('ServiceAccount', 'old');
    await apply([anchor, object('ConfigMap', 'old'), account, object('Service', 'web', service)]);
    await bash('kubectl delete secret web');
    const left = ['configmap/old', 'service/web', 'serviceaccount/old'];
    expect(await prune([anchor])).toMatchObject({ deleted: [], left });

    const { deleted, inventory } = await prune([anchor]);
    expect(deleted).toEqual(['configmap/old']);
    expect(inventory.pruningOf(await get(account), {}).reason).toContain('does not list its kind');
  });

  it('prunes what inherits its label once it holds that kind', async () => {
    const { object, anchor, apply, prune, bash } = await lab();
    const objects = [anchor, object('Service', 'web', service), object('Endpoints', 'manual')];
    await apply(objects);
    await eventually(() => bash('kubectl get endpoints web'));
    expect((await prune(objects)).deleted).toEqual(['endpoints/web']);
  });

  it.for([
    ['tooling=kro/v1', 'is kept by kro'],
    ['contains-group-kinds=ConfigMap,Gone.example.com', 'lists Gone.example.com'],
  ])('is refused whole if its parent says %s', async ([annotation, reason]) => {
    const { object, anchor, apply, foreseePrune, bash } = await lab();
    await apply([anchor, object('ConfigMap', 'old')]);
    await bash(`kubectl annotate secret web --overwrite applyset.kubernetes.io/${annotation}`);
    expect((await foreseePrune([anchor])).prunings).toEqual({
      'configmap/old': { action: 'leave', reason: expect.stringContaining(reason) },
    });
    await expect(apply([anchor])).rejects.toThrow(/ApplySet/);
  });

  it('goes by the label for a reader who may not list Secrets, and says what that misses', async () => {
    const { object, anchor, apply, prune, bash, clusterAs } = await lab();
    await apply([anchor, object('Service', 'web', service)]);
    await bash(`kubectl create role reader --verb=get,list --resource=configmaps,services,endpoints
      kubectl create rolebinding reader --role=reader --user=nobody`);
    await eventually(() => bash('kubectl get endpoints web --as=nobody'));
    const { inventory, prunings } = await prune([anchor], clusterAs('nobody'));
    expect(prunings).toMatchObject({ 'service/web': { caveat: expect.stringContaining('could not be read') } });
    expect(inventory.gaps).toEqual([
      expect.stringContaining('could not be listed'),
      expect.stringContaining('other namespaces'),
    ]);
  });

  it.for([
    ['configmaps,serviceaccounts,secrets', ['configmap/old', 'serviceaccount/old'], []],
    ['configmaps,secrets', ['configmap/old'], ["the snapshot lacks the set's ServiceAccount"]],
    ['configmaps', ['configmap/old'], [expect.stringContaining("the snapshot lacks the set's parent")]],
  ])('is read from a snapshot of %s', async ([kinds, deleted, gaps]) => {
    const { object, anchor, apply, foreseePrune, bash, write } = await lab();
    await apply([anchor, object('ConfigMap', 'old'), object('ServiceAccount', 'old')]);
    const snapshot = await openSnapshot(
      write('dump.yaml', await bash(`kubectl get ${kinds} -o yaml --show-managed-fields`)),
    );
    expect(await foreseePrune([anchor], snapshot)).toMatchObject({ deleted, inventory: { gaps } });
  });

  it('is all gap when the cluster cannot be asked', async () => {
    const { anchor, apply, foreseePrune, viewer } = await lab();
    await apply([anchor]);
    viewer.close();
    expect((await foreseePrune([anchor])).inventory).toMatchObject({ members: [], gaps: [expect.any(String)] });
  });
});
