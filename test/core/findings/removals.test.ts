import { describe, expect, it } from 'vitest';
import { removalTexts } from '../../../server/src/core/blame/preview';
import { findingsOnRemoval } from '../../../server/src/core/findings/registry';
import { idOf } from '../../../server/src/core/object';
import { noFallout } from '../../../server/src/core/owners/fallout';
import { applySetPruning } from '../../../server/src/core/tools/kubectl/pruning';

const labels = { 'applyset.kubernetes.io/part-of': 'applyset-1' };
const object = (kind, name, rest = {}) => ({
  apiVersion: ['Deployment', 'StatefulSet', 'ReplicaSet'].includes(kind) ? 'apps/v1' : 'v1',
  kind,
  metadata: { name, namespace: kind === 'Namespace' ? undefined : 'shop', labels },
  ...rest,
});
const id = (kind, name) => idOf(object(kind, name));
const claim = object('PersistentVolumeClaim', 'data', { spec: { resources: { requests: { storage: '20Gi' } } } });
const web = object('Deployment', 'web');
const nothing = noFallout({ unsearched: [], fromSnapshot: false });

function findingOn(live, fallout = {}, { namedBy = [], parent = undefined } = {}) {
  const kinds = ['PersistentVolumeClaim', 'ConfigMap', 'Namespace', 'Deployment.apps', 'StatefulSet.apps'];
  parent ??= { id: id('Secret', 'web'), tooling: 'kubectl', kinds, namespaces: ['shop'] };
  const pruning = applySetPruning({ id: 'applyset-1', parent, unservedKinds: [] }, live, { context: 'prod' });
  const set = { tool: 'kubectl', namespace: 'shop', name: 'web' };
  const found = findingsOnRemoval({ live, set, pruning, fallout: fallout && { ...nothing, ...fallout }, namedBy });
  expect(found).toHaveLength(1);
  return found[0];
}

describe('an object that has left its set', () => {
  it('is deleted with its dependents, unless a command keeps it', () => {
    const dependents = [id('ReplicaSet', 'web-1'), id('Pod', 'a'), id('Pod', 'b')];
    expect(findingOn(web, { dependents })).toMatchObject({
      code: 'object-deleted',
      severity: 'warning',
      pointer: [],
      message:
        'kubectl apply --prune will delete Deployment web. It has left the ApplySet shop/web. ReplicaSet web-1 and 2 Pods go with it. To keep it, put it back, or remove its label applyset.kubernetes.io/part-of first.',
      fixes: [
        {
          command: 'kubectl --context=prod --namespace=shop label deployment.apps/web applyset.kubernetes.io/part-of-',
        },
      ],
    });
  });

  it('names each user once', () => {
    const users = [idOf(web), id('Pod', 'debug')];
    const { message } = findingOn(object('ConfigMap', 'settings'), { users }, { namedBy: [web] });
    expect(message).toContain('ConfigMap settings, which Deployment web still names.');
    expect(message).toContain('. Pod debug uses it now.');
  });

  it.for([
    [
      { unsearched: [{ apiVersion: 'v1', kind: 'Secret', reason: 'forbidden' }] },
      'there may be more: Secret (forbidden).',
    ],
    [{ fromSnapshot: true }, 'Only what is in the snapshot was searched.'],
    [{ failure: 'The cluster is down.' }, 'What goes with it could not be searched: The cluster is down.'],
    [null, 'What goes with it was not searched.'],
  ])('says what was not searched: %j', ([fallout, words]) => {
    expect(findingOn(web, fallout).message).toContain(words);
  });

  it('says so if it goes by the label alone', () => {
    expect(findingOn(web, {}, { parent: 'unread' }).message).toContain("The set's parent could not be read");
  });

  it('is left behind where the tool does not prune, even a claim', () => {
    expect(findingOn(claim, {}, { parent: 'missing', namedBy: [web] })).toMatchObject({
      code: 'object-left-behind',
      severity: 'information',
      message: expect.stringMatching(
        /will stay in the cluster, because the set's parent is gone.* web still mounts it/,
      ),
    });
  });

  it('is left behind if the server refuses to delete it', () => {
    expect(findingOn(object('Namespace', 'default')).code).toBe('object-left-behind');
  });
});

describe('data is lost', () => {
  it('with a claim', () => {
    const data = [{ type: 'claim', holder: idOf(claim), volume: 'deleted' }];
    expect(findingOn(claim, { data }, { namedBy: [web] })).toMatchObject({
      code: 'data-loss',
      severity: 'error',
      message:
        'kubectl apply --prune will delete PersistentVolumeClaim data (20Gi), which Deployment web still mounts. It has left the ApplySet shop/web. Its volume is deleted too, with its data. To keep it, put it back, or remove its label applyset.kubernetes.io/part-of first.',
    });
  });

  it('with a claim of which nothing else is known', () => {
    expect(findingOn(claim, null)).toMatchObject({
      code: 'data-loss',
      message: expect.stringContaining('unless the reclaim policy is Retain'),
    });
  });

  it('with what takes a claim along', () => {
    const data = [{ type: 'claim', holder: idOf(claim), size: '1Gi', volume: 'retained' }];
    expect(findingOn(object('StatefulSet', 'db'), { data, dependents: [idOf(claim)] })).toMatchObject({
      code: 'data-loss',
      message: expect.stringContaining('The volume of PersistentVolumeClaim data (1Gi) is retained'),
    });
  });

  it('with a Namespace only if it has contents', () => {
    const namespace = object('Namespace', 'shop');
    const data = [{ type: 'contents', holder: idOf(namespace), count: 1 }];
    expect(findingOn(namespace, { data, dependents: [idOf(web)] }).code).toBe('data-loss');
    expect(findingOn(namespace).code).toBe('object-deleted');
  });
});

it("previews a removal without a Secret's values", () => {
  const secret = object('Secret', 'login', { data: { password: 'aHVudGVyMg==' } });
  const { before, after } = removalTexts(secret, 'delete');
  expect(before).toContain('password: (hidden)');
  expect(after).toBe('');
  expect(removalTexts(secret, 'leave')).toEqual({ before, after: before });
});
