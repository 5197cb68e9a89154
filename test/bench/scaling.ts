import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { configMap } from '../support/manifests';
import type { Sandbox } from '../support/sandbox';
import { ms, type Result, spawnServer, time } from './measure';

const keys = (count: number, value: string) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`k${i}`, value]));

function definition(name: string, properties: number) {
  const fields = Array.from(
    { length: properties },
    (_, i) => `            field${i}:\n              type: string\n`,
  ).join('');
  return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ${name}.bench.example.com
spec:
  group: bench.example.com
  scope: Namespaced
  names: {kind: K${name}, plural: ${name}}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
${fields}`;
}

/** Each gives the documents for a size from 1 to 4, where 4 is the size named. */
const shapes: Record<string, (size: number) => string[]> = {
  '2,000 objects': (size) =>
    Array.from({ length: 500 * size }, (_, i) => configMap(keys(10, 'value'), `many-${size}-${i}`)),
  'A 1 MB ConfigMap': (size) => [
    configMap({ blob: `|\n${`    ${'x'.repeat(99)}\n`.repeat(2500 * size)}` }, `large-${size}`),
  ],
  'A map of 20,000 keys': (size) => [configMap(keys(5000 * size, 'value'), `wide-${size}`)],
  'A CRD of 20,000 lines': (size) => [definition(`things${size}`, 2500 * size)],
};

/** Resident size grows in steps of several megabytes, so a smaller figure is no base for a ratio. */
const leastMegabytes = 10;

/** Opens each shape at a quarter of its size and in full, while hovering in another file. */
export async function benchScaling(box: Sandbox): Promise<Result[]> {
  const results = [];
  for (const [work, make] of Object.entries(shapes)) {
    const [quarter, full] = [await open(box, make(1)), await open(box, make(4))];
    results.push({
      work: `${work}: open to diagnostics, added memory, slowest hover meanwhile`,
      ours: `${ms(full.time)}, ${full.megabytes.toFixed(0)} MB, ${ms(full.slowestHover)}`,
      reference: `a quarter of it: ${ms(quarter.time)}, ${quarter.megabytes.toFixed(0)} MB`,
      goal: `under 5× a quarter's time and memory (taken as at least ${leastMegabytes} MB); hovers within 1 s`,
      met:
        full.time < 5 * quarter.time &&
        full.megabytes < 5 * Math.max(leastMegabytes, quarter.megabytes) &&
        full.slowestHover < 1000,
    });
  }
  return results;
}

async function open(box: Sandbox, documents: string[]) {
  for (const document of documents) {
    const object = parse(document, { uniqueKeys: false });
    const collection =
      object.kind === 'ConfigMap'
        ? `/api/v1/namespaces/${box.namespace}/configmaps`
        : '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
    await box.driver.must(
      'PATCH',
      `${collection}/${object.metadata.name}?fieldManager=gitops`,
      object,
      'application/apply-patch+yaml',
    );
  }
  await sleep(2000);
  const server = await spawnServer(box, { dryRun: 'never' });
  const small = await server.open('small/small.yaml', configMap({ mode: 'fast' }, 'kube-root-ca.crt'));
  await small.diagnostics([]);
  const before = server.peakMegabytes();

  let isDone = false;
  let slowestHover = 0;
  const hovering = (async () => {
    for (; !isDone; await sleep(20)) slowestHover = Math.max(slowestHover, await time(() => small.hover('mode')));
  })();
  const elapsed = await time(async () => {
    const arrival = server.published(({ uri }) => uri.endsWith('large.yaml'));
    await server.open('large/large.yaml', documents.join('---\n'));
    await arrival;
  });
  const { diagnostics } = server.sent('textDocument/publishDiagnostics').at(-1);
  if (diagnostics.length > 0) throw new Error(diagnostics[0].message);
  isDone = true;
  await hovering;
  const megabytes = server.peakMegabytes() - before;
  server.stop();
  return { time: elapsed, megabytes, slowestHover };
}
