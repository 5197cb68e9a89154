import { afterAll, beforeAll, expect, it } from 'vitest';
import { describeWith, programs } from '../../support/cluster';
import { startControlPlane } from '../../support/control-plane';
import { eventually } from '../../support/eventually';
import { createSandbox } from '../../support/sandbox';
import { configMap, create, ownersOf, realFate, urlOf } from './lab';

const namespace = (name) => ({ apiVersion: 'v1', kind: 'Namespace', name });

// A dead aggregated API holds every Namespace of its cluster, so this needs a plane of its own.
describeWith()('a Namespace that does not go', () => {
  let plane, box;
  const preview = async (name) =>
    (await ownersOf(box).previewDeletion(namespace(name), { cascade: 'background' })).policies[0];
  const read = (name) => box.driver.must('GET', urlOf(namespace(name)));

  beforeAll(async () => {
    plane = await startControlPlane(programs);
    box = await createSandbox(plane, programs);
  });
  afterAll(() => plane.stop());

  it.each(['default', 'kube-system', 'kube-public'])('is refused: %s', async (name) => {
    expect((await preview(name)).summary).toBe('1 kept');
    expect((await box.driver.send('DELETE', urlOf(namespace(name)))).status).toBe(403);
  });

  it('is held by a finalizer in its spec', async () => {
    const spec = { finalizers: ['example.com/x'] };
    await box.driver.must('POST', '/api/v1/namespaces', { metadata: { name: 'held' }, spec });
    expect((await preview('held')).objects[0].fate).toBe('terminating');
    await box.driver.must('DELETE', urlOf(namespace('held')));
    await eventually(async () => expect((await read('held')).spec).toEqual(spec), { timeout: 60_000 });
  });

  it('is held by a dead aggregated API, though emptied', async () => {
    await create(box, configMap, { name: 'plain' });
    await box.driver.must('POST', '/apis/apiregistration.k8s.io/v1/apiservices', {
      metadata: { name: 'v1.dead.example.com' },
      spec: {
        group: 'dead.example.com',
        version: 'v1',
        service: { namespace: box.namespace, name: 'absent' },
        insecureSkipTLSVerify: true,
        groupPriorityMinimum: 100,
        versionPriority: 100,
      },
    });
    const plain = await eventually(async () => {
      const { objects } = await preview(box.namespace);
      expect(objects[0]).toMatchObject({ fate: 'terminating', reason: expect.stringContaining('dead.example.com/v1') });
      return objects.find(({ name }) => name === 'plain');
    });
    expect(plain.fate).toBe('deleted');

    await box.driver.must('DELETE', urlOf(namespace(box.namespace)));
    await eventually(
      async () => {
        expect((await read(box.namespace)).status.conditions).toContainEqual(
          expect.objectContaining({ type: 'NamespaceDeletionDiscoveryFailure', status: 'True' }),
        );
        expect(await realFate(box, plain)).toBe('deleted');
      },
      { timeout: 60_000 },
    );
  });
});
