import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import pLimit from 'p-limit';
import { productRequests } from '../support/audit';
import { cli } from '../support/cli';
import type { Sandbox } from '../support/sandbox';
import { workloads } from './editing';
import { faster, medianTime, ms, type Result, spawnServer, time } from './measure';

const [objects, releases, revisions] = [20, 500, 10];

export async function benchHelm(box: Sandbox): Promise<Result[]> {
  const documents = workloads(objects)
    .split(/^---\n/m)
    .filter(Boolean);
  for (const [index, document] of documents.entries())
    box.write(`shop/templates/web-${index}.yaml`, document.replace('256Mi', `{{ .Values.web${index}.memory }}`));
  box.write('shop/Chart.yaml', 'apiVersion: v2\nname: shop\nversion: 1.0.0\n');
  box.write('shop/values.yaml', documents.map((_, index) => `web${index}:\n  memory: 256Mi\n`).join(''));
  box.write('prod.yaml', 'web1:\n  memory: 257Mi\n');
  await box.bash('helm install shop shop -f prod.yaml');
  return [...(await editing(box)), await finding(box)];
}

/** Typing in the values of a chart, beside Helm's dry run and `kubectl diff` of what it prints. */
async function editing(box: Sandbox): Promise<Result[]> {
  const reference = await medianTime(9, () =>
    box.bash(`helm upgrade shop shop -f prod.yaml --set web1.memory=1Gi --dry-run=server | sed -n '/^MANIFEST:/,$p' | tail -n +2 >next.txt
      kubectl diff --server-side --field-manager=helm -f next.txt | grep -q 'memory: 1Gi'`),
  );
  const results = [];
  for (const name of ['prod.yaml', 'shop/values.yaml']) {
    const { server, type } = await opened(box, name);
    const edit = await medianTime(30, (run) => type(String(1 + (run % 8))));
    results.push(
      faster(
        `Edit in ${name === 'prod.yaml' ? 'a values file' : 'the values.yaml'} of a ${objects}-object chart`,
        edit,
        reference,
        2,
      ),
    );
    server.stop();
  }

  const { server, type, file } = await opened(box, 'prod.yaml');
  let most = 0;
  const counting = setInterval(() => (most = Math.max(most, server.childCount())), 5);
  const blame = () => server.request('kubeOwnership/blame', { uri: file.uri });
  let last: Promise<unknown>;
  for (const key of '1234568912') {
    last = Promise.all([type(key), blame()]);
    await sleep(60);
  }
  await last;
  await server.untilIdle();
  clearInterval(counting);
  server.stop();
  const burst = {
    work: 'Ten keystrokes there, 60 ms apart, with blame on',
    ours: `${most} render at once`,
    reference: '',
    goal: 'one render at a time',
    met: most === 1,
  };
  return [...results, burst];
}

async function opened(box: Sandbox, name: string) {
  const server = await spawnServer(box, { applier: 'auto', fieldManager: null });
  const file = await server.open(name);
  await file.diagnostics([]);
  await server.untilIdle();
  const [lens] = await file.lenses();
  if (!lens.command.title.endsWith('no change')) throw new Error(`Not checked as the release: ${lens.command.title}`);
  return { server, file, type: server.typist(file, name === 'prod.yaml' ? '25|7Mi' : '25|6Mi') };
}

/** Among other releases, none of which has a label that names its chart. */
async function finding(box: Sandbox): Promise<Result> {
  const namespace = `${box.namespace}-others`;
  await box.driver.must('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
  const limit = pLimit(16);
  const create = (plural: string, object: object) =>
    limit(() => box.driver.must('POST', `/api/v1/namespaces/${namespace}/${plural}`, object));
  const others = Array.from({ length: releases - 1 }, (_, index) => `other-${index}`).flatMap((name) => {
    const record = gzipSync(JSON.stringify({ name, namespace, chart: { metadata: { name } } })).toString('base64');
    const annotations = { 'meta.helm.sh/release-name': name, 'meta.helm.sh/release-namespace': namespace };
    const member = create('configmaps', {
      metadata: { name, annotations, labels: { 'app.kubernetes.io/managed-by': 'Helm' } },
    });
    const records = Array.from({ length: revisions }, (_, index) => {
      const labels = {
        owner: 'helm',
        name,
        version: `${index + 1}`,
        status: index + 1 === revisions ? 'deployed' : 'superseded',
      };
      return create('secrets', {
        metadata: { name: `sh.helm.release.v1.${name}.v${index + 1}`, labels },
        stringData: { release: record },
      });
    });
    return [member, ...records];
  });
  await Promise.all(others);

  const downloads = () =>
    productRequests(box.plane).filter(({ verb, objectRef }) => verb === 'get' && objectRef?.resource === 'secrets')
      .length;
  const before = downloads();
  const elapsed = await time(async () => {
    const { status, stdout } = await cli(box, ['check', 'shop']);
    if (status !== 0 || !stdout.includes(`in ${objects} objects`)) throw new Error(stdout);
  });
  const count = downloads() - before;
  await box.driver.must('DELETE', `/api/v1/namespaces/${namespace}/secrets`);
  return {
    work: `\`check\` of that chart among ${releases} releases of ${revisions} revisions`,
    ours: `${count} records downloaded, ${ms(elapsed)}`,
    reference: `${releases * revisions} records`,
    goal: 'at most 20 records',
    met: count <= 20,
  };
}
