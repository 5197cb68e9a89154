import { describe, expect, it } from 'vitest';
import { treeJson } from '../../../server/src/cli/owners/tree-report';
import { idOf } from './lab';
import { byFlux, fluxChain, from, kustomization, object } from './set-snapshots';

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
