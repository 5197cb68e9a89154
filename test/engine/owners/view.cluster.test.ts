import { expect, it, onTestFinished } from 'vitest';
import { Owners } from '../../../server/src/engine/owners/owners';
import { describeWith, plane, programs, sandbox } from '../../support/cluster';
import { eventually } from '../../support/eventually';
import { startFaultProxy, status } from '../../support/fault-proxy';
import { checkout } from '../../support/gitops';
import { clusterOf, clusterRole, configMap, create, idOf, patchMetadata, referenceTo, remove } from './lab';

/** A view on the real cluster, and a record of what it asks of it. */
function open(box, user = 'viewer', timing = {}) {
  const cluster = clusterOf(box, user, timing);
  const asked = [];
  const recorded =
    (verb) =>
    (selection, ...rest) => {
      asked.push({ verb, kind: selection.resource.kind, metadataOnly: selection.metadataOnly, signal: rest.at(-1) });
      return cluster[verb](selection, ...rest);
    };
  let lines = [];
  const view = new Owners({ ...cluster, get: recorded('get'), list: recorded('list'), watch: recorded('watch') }).view(
    () => (lines = draw()),
  );
  const draw = (path = []) =>
    view.outline
      .children(path, 0)
      .flatMap(({ key, label, marks }) => [
        `${'  '.repeat(path.length)}${[label, ...marks.map(({ text }) => text).filter((text) => text !== '0 s')].join(', ')}`,
        ...draw([...path, key]),
      ]);
  onTestFinished(() => view.close());
  const show = async (subject, work?) => {
    await view.show(subject, work);
    return (lines = draw());
  };
  return { view, asked, show, lines: () => lines };
}

describeWith()('the owner view', () => {
  it('follows a workload as it is scaled, and says when it is gone', async () => {
    const box = await sandbox();
    await box.bash('kubectl create deployment web --image=nginx:1.25');
    const { show, lines } = open(box);
    await show({ objects: [{ apiVersion: 'apps/v1', kind: 'Deployment', namespace: box.namespace, name: 'web' }] });
    await box.bash('kubectl scale deployment web --replicas=2');
    const pod = expect.stringMatching(/^ {4}Pod\/web-\S+, Pending, controller, blocks owner$/);
    await eventually(() =>
      expect(lines()).toEqual([
        'Deployment/web, 0/2 ready',
        expect.stringMatching(/^ {2}ReplicaSet\/web-\w+, 0\/2 ready/),
        pod,
        pod,
      ]),
    );
    await box.bash('kubectl delete deployment web');
    await eventually(() => expect(lines()).toEqual(['Deployment/web, not in the cluster']));
  });

  it('reads metadata and no events, expands without a request, and stops watching when closed', async () => {
    const box = await sandbox();
    const owner = await create(box, configMap, { name: 'owner' });
    await create(box, { apiVersion: 'v1', kind: 'Secret' }, { name: 'child', ownerReferences: [referenceTo(owner)] });
    const { view, asked, show } = open(box);
    const progress = [];
    await show({ namespace: box.namespace }, { onProgress: (done, total) => progress.push(done / total) });
    expect(progress.at(-1)).toBe(1);
    const requests = asked.length;
    expect(view.outline.children([owner.metadata.uid], 0).map(({ label }) => label)).toEqual(['Secret/child']);
    expect(await show({ objects: [idOf(owner)] })).toEqual(
      expect.arrayContaining(['ConfigMap/owner', '  Secret/child']),
    );
    expect(asked).toHaveLength(requests);
    expect(asked.filter(({ metadataOnly, kind }) => !metadataOnly || kind === 'Event')).toEqual([]);
    view.close();
    expect(asked.filter(({ verb, signal }) => verb === 'watch' && !signal.aborted)).toEqual([]);
  });

  it('can be cancelled, and shown again', async () => {
    const box = await sandbox();
    const owner = await create(box, configMap, { name: 'owner' });
    const { view, asked, show } = open(box);
    const cancel = new AbortController();
    await view.show({ namespace: box.namespace }, { signal: cancel.signal, onProgress: () => cancel.abort() });
    expect(view.outline).toBeUndefined();
    expect(asked.length).toBeLessThan(20);
    expect(await show({ objects: [idOf(owner)] })).toContain('ConfigMap/owner');
  });

  it('finds a cluster-scoped owner from below, and its dependents from above', async () => {
    const box = await sandbox();
    const role = await create(box, clusterRole, { name: box.namespace });
    const child = await create(box, configMap, { name: 'child', ownerReferences: [referenceTo(role)] });
    const { view, show } = open(box);
    expect(await show({ objects: [idOf(child)] })).toEqual(
      expect.arrayContaining([`ClusterRole/${box.namespace}`, '  ConfigMap/child']),
    );
    await view.show({ clusterScope: true });
    expect(view.outline.pathTo(child.metadata.uid).slice(-2)).toEqual([role.metadata.uid, child.metadata.uid]);
  });

  it('explains a Terminating object until it goes, and lists the kinds that it may not read', async () => {
    const box = await sandbox();
    await box.bash(`kubectl create role reader --verb=get,list,watch --resource=configmaps
      kubectl create rolebinding reader --role=reader --user=nobody`);
    const held = await create(box, configMap, { name: 'held', finalizers: ['example.com/hold'] });
    await eventually(() => box.bash('kubectl get configmaps --as=nobody'));
    const { show, lines } = open(box, 'nobody');
    expect(await show({ objects: [idOf(held)] })).toEqual(
      expect.arrayContaining([expect.stringMatching(/^\d+ kinds could not be read/), '  Pod, forbidden']),
    );
    await remove(box, held);
    await eventually(() =>
      expect(lines().slice(0, 3)).toEqual([
        'ConfigMap/held, Terminating, finalizer example.com/hold',
        '  Why is this Terminating?',
        expect.stringContaining('finalizer example.com/hold (set by driver)'),
      ]),
    );
    await patchMetadata(box, held, { finalizers: null });
    await eventually(() => expect(lines()[0]).toBe('ConfigMap/held, not in the cluster'));
  });

  it('takes in a kind that is installed later, and a set as it changes', async () => {
    const box = await checkout(plane, programs);
    const { show, lines } = open(box, 'viewer', { schemas: 300 });
    await show({ namespace: box.namespace });
    await box.step(`crd $NS.example.com v1 Widget widgets | kubectl create -f -
      chart shop; configmap member >shop/templates/member.yaml; helm install web ./shop`);
    await eventually(() =>
      create(box, { apiVersion: `${box.namespace}.example.com/v1`, kind: 'Widget' }, { name: 'a' }),
    );
    await eventually(() =>
      expect(lines()).toEqual(
        expect.arrayContaining(['Widget/a', expect.stringMatching(/^Release\/web, deployed/), '  ConfigMap/member']),
      ),
    );
    await box.bash('helm uninstall web');
    await eventually(() => expect(lines().join()).not.toMatch(/Release|member/));
  });

  it('says that a namespace does not exist, or is Terminating and why', async () => {
    const box = await sandbox();
    const { show, lines } = open(box);
    expect(await show({ namespace: 'mistyped' })).toContain('Namespace/mistyped, does not exist');
    await create(box, configMap, { name: 'held', finalizers: ['example.com/hold'] });
    await show({ namespace: box.namespace });
    await box.driver.must('DELETE', `/api/v1/namespaces/${box.namespace}`);
    const top = [`Namespace/${box.namespace}, Terminating`, '  Why is this Terminating?'];
    await eventually(() => expect(lines().slice(0, 2)).toEqual(top));
    expect((await show({ clusterScope: true }))[0]).toContain('Terminating');
  });

  it('watches the kinds in use when there are too many to watch them all', async () => {
    const boxes = await Promise.all([1, 2, 3, 4, 5, 6].map(() => sandbox()));
    const lease = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease' };
    const leases = await Promise.all(boxes.map((box) => create(box, lease, { name: 'last' })));
    const { asked, show, lines } = open(boxes[0]);
    await show({ objects: leases.map(idOf) });
    expect(asked.filter(({ verb }) => verb === 'watch').length).toBeLessThan(asked.length * 0.75);
    await remove(boxes[5], leases[5]);
    await eventually(() => expect(lines()).toContain('Lease/last, not in the cluster'));
  });
});

describeWith()('on a bad network', () => {
  async function proxied() {
    const box = await sandbox();
    const proxy = await startFaultProxy(box.plane, { latency: 10 });
    onTestFinished(() => proxy.close());
    const owner = await create(box, configMap, { name: 'owner' });
    return { box, proxy, owner, through: { kubeconfig: (user) => proxy.kubeconfig(user, box.namespace) } };
  }

  it('a tree is read in bounded, paged, compressed lists of metadata, and outlives a failing kind', async () => {
    const { proxy, owner, through } = await proxied();
    proxy.inject(status(503, 'ServiceUnavailable'), { when: /\/leases/ });
    const { unsearched, family } = await new Owners(clusterOf(through)).tree(idOf(owner));
    expect(family.members.size).toBe(1);
    expect(unsearched).toContainEqual(expect.objectContaining({ kind: 'Lease', reason: 'unavailable' }));
    const lists = proxy.requests.filter(({ url }) => /\/namespaces\/[^/]+\/[^/]+$/.test(url));
    expect(lists.length).toBeGreaterThan(20);
    for (const { url, headers } of lists)
      expect([url, headers.accept, headers['accept-encoding']].join(' ')).toMatch(
        /limit=.*PartialObjectMetadataList.*gzip/,
      );
    expect(proxy.load.peak).toBeLessThan(lists.length / 2);
  });

  it('a view says that it is out of date, and catches up by itself', async () => {
    const { box, proxy, owner, through } = await proxied();
    const { view, show, lines } = open(through);
    await show({ objects: [idOf(owner)] });
    await proxy.whileDown(async () => {
      await create(box, configMap, { name: 'meanwhile', ownerReferences: [referenceTo(owner)] });
      await eventually(() => expect(view.outage?.reason).toBe('unreachable'));
    });
    await eventually(() => expect([view.outage, lines()[1]]).toEqual([undefined, '  ConfigMap/meanwhile']), {
      timeout: 90_000,
    });
  });
});
