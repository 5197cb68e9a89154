import { expect, it } from 'vitest';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { apply, configMap, configMaps, failureOf, times } from './objects';
import { proxied } from './support';

describeWith()('dry runs', () => {
  it('predicts each type of write and makes none', async () => {
    const { cluster, create, at, sent } = await proxied();
    const live = await create('a', { mode: 'slow' });
    const data = { mode: 'fast' };
    const manager = 'me&dryRun=';
    for (const [name, request] of [
      ['a', apply(configMap('a', data), manager, true)],
      ['a', { type: 'strategic-merge-patch', body: { data }, manager }],
      ['a', { type: 'merge-patch', body: { data }, manager }],
      ['a', { type: 'json-patch', body: [{ op: 'replace', path: '/data', value: data }], manager }],
      ['a', { type: 'replace', body: configMap('a', data), manager }],
      ['b', { type: 'create', body: configMap('b', data), manager }],
      ['', { type: 'create', body: configMap(undefined, data, { generateName: 'b-' }), manager }],
    ]) {
      const { object } = await cluster.dryRun(at(name), request);
      expect(object.data).toEqual(data);
      expect(object.metadata.managedFields.map((entry) => entry.manager)).toContain(manager);
    }
    for (const { url } of sent())
      expect(url).toMatch(/\?dryRun=All&fieldManager=me%26dryRun%3D&fieldValidation=Strict/);
    expect(await cluster.get(at('a'))).toEqual(live);
    expect(await cluster.get(at('b'))).toBeUndefined();
  });

  it("gives the server's verdicts as answers, each for one request", async () => {
    const { cluster, create, at, sent } = await proxied();
    await create('a', { mode: 'slow' });
    const refusal = async (address, body) => (await cluster.dryRun(address, apply(body))).refusal;

    expect(await refusal(at('a'), configMap('a', { mode: 'fast' }))).toMatchObject({
      code: 409,
      causes: [{ reason: 'FieldManagerConflict', field: '.data.mode', message: 'conflict with "driver" using v1' }],
    });
    expect(await refusal(at('B'), configMap('B'))).toMatchObject({ code: 422, causes: [{ field: 'metadata.name' }] });
    expect(await refusal({ ...at('a'), namespace: 'absent' }, configMap('a'))).toMatchObject({
      code: 404,
      kind: 'namespaces',
    });
    expect(
      await refusal({ ...at('a'), resource: { ...configMaps, apiVersion: 'absent.example.com/v1' } }, configMap('a')),
    ).toMatchObject({ code: 404 });
    for (const verdict of await times(20, () => refusal(at('a'), { ...configMap('a'), dat: {} })))
      expect(verdict).toMatchObject({ code: 500, message: expect.stringContaining('.dat') });
    expect(sent()).toHaveLength(24);
  });

  it('refuses a name that is no path segment without sending it', async () => {
    const { cluster, at, sent } = await proxied();
    for (const name of ['', '..', '../secrets/a', 'a%2Fb'])
      expect((await cluster.dryRun(at(name), apply(configMap(name)))).refusal.causes[0].field).toBe('metadata.name');
    const { refusal } = await cluster.dryRun({ ...at('a'), namespace: '..' }, apply(configMap('a')));
    expect(refusal.causes[0].field).toBe('metadata.namespace');
    expect(sent()).toEqual([]);
  });

  it("passes on the server's warnings, and a policy's 403 as a verdict", async () => {
    const { cluster, namespace, bash } = await proxied();
    await bash(
      `kubectl label ns ${namespace} pod-security.kubernetes.io/warn=restricted pod-security.kubernetes.io/enforce=baseline`,
    );
    const address = { resource: await cluster.resource('v1', 'Pod'), namespace, name: 'p' };
    const pod = (hostPID) =>
      apply({
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { name: 'p' },
        spec: { hostPID, containers: [{ name: 'c', image: 'i' }] },
      });
    await eventually(async () => {
      expect((await cluster.dryRun(address, pod(false))).warnings).toEqual([
        expect.stringMatching(/^would violate PodSecurity "restricted:latest": .*container "c".*\)$/),
      ]);
      expect((await cluster.dryRun(address, pod(true))).refusal).toMatchObject({
        code: 403,
        message: expect.stringContaining('hostPID'),
      });
    });
  });

  it('fails, with no verdict, for want of the right to patch or to create', async () => {
    const { cluster, at, grant } = await proxied({ user: 'nobody' });
    expect((await failureOf(cluster.dryRun(at('a'), apply(configMap('a'))))).reason).toBe('forbidden');
    await grant(['patch']);
    expect((await failureOf(cluster.dryRun(at('a'), apply(configMap('a'))))).reason).toBe('forbidden');
  });
});

describeWith()('access reviews', () => {
  it('asks once for 200 objects, until told to forget', async () => {
    const { cluster, at, sent } = await proxied();
    expect(new Set(await times(200, (index) => cluster.allows('patch', at(`c${index}`))))).toEqual(new Set([true]));
    expect(sent()).toHaveLength(1);
    cluster.forget();
    await cluster.allows('patch', at('a'));
    expect(sent()).toHaveLength(2);
  });

  it('tries only a few names for a read-only user', async () => {
    const { cluster, at, sent } = await proxied({ user: 'viewer' });
    expect(new Set(await times(200, (index) => cluster.allows('patch', at(`c${index}`))))).toEqual(new Set([false]));
    expect(sent()).toHaveLength(6);
  });

  it('finds rights on single names', async () => {
    const { cluster, at, grant } = await proxied({ user: 'nobody' });
    await grant(['patch'], ['c1', 'c8']);
    const allowed = await times(10, (index) => cluster.allows('patch', at(`c${index}`)));
    expect(allowed.flatMap((yes, index) => (yes ? index : []))).toEqual([1, 8]);
    expect(await cluster.allows('create', at('c1'))).toBe(false);
  });

  it('notices a right granted later', async () => {
    const { cluster, at, grant } = await proxied({ user: 'nobody', timing: { accessReview: 100 } });
    expect(await cluster.allows('patch', at('a'))).toBe(false);
    await grant(['patch']);
    await eventually(async () => expect(await cluster.allows('patch', at('a'))).toBe(true));
  });
});
