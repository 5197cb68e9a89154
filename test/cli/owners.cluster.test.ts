import { beforeAll, expect, it } from 'vitest';
import { dump } from '../engine/owners/lab';
import { cli } from '../support/cli';
import { describeWith, sandbox } from '../support/cluster';
import { eventually } from '../support/eventually';

describeWith()('tree and delete-preview', () => {
  let box;
  beforeAll(async () => {
    box = await sandbox();
    await box.bash(`kubectl create deployment web --image=nginx:1.25
      kubectl create role reader --verb=get,list --resource=deployments,replicasets
      kubectl create rolebinding reader --role=reader --user=nobody`);
    await eventually(async () => expect(await box.bash('kubectl get pods -o name')).toContain('pod/'));
  });

  it('print the same chain from a cluster and from a dump without managedFields', async () => {
    for (const source of [[], ['--snapshot', await dump(box, '')]]) {
      const { status, stdout } = await cli(box, ['tree', 'deploy/web', ...source]);
      expect(stdout).toMatch(
        /^Deployment\/web {2}0\/1 ready.*\n└─ ReplicaSet\/web-.*controller.*\n {3}└─ Pod\/web-\S+ {2}Pending/,
      );
      expect(stdout.includes('Only what is in the snapshot was searched.')).toBe(source.length > 0);
      expect(status).toBe(0);
    }
  });

  it('give the tree as JSON, upwards too', async () => {
    const pod = (await box.bash('kubectl get pods -o name')).trim();
    const { objects, roots, target } = (await cli(box, ['tree', pod, '--format=json'])).json();
    expect(objects.map(({ kind }) => kind)).toEqual(['Deployment', 'ReplicaSet', 'Pod']);
    expect(objects[2]).toMatchObject({
      uid: target.uid,
      owners: [{ uid: objects[1].uid, controller: true, state: 'valid' }],
    });
    expect(roots).toEqual([objects[0].uid]);
  });

  it('lay the policies side by side, or give one as JSON', async () => {
    const { stdout } = await cli(box, ['delete-preview', 'deploy/web']);
    expect(stdout).toMatch(/^Pod\/web-\S+ +deleted \(step 3\) +deleted \(step 1\) +kept$/m);
    expect(stdout).toContain(`kubectl delete deployments.apps/web --cascade=orphan -n ${box.namespace} --context=lab`);

    const { objects, unsearched } = (
      await cli(box, ['delete-preview', 'deploy/web', '--cascade=orphan', '--format=json'])
    ).json();
    expect(objects.map(({ fate }) => fate)).toEqual(['deleted', 'orphaned', 'kept']);
    const identity = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: box.namespace, name: 'web' };
    expect(objects[0]).toMatchObject({ ...identity, uid: expect.any(String), reason: 'the target' });
    expect(unsearched).toEqual([]);
  });

  it.for(['tree', 'delete-preview'])('%s goes on without a kind that it may not read, and says so', async (command) => {
    const { status, stdout } = await cli(box, [command, 'deploy/web', '--kubeconfig', box.kubeconfig('nobody')]);
    expect(stdout).toContain('ReplicaSet/web-');
    expect(stdout).toMatch(/kinds were not searched.*\bPod\b.*\(forbidden\)/);
    expect(status).toBe(2);
  });

  it('refuse an object that is not there, and a policy that does not exist', async () => {
    expect(await cli(box, ['tree', 'deploy/nope'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('There is no Deployment nope'),
    });
    expect(await cli(box, ['delete-preview', 'deploy/web', '--cascade=all'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('background, foreground, orphan'),
    });
  });
});
