import { expect, test } from 'vitest';
import { findingsOnObject } from '../../server/src/core/findings/registry';
import { bench } from '../differential/tools-bench';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { after, bothModes, deployment, object, serverSide, web } from './dry-run-bench';

const causesOf = ({ rejections }) => rejections.map(({ cause }) => cause);
const binding = (kind, name) => ({
  ...object('RoleBinding', { roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind, name } }),
  apiVersion: 'rbac.authorization.k8s.io/v1',
});
const claim = (storageClassName, metadata = {}) =>
  object(
    'PersistentVolumeClaim',
    { spec: { storageClassName, accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } } },
    metadata,
  );

describeWith('kubectl')("a refusal's cause", () => {
  test.for(bothModes)('is an unknown field to both predictors of $applier', async (choice) => {
    const { local, server } = await (await bench()).foresee(deployment({ immutable: true }), choice);
    expect([causesOf(local), causesOf(server)]).toEqual([[{ type: 'unknown-field' }], [{ type: 'unknown-field' }]]);
  });

  test.for([
    ['a selector', deployment(), deployment({}, [web], 'other')],
    ["a Secret's type", object('Secret'), object('Secret', { type: 'example.com/other' })],
    ["a claim's class", claim('slow'), claim('fast')],
    ['a roleRef', binding('ClusterRole', 'view'), binding('ClusterRole', 'edit')],
  ])('is that %s is immutable', async ([, before, next]) => {
    const { server } = await (await after(before)).foresee(next, serverSide);
    expect(causesOf(server)).toEqual([{ type: 'immutable' }]);
  });

  test('is not taken from a value that the server quotes', async () => {
    const labelled = object('ConfigMap', {}, { labels: { mode: 'immutable!' } });
    expect(causesOf((await (await bench()).foresee(labelled, serverSide)).server)).toEqual([undefined]);
  });

  test.for([
    ['ServiceAccount', 'serviceAccountName'],
    ['PriorityClass', 'priorityClassName'],
    ['RuntimeClass', 'runtimeClassName'],
  ])("is a Pod's missing %s", async ([kind, field]) => {
    const box = await bench();
    await eventually(() => box.bash('kubectl get serviceaccount default'));
    const pod = object('Pod', { spec: { containers: [web], [field]: 'absent' } });
    const { server } = await box.foresee(pod, serverSide);
    expect(causesOf(server)).toEqual([{ type: 'missing-object', kind, name: 'absent' }]);
  });

  test('is the missing role of a binding, for a user who may not bind any role', async () => {
    const box = await bench();
    await box.bash(`kubectl create role binder --verb=get,create,patch --resource=rolebindings
      kubectl create rolebinding binder --role=binder --user=nobody`);
    for (const choice of bothModes)
      for (const kind of ['Role', 'ClusterRole'])
        await eventually(
          async () => {
            const { server } = await box.foresee(binding(kind, 'absent'), choice, box.clusterAs('nobody'));
            expect(causesOf(server)).toEqual([{ type: 'missing-object', kind, name: 'absent' }]);
          },
          { timeout: 5000 },
        );
  });

  test('makes a forcing tool recreate the object, which for a claim loses data', async () => {
    const forced = { annotations: { 'kustomize.toolkit.fluxcd.io/force': 'enabled' } };
    const codesOn = async (before, next) => {
      const box = await after(before);
      const { live, plan, server: outcome } = await box.foresee(next, { applier: 'flux' });
      expect(outcome).toMatchObject({ recreates: true, rejections: [] });
      const shape = await box.admin.shape((await box.addressOf(next)).resource);
      const facts = { manifest: next, live, shape, plan, outcome, invocation: {}, history: [] };
      return findingsOnObject(facts).map(({ code }) => code);
    };
    expect(await codesOn(claim('slow'), claim('fast', forced))).toEqual(['data-loss']);
    expect(await codesOn(object('Secret'), object('Secret', { type: 'a.io/b' }, forced))).toEqual(['applier-warning']);
  });
});
