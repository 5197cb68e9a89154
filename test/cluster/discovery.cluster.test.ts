import { expect, it, onTestFinished } from 'vitest';
import { childShape } from '../../server/src/core/fields/shape';
import { groupKindOf } from '../../server/src/core/object';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { status } from '../support/fault-proxy';
import { failureOf, times } from './objects';
import { definitions, plainDiscovery, proxied, widgetDefinition } from './support';

const never = 3_600_000;

describeWith()('discovery', () => {
  it('sends nothing until asked, then one request for all who ask about one API version', async () => {
    const { cluster, proxy } = await proxied({ user: 'nobody' });
    expect(proxy.requests).toEqual([]);
    const [deployments] = await times(50, () => cluster.resource('apps/v1', 'Deployment'));
    await cluster.resource('apps/v1', 'StatefulSet');

    expect(deployments).toMatchObject({
      plural: 'deployments',
      singular: 'deployment',
      shortNames: ['deploy'],
      namespaced: true,
    });
    expect(proxy.requests.map(({ url }) => url)).toEqual(['/apis/apps/v1']);
    expect(proxy.requests[0].headers['user-agent']).toMatch(/^kube-ownership\/\d/);
  });

  it.each(['aggregated', 'plain'])('has the catalog that kubectl has, from %s discovery', async (form) => {
    const { cluster, proxy, bash, dir } = await proxied();
    if (form === 'plain') proxy.inject(plainDiscovery);
    const isBuiltIn = (apiVersion) => /^v1$|^[a-z]+\/|\.k8s\.io\//.test(apiVersion);
    const table = await bash(`kubectl --cache-dir ${dir} api-resources --no-headers || true`);
    const rows = table
      .trim()
      .split('\n')
      .map((row) => row.split(/\s+/));
    const expected = rows.filter((row) => isBuiltIn(row.at(-3))).map((row) => [row[0], ...row.slice(-3)].join(' '));

    const { resources } = await cluster.catalog();
    const found = resources
      .filter(({ apiVersion }) => isBuiltIn(apiVersion))
      .map(({ plural, apiVersion, namespaced, kind }) => [plural, apiVersion, namespaced, kind].join(' '));
    expect(found.sort()).toEqual(expected.sort());
    expect(new Set(resources.map(groupKindOf)).size).toBe(resources.length);
  });

  it('says what was probably meant by an unknown kind, and does not ask again on each keystroke', async () => {
    const { cluster, proxy } = await proxied({ timing: { rediscovery: never } });
    expect(await failureOf(cluster.resource('apps/v1beta1', 'Deployment'))).toMatchObject({
      reason: 'unknown-kind',
      message: 'Cluster "lab" has no kind Deployment in apps/v1beta1. It has Deployment in apps/v1.',
    });
    const sent = proxy.requests.length;
    for (const apiVersion of ['', 'a', 'ap', 'apps/', 'apps/v', '../..', 'v1/secrets?watch=1', 'a/b/c'])
      expect((await failureOf(cluster.resource(apiVersion, 'Unheard'))).message).toContain('install its CRD');
    expect(proxy.requests.length).toBe(sent);
  });

  it('does not keep a failure', async () => {
    const { cluster, proxy } = await proxied();
    proxy.inject(status(403, 'Forbidden'), { times: 1 });
    expect((await failureOf(cluster.resource('v1', 'Pod'))).reason).toBe('forbidden');
    expect((await cluster.resource('v1', 'Pod')).plural).toBe('pods');
  });
});

describeWith()('schemas', () => {
  it('reads one document for all callers, and keeps the shape', async () => {
    const { cluster, sent } = await proxied({ user: 'nobody', timing: { schemas: never } });
    const deployments = await cluster.resource('apps/v1', 'Deployment');
    const shapes = await times(20, () => cluster.shape(deployments));
    shapes.push(await cluster.shape(deployments));

    expect(new Set(shapes).size).toBe(1);
    const containers = ['spec', 'template', 'spec', 'containers'].reduce(childShape, shapes[0]);
    expect(containers).toMatchObject({ merge: 'keyed', keys: ['name'] });
    expect(sent(/openapi/).map(({ url }) => url)).toEqual(['/openapi/v3', '/openapi/v3/apis/apps/v1']);
  });

  it('has no shape where the server publishes no OpenAPI v3', async () => {
    const { cluster, proxy } = await proxied();
    proxy.inject(status(404, 'NotFound'), { when: /openapi/ });
    expect(await cluster.shape(await cluster.resource('v1', 'Pod'))).toBeUndefined();
  });

  it('follows a CRD that is installed, changed and removed, and leaves other shapes alone', async () => {
    const { cluster, driver, namespace } = await proxied({ timing: { rediscovery: 200, schemas: 200 } });
    const definition = widgetDefinition({ size: { type: 'integer' } });
    const apiVersion = `${definition.spec.group}/v1`;
    const url = `${definitions}/${definition.metadata.name}`;
    const jobs = await cluster.resource('batch/v1', 'Job');
    const jobShape = await cluster.shape(jobs);
    expect((await failureOf(cluster.resource(apiVersion, 'Widget'))).reason).toBe('unknown-kind');

    await driver.must('POST', definitions, definition);
    const widgets = await eventually(() => cluster.resource(apiVersion, 'Widget'));
    const fields = async () => [...childShape(await cluster.shape(widgets), 'spec').fields.keys()].sort();
    await eventually(async () => expect(await fields()).toEqual(['size']));

    const path = '/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/colour';
    await driver.must('PATCH', url, [{ op: 'add', path, value: { type: 'string' } }], 'application/json-patch+json');
    await eventually(async () => expect(await fields()).toEqual(['colour', 'size']));
    expect(await cluster.shape(jobs)).toBe(jobShape);

    expect(await cluster.get({ resource: widgets, namespace, name: 'absent' })).toBeUndefined();
    await driver.must('DELETE', url);
    await eventually(async () => {
      expect((await failureOf(cluster.get({ resource: widgets, namespace, name: 'a' }))).reason).toBe('unknown-kind');
      expect((await failureOf(cluster.resource(apiVersion, 'Widget'))).reason).toBe('unknown-kind');
    });
  });

  it('announces a new kind with no call to prompt it, and then knows it', async () => {
    const { cluster, driver, sent } = await proxied({ timing: { rediscovery: never, schemas: 200 } });
    const definition = widgetDefinition({});
    const resolve = () => cluster.resource(`${definition.spec.group}/v1`, 'Widget');
    await failureOf(resolve());
    const controller = new AbortController();
    onTestFinished(() => controller.abort());
    let found;
    cluster.watchSchemas(async () => (found ??= await resolve().catch(() => undefined)), controller.signal);
    await eventually(() => expect(sent(/openapi/).length).toBeGreaterThan(1));

    await driver.must('POST', definitions, definition);
    await eventually(() => expect(found).toMatchObject({ plural: 'widgets' }));
  });
});
