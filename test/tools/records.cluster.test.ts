import { expect, test, vi } from 'vitest';
import { noRecords } from '../../server/src/core/tools/records';
import { Tools } from '../../server/src/tools';
import { bench, essence } from '../differential/tools-bench';
import { applyForReal } from '../differential/tools-real';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';

const auto = { applier: 'auto' };
const helmClient = { applier: 'helm-client-side' };
const settings = (data, name = 'settings') => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
const anything = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

async function create(box, apiVersion, kind, spec, name = 'shop', status = undefined) {
  await box.define(apiVersion, kind, anything);
  const object = { apiVersion, kind, metadata: { name }, spec, status };
  await box.driver.must(
    'PATCH',
    `${await box.urlOf(object)}?fieldManager=test`,
    object,
    'application/apply-patch+yaml',
  );
}

function countRequests(cluster) {
  const spies = [vi.spyOn(cluster, 'get'), vi.spyOn(cluster, 'list')];
  return () => spies.reduce((sum, spy) => sum + spy.mock.calls.length, 0);
}

describeWith('helm')("the tools' records", () => {
  test.for(['kubectl-client-side', 'helm-server-side'])('asks nothing about an object of %s', async (applier) => {
    const box = await bench();
    await applyForReal(box, [settings({})], { applier });
    const live = await box.get(settings());
    const requests = countRequests(box.viewer);
    expect(await new Tools(box.viewer).recordsOf(settings({}), live, auto)).toBe(noRecords);
    expect(requests()).toBe(0);
  });

  test('reads a release once for all its objects, and again when one of them changes', async () => {
    const box = await bench();
    const chart = (value) => Array.from({ length: 20 }, (_, index) => settings({ a: value }, `settings-${index}`));
    const reader = new Tools(box.viewer);
    const requests = countRequests(box.viewer);
    const readAll = (objects) => Promise.all(objects.map((live) => reader.recordsOf(settings({}), live, auto)));

    for (const [upgrades, value] of ['1', '2'].entries()) {
      await applyForReal(box, chart(value), helmClient);
      const objects = await Promise.all(chart().map(box.get));
      const records = await readAll(objects);
      expect(records.map(({ helm }) => helm.previous)).toMatchObject(chart(value));
      expect((await readAll(objects))[0]).toBe(records[0]);
      expect(requests()).toBe(2 * (upgrades + 1));
    }
  });

  test("keeps neither a release's values nor its Secrets'", async () => {
    const box = await bench();
    const secret = {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'login' },
      stringData: { password: 'hunter2' },
    };
    box.write('chart/values.yaml', 'token: swordfish');
    await applyForReal(box, [secret], helmClient);
    const { records } = await box.foresee(secret, auto, box.viewer);
    expect(Object.keys(records.helm.previous.stringData)).toEqual(['password']);
    expect(JSON.stringify(records)).not.toMatch(/hunter2|aHVudGVy|swordfish/);
  });

  test('after a failed upgrade, takes the mode from that and the manifest from the deployed release', async () => {
    const box = await bench();
    await applyForReal(box, [settings({ a: '1' })], helmClient);
    await box.bash(`kubectl patch cm settings -p '{"data":{"a":"2"}}'`);
    const live = await box.get(settings());
    expect(await applyForReal(box, [settings({ a: '3' })], { applier: 'helm-server-side' })).toContain('conflict');
    const { helm } = await new Tools(box.viewer).recordsOf(settings({}), live, auto);
    expect(helm).toMatchObject({ serverSide: true, previous: { data: { a: '1' } } });
  });

  test('without the right to read Secrets, the fallback still predicts a removal, and says so', async () => {
    const box = await bench();
    const template = (container) => ({
      metadata: { labels: { app: 'web' } },
      spec: { containers: [{ name: 'web', image: 'nginx:1.25', ...container }] },
    });
    const web = (spec, container) => ({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'web' },
      spec: { paused: true, selector: { matchLabels: { app: 'web' } }, template: template(container), ...spec },
    });
    await applyForReal(box, [web({ replicas: 3 }, { env: [{ name: 'A', value: '1' }] })], helmClient);
    await box.bash(`kubectl patch deploy web -p '{"spec":{"strategy":{"rollingUpdate":{"maxSurge":3}}}}'`);

    const { plan, local } = await box.foresee(web(), auto, box.clusterAs('nobody'));
    expect(plan.notes).toEqual([
      expect.stringContaining(`you may not read the Secret of the release ${box.namespace}/shop`),
      expect.stringContaining('If the previous release set replicas'),
    ]);
    await applyForReal(box, [web()], helmClient);
    expect(local.result.spec).toEqual((await box.get(web())).spec);
    expect(local.result.spec.replicas).toBe(1);
  });

  test('a damaged release is a fallback too', async () => {
    const box = await bench();
    await applyForReal(box, [settings({})], helmClient);
    await box.bash(`kubectl patch secret sh.helm.release.v1.shop.v1 -p '{"stringData":{"release":"no gzip"}}'`);
    expect((await box.foresee(settings({}), auto)).plan.notes).toEqual([expect.stringContaining('could not be read')]);
  });

  test('client-side Helm lets an unknown field pass', async () => {
    const box = await bench();
    await applyForReal(box, [settings({ a: '1' })], helmClient);
    const misspelt = { ...settings({ a: '2' }), dta: {} };
    const { server } = await box.foresee(misspelt, auto);
    await applyForReal(box, [misspelt], helmClient);
    expect(essence(server.result)).toEqual(essence(await box.get(misspelt)));
  });

  test("finds an Application in any namespace, and overlays the object's sync options", async () => {
    const box = await bench();
    const name = box.namespace;
    const annotations = { 'argocd.argoproj.io/tracking-id': `${name}:/ConfigMap:${name}/settings` };
    await applyForReal(box, [{ ...settings({ a: '1' }), metadata: { name: 'settings', annotations } }], {
      applier: 'kubectl-client-side',
      fieldManager: 'argocd-controller',
    });
    const file = {
      ...settings({}),
      metadata: { name: 'settings', annotations: { 'argocd.argoproj.io/sync-options': 'Prune=false' } },
    };
    expect((await box.foresee(file, auto)).plan.notes).toEqual([expect.stringContaining(`the Application ${name}`)]);

    const syncPolicy = { automated: { selfHeal: true }, syncOptions: ['ServerSideApply=true', 'Prune=true'] };
    await create(box, 'argoproj.io/v1alpha1', 'Application', { syncPolicy }, name);
    const { plan, records } = await box.foresee(file, auto);
    expect(records.argocd.syncOptions).toEqual(['ServerSideApply=true', 'Prune=false']);
    expect(plan).toMatchObject({ applier: 'argocd-server-side', reconciles: true, notes: [] });
  });

  test('finds the Application of an unmarked object in its list of resources', async () => {
    const box = await bench();
    await applyForReal(box, [settings({})], { applier: 'kubectl-server-side', fieldManager: 'argocd-controller' });
    expect((await box.foresee(settings({}), auto)).plan.notes).toEqual([expect.stringContaining('Application')]);

    const resources = [{ kind: 'ConfigMap', namespace: box.namespace, name: 'settings' }];
    await create(box, 'argoproj.io/v1alpha1', 'Application', {}, box.namespace, { resources });
    await eventually(async () => {
      const { records } = await box.foresee(settings({}), auto);
      expect(records.argocd).toMatchObject({ application: { metadata: { name: box.namespace } } });
    });
  });

  test('Replace=true is what kubectl replace does', async () => {
    const box = await bench();
    await box.bash(
      'kubectl create cm settings --from-literal=a=1 --from-literal=b=1 && kubectl label cm settings team=pay',
    );
    const file = {
      ...settings({ a: '2' }),
      metadata: { name: 'settings', annotations: { 'argocd.argoproj.io/sync-options': 'Replace=true' } },
    };
    const { local, server } = await box.foresee(file, auto);
    await box.bash('kubectl replace --field-manager=argocd-application-controller -f -', JSON.stringify(file));
    const after = essence(await box.get(file));
    expect([essence(local.result), essence(server.result)]).toEqual([after, after]);
  });

  test('reads a Kustomization', async () => {
    const box = await bench();
    await applyForReal(box, [settings({ a: '1' })], { applier: 'flux' });
    await create(box, 'kustomize.toolkit.fluxcd.io/v1', 'Kustomization', {
      commonMetadata: { labels: { team: 'pay' } },
    });
    await eventually(async () => {
      const { plan, server } = await box.foresee(settings({ a: '1' }), auto);
      expect(plan).toMatchObject({ applier: 'flux', notes: [] });
      expect(server.result.metadata.labels.team).toBe('pay');
    });
  });
});
