import { expect, it, onTestFinished } from 'vitest';
import { Owners } from '../../../server/src/engine/owners/owners';
import { describeWith, sandbox } from '../../support/cluster';
import { eventually } from '../../support/eventually';
import { clusterOf, clusterRole, configMap, create, idOf, patchMetadata, referenceTo, remove } from './lab';

/** A view on the real cluster, and a record of what it asks of it. */
function open(box, user = 'viewer') {
  const cluster = clusterOf(box, user);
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
});
