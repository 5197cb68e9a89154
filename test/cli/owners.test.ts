import { describe, expect, it } from 'vitest';
import { cli, scratch } from '../support/cli';

const object = (kind, name, metadata = {}, rest = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, uid: `${kind}-${name}`, managedFields: [], ...metadata },
  ...rest,
});
const shop = { namespace: 'shop' };
const held = { spec: { finalizers: ['kubernetes', 'example.com/x'] } };
const service = (name, spec) => [object('Service', name, shop, { spec }), object('Endpoints', name, shop)];
const ownerReferences = [{ apiVersion: 'v1', kind: 'Node', name: 'cp1', uid: 'Node-cp1' }];
const items = [
  object('Node', 'cp1'),
  object('Namespace', 'held', { ownerReferences }, held),
  object('Namespace', 'stuck', { deletionTimestamp: '2030-01-01T00:00:00Z' }, held),
  object('Namespace', 'free', {}, { spec: { finalizers: ['kubernetes'] } }),
  ...service('web', { selector: { app: 'web' } }),
  ...service('manual', {}),
  ...service('alias', { type: 'ExternalName', selector: { app: 'web' } }),
];

async function ask(...words) {
  const box = scratch();
  const snapshot = box.write('snapshot.json', JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  return JSON.parse((await cli(box, [...words, '--snapshot', snapshot, '--format=json'])).stdout);
}

describe('on a snapshot', () => {
  it.each(['tree', 'delete-preview'])('the JSON of %s says that only the snapshot was searched', async (command) => {
    expect(await ask(command, 'ns/free')).toMatchObject({ unsearched: [], fromSnapshot: true });
  });

  it("a finalizer in a Namespace's spec holds it, as the target or as a dependent", async () => {
    const waiting = {
      name: 'held',
      fate: 'terminating',
      reason: 'held until finalizer example.com/x (in spec.finalizers) is cleared',
    };
    expect((await ask('delete-preview', 'ns/held')).objects).toMatchObject([waiting]);
    expect((await ask('delete-preview', 'node/cp1')).objects[1]).toMatchObject(waiting);
    expect((await ask('delete-preview', 'ns/free')).summary).toBe('1 deleted');
  });

  it('takes KIND NAME as KIND/NAME, and no object for the namespace', async () => {
    expect(await ask('tree', 'svc', 'web', '-n', 'shop')).toEqual(await ask('tree', 'svc/web', '-n', 'shop'));
    const { namespace, objects } = await ask('tree', '-n', 'shop');
    expect([namespace, objects.length]).toEqual(['shop', 6]);
  });

  it('tree names that finalizer', async () => {
    const { heldBy, objects } = await ask('tree', 'ns/stuck');
    expect(heldBy.map(({ reason }) => reason)).toEqual([
      expect.stringContaining('finalizer example.com/x (in spec.finalizers) has not been cleared'),
    ]);
    expect(objects[0].finalizers).toEqual([{ name: 'example.com/x', managers: [], inSpec: true }]);
  });

  it.each([
    ['web', [expect.stringContaining('will recreate it: Service/web has a selector')]],
    ['manual', []],
    ['alias', []],
  ])('Endpoints come back only if their Service selects Pods: %s', async (name, warnings) => {
    expect((await ask('delete-preview', `endpoints/${name}`, '-n', 'shop')).warnings).toEqual(warnings);
  });
});
