import { describe, expect, it } from 'vitest';
import { compare } from '../../../server/src/core/owners/comparison';
import { previewDeletion } from '../../../server/src/core/owners/preview';
import { chain, graphOf, many } from './graphs';

function preview(plans, cascade, target = Object.keys(plans)[0]) {
  const graph = graphOf(plans);
  return previewDeletion(graph, graph.get(target), cascade, { context: 'my lab' });
}
const told = (plans, cascade) =>
  preview(plans, cascade).objects.map(({ name, fate, reason }) => `${name} ${fate}: ${reason}`);
const hold = { finalizers: ['example.com/hold'] };

describe('the deletion preview', () => {
  it('deletes owners first in the background and last in the foreground', () => {
    const steps = (cascade) => preview(chain(3), cascade).objects.map(({ step }) => step);
    expect(steps('background')).toEqual([1, 2, 3]);
    expect(steps('foreground')).toEqual([3, 2, 1]);
  });

  it('tells orphans from what survives through another owner', () => {
    const plans = {
      a: {},
      b: {},
      only: { owners: ['a'] },
      shared: { owners: ['a', 'b'] },
      below: { owners: ['only'] },
    };
    expect(told(plans, 'orphan')).toEqual([
      'a deleted: the target',
      'only orphaned: loses its reference to ConfigMap/a',
      'shared kept: survives through ConfigMap/b',
      'below kept: stays with ConfigMap/only',
    ]);
  });

  it('does not call safe what a finalizer only delays, least of all a claim', () => {
    const plans = { a: hold, data: { kind: 'PersistentVolumeClaim', owners: ['a'] } };
    expect(told(plans, 'background')[1]).toBe(
      'data kept: only for now: it goes with ConfigMap/a once the finalizers are cleared',
    );
    expect(preview(plans, 'background').warnings).toEqual([
      '1 volume claim will be lost: data (its data too, unless the reclaim policy is Retain).',
    ]);
  });

  it('does not take a finalizer that Kubernetes clears for a hold', () => {
    const plans = { job: {}, pod: { kind: 'Pod', owners: ['job!'], finalizers: ['batch.kubernetes.io/job-tracking'] } };
    expect(preview(plans, 'foreground').summary).toBe('2 deleted');
  });

  it('admits a race, and only where there is one', () => {
    const otherwise = (owner) => preview({ a: hold, b: { owners: [owner] } }, 'foreground').objects[1].otherwise;
    expect(otherwise('a')).toEqual(['kept']);
    expect(otherwise('a!')).toEqual([]);
  });

  it('says what the return of the command is worth', () => {
    const plans = { a: {}, b: { owners: ['a!'] }, c: { owners: ['a'] } };
    expect(preview(plans, 'background').guarantee).toBe(
      'Returns once the target is gone. 2 objects may still be there.',
    );
    expect(preview(plans, 'foreground').guarantee).toBe(
      'Returns once the target and 1 other object are gone. 1 object may still be there: it waits only for blockOwnerDeletion references.',
    );
    expect(preview({ a: hold }, 'background').guarantee).toMatch(/^Does not return/);
  });

  it('expects a controller to replace what it wants, and not its history', () => {
    const warnings = (idle) =>
      preview(
        { rs: { kind: 'ReplicaSet', owners: ['web*'], status: { idle } }, web: { kind: 'Deployment' } },
        'background',
      ).warnings;
    expect(warnings(false)).toEqual([expect.stringContaining('Deployment/web controls it and will recreate it')]);
    expect(warnings(true)).toEqual([]);
  });

  it('quotes the command', () => {
    expect(preview({ 'a;b': {} }, 'orphan').command).toBe(
      `kubectl delete 'configmaps/a;b' --cascade=orphan -n shop '--context=my lab'`,
    );
  });

  it('counts objects that fare alike on one row', () => {
    const plans = { a: {}, ...many(30, (i) => [`p${i}`, { kind: 'Pod', owners: ['a'] }]) };
    const rows = compare([preview(plans, 'background'), preview(plans, 'orphan')]);
    expect(rows.map(({ label, cells }) => [label, ...cells.map(({ text }) => text)])).toEqual([
      ['ConfigMap/a', 'deleted (step 1)', 'deleted'],
      ['Pod × 30', 'deleted (step 2)', 'orphaned'],
    ]);
  });

  it('follows a chain deeper than the call stack', () => {
    const plans = chain(20_000);
    Object.assign(plans.n19999, hold);
    expect(preview(plans, 'foreground').summary).toBe('20000 terminating');
  });
});

describe('the warning of recreation', () => {
  const warnings = (plans) => preview(plans, 'background').warnings;
  const node = { kind: 'Node', namespace: undefined };
  const mirror = { kind: 'Pod', owners: ['cp1*'] };
  const manifest = "To be rid of it, remove the manifest of Pod/etcd from the kubelet's static Pod folder on node cp1";
  const tracked = (id) => ({ annotations: { 'argocd.argoproj.io/tracking-id': id } });
  const argo = [expect.stringMatching(/^Argo CD manages it/)];

  it("points to a static Pod's manifest", () => {
    expect(warnings({ etcd: mirror, cp1: node })).toEqual([expect.stringContaining(`recreate it. ${manifest}`)]);
    expect(warnings({ a: { owners: ['etcd*'] }, etcd: mirror, cp1: node })).toEqual([
      expect.stringContaining(manifest),
    ]);
  });

  it('never advises deleting a Node, or what controls one', () => {
    const above = { cp1: { ...node, owners: ['machine*'] }, machine: { namespace: undefined } };
    expect(warnings({ a: { owners: ['cp1*'] }, ...above })).toEqual(['Node/cp1 controls it and will recreate it.']);
    expect(warnings({ b: { owners: ['a*'] }, a: { owners: ['cp1*'] }, ...above })).toEqual([
      expect.stringMatching(/change or delete ConfigMap\/a\.$/),
    ]);
  });

  it('believes a tracking id only on the object that it names', () => {
    expect(warnings({ 'a:b': tracked('app:/ConfigMap:shop/a:b') })).toEqual(argo);
    expect(warnings({ a: { ...node, ...tracked('app:/Node:shop/a') } })).toEqual(argo);
    for (const id of ['/ConfigMap:shop/b', '/ConfigMap:other/a', '/Secret:shop/a', 'apps/ConfigMap:shop/a', ''])
      expect(warnings({ a: tracked(`app:${id}`) }), id).toEqual([]);
  });

  it.each([tracked('app:/ReplicaSet:shop/old'), { labels: { 'kustomize.toolkit.fluxcd.io/name': 'app' } }])(
    "disregards a reconciler's marks on what a controller made: %j",
    (marks) => {
      const old = { kind: 'ReplicaSet', owners: ['web*'], status: { idle: true }, ...marks };
      expect(warnings({ old, web: { kind: 'Deployment' } })).toEqual([]);
    },
  );
});

describe('a Namespace', () => {
  const namespace = { kind: 'Namespace', namespace: undefined };

  it.each(['default', 'kube-system', 'kube-public'])('is refused if it is %s, and loses nothing', (name) => {
    const plans = { [name]: namespace, data: { kind: 'PersistentVolumeClaim', namespace: name } };
    expect(preview(plans, 'background')).toMatchObject({
      summary: '1 kept',
      warnings: [`The API server refuses to delete Namespace/${name}.`],
      guarantee: 'Fails with Forbidden, and nothing is deleted.',
    });
  });

  it('is refused to the garbage collector too', () => {
    const plans = { a: { namespace: undefined }, default: { ...namespace, owners: ['a!'] } };
    expect(told(plans, 'foreground')).toEqual([
      'a terminating: waits for Namespace/default (blockOwnerDeletion)',
      'default kept: the API server refuses to delete this namespace',
    ]);
  });

  it('is emptied, but stays, while an API group is unavailable', () => {
    const graph = graphOf({ shop: namespace, a: {} });
    graph.unavailableGroups = ['metrics.k8s.io/v1beta1'];
    expect(previewDeletion(graph, graph.get('shop'), 'background', {}).objects).toMatchObject([
      { fate: 'terminating', reason: expect.stringContaining('metrics.k8s.io/v1beta1') },
      { fate: 'deleted' },
    ]);
  });
});
