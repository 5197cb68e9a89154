import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openSnapshot } from '../../server/src/cluster/snapshot';
import { childShape } from '../../server/src/core/fields/shape';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { projectRoot } from '../support/programs';
import { all, configMaps, failureOf } from './objects';
import { definitions, proxied, widgetDefinition } from './support';

describeWith()("a snapshot of kubectl's output", () => {
  it.each(['yaml', 'json'])('holds what the cluster holds, from %s', async (format) => {
    const { cluster, create, bash, dir, namespace } = await proxied();
    const piece = fc.constantFrom(
      ...'\n|\n| | |\t|\r|- |---|items:|: |#|"|\'|\\|{|]|on|null|1e3|0644|한|🙂|a long run of words '.split('|'),
    );
    const texts = fc.sample(fc.string({ unit: piece, maxLength: 30 }), { numRuns: 300, seed: 1 });
    const labels = { dumped: 'yes' };
    await create('a', Object.fromEntries(texts.map((text, index) => [`k${index}`, text])), { labels });
    await create('b', { ['k'.repeat(200)]: 'long key', y: 'n', 1: '1' }, { labels });
    await bash(`kubectl get cm -l dumped -o ${format} --show-managed-fields > dump`);

    const snapshot = await openSnapshot(path.join(dir, 'dump'));
    for (const metadataOnly of [false, true]) {
      const selection = { resource: configMaps, namespace, labels, metadataOnly };
      expect(await all(snapshot.list(selection))).toEqual(await all(cluster.list(selection)));
    }
  });

  it('is made by the recipe in the docs', async () => {
    const { bash, create, dir, namespace, at } = await proxied();
    const live = await create('a', { n: '1' });
    const docs = readFileSync(path.join(projectRoot, 'docs/snapshots.md'), 'utf8');
    const [recipe] = /mkdir snapshot[^`]+/.exec(docs);
    await eventually(() => bash(`rm -rf snapshot\n${recipe.replace('-n shop', `-n ${namespace}`)}`));
    expect(await (await openSnapshot(path.join(dir, 'snapshot'))).get(at('a'))).toEqual(live);
  });

  it('names the flag that was left out', async () => {
    const { create, bash, dir, at } = await proxied();
    await create('a', { n: '1' });
    await bash('kubectl get cm -o yaml > dump');
    const snapshot = await openSnapshot(path.join(dir, 'dump'));
    expect((await failureOf(snapshot.get(at('a')))).message).toContain('--show-managed-fields');
  });

  it('takes kinds and shapes from its CRDs, and converts between their versions as the server does', async () => {
    const { cluster, driver, bash, dir, namespace } = await proxied({ timing: { rediscovery: 100 } });
    const definition = widgetDefinition({ size: { type: 'integer', default: 3 } }, ['v1', 'v2']);
    const { group } = definition.spec;
    await driver.must('POST', definitions, definition);
    const widget = { apiVersion: `${group}/v1`, kind: 'Widget', metadata: { name: 'a' }, spec: {} };
    await eventually(() => driver.must('POST', `/apis/${group}/v1/namespaces/${namespace}/widgets`, widget));
    await eventually(() =>
      bash(`kubectl get widgets.v1.${group}/a crd/widgets.${group} -o yaml --show-managed-fields > dump`),
    );

    const snapshot = await openSnapshot(path.join(dir, 'dump'));
    const resource = await snapshot.resource(`${group}/v2`, 'Widget');
    expect(resource).toEqual({
      ...(await eventually(() => cluster.resource(`${group}/v2`, 'Widget'))),
      verbs: resource.verbs,
    });
    expect(['spec', 'size'].reduce(childShape, await snapshot.shape(resource)).default).toBe(3);
    expect(await snapshot.shape(resource)).toBe(await snapshot.shape(resource));
    const address = { resource, namespace, name: 'a' };
    expect(await snapshot.get(address)).toEqual(await cluster.get(address));
  });

  it('gives the command that dumps a built-in kind in the version that is needed', async () => {
    const { bash, dir, namespace } = await proxied();
    await bash(`kubectl create deployment web --image=web --replicas=0
      kubectl autoscale deployment web --max=3
      mkdir dump && kubectl get hpa.v2.autoscaling -o json --show-managed-fields > dump/a.json`);
    const open = () => openSnapshot(path.join(dir, 'dump'));
    const resource = await (await open()).resource('autoscaling/v1', 'HorizontalPodAutoscaler');
    const address = { resource, namespace, name: 'web' };
    const { message } = await failureOf((await open()).get(address));

    await bash(`${message.split('Add it with: ')[1]} > dump/b.json`);
    expect((await (await open()).get(address)).apiVersion).toBe('autoscaling/v1');
    expect(await all((await open()).list({ resource, namespace }))).toHaveLength(1);
  });
});
