import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { parse } from 'yaml';
import { productRequests } from '../support/audit';
import { cli } from '../support/cli';
import { startFaultProxy } from '../support/fault-proxy';
import { deployment } from '../support/manifests';
import type { Sandbox } from '../support/sandbox';
import { faster, medianTime, medianTimes, type Result, spawnServer } from './measure';

const container =
  'ports:\n  - containerPort: 80\nenv:\n  - name: MODE\n    value: fast\nresources:\n  limits:\n    memory: 256Mi';

/** With no replicas, the controllers have nothing to do while we measure. */
export const workload = (i: number, image = 'nginx:1.25') =>
  deployment({ name: `web-${i}`, replicas: 0, image, container });
export const workloads = (count: number, image?: string, from = 0) =>
  Array.from({ length: count }, (_, i) => workload(from + i, image)).join('---\n');

export async function createWorkloads(box: Sandbox, count: number) {
  const collection = `/apis/apps/v1/namespaces/${box.namespace}/deployments`;
  const limit = pLimit(8);
  const apply = (i) =>
    box.driver.must(
      'PATCH',
      `${collection}/web-${i}?fieldManager=gitops`,
      parse(workload(i)),
      'application/apply-patch+yaml',
    );
  await Promise.all(Array.from({ length: count }, (_, i) => limit(apply, i)));
  while (
    (await box.driver.must('GET', collection)).items.some(
      ({ status }) => !status.conditions?.some(({ reason }) => reason === 'NewReplicaSetAvailable'),
    )
  )
    await sleep(1000);
}

/** Edits, hovers and `check`, each beside kubectl on the same file. */
export async function benchEditing(box: Sandbox): Promise<Result[]> {
  await createWorkloads(box, 200);
  box.write('one/web.yaml', workload(0, 'nginx:1.26'));
  box.write('many/web.yaml', workloads(200, 'nginx:1.26'));
  const kubectlDiff =
    (file: string, ...flags: string[]) =>
    async () => {
      const { status, stderr } = await box.run('kubectl', [
        'diff',
        '--server-side',
        '--field-manager=gitops',
        '-f',
        file,
        ...flags,
      ]);
      if (status !== 1) throw new Error(`kubectl diff: ${status} ${stderr}`);
    };
  const check =
    (...flags: string[]) =>
    async () => {
      const { stdout } = await cli(box, ['check', 'many/web.yaml', ...flags]);
      if (!stdout.startsWith('No findings in 200 objects')) throw new Error(stdout);
    };
  const diffOne = await medianTime(9, kubectlDiff('one/web.yaml'));
  const [diffMany, confirmed, local] = await medianTimes(15, [
    kubectlDiff('many/web.yaml'),
    check(),
    check('--no-dry-run'),
  ]);
  const get = await medianTime(9, () =>
    box.run('kubectl', ['get', 'deployment', 'web-0', '-o', 'yaml', '--show-managed-fields']),
  );

  const server = await spawnServer(box);
  const editing = async (name: string) => {
    const file = await server.open(name);
    await file.diagnostics([]);
    await sleep(3000);
    const type = server.typist(file, 'nginx:1.2|6');
    return { file, time: await medianTime(100, (run) => type(String(run % 10))) };
  };
  const one = await editing('one/web.yaml');
  const requests = productRequests(box.plane).length;
  const hover = await medianTime(100, () => one.file.hover('image'));
  const hoverRequests = productRequests(box.plane).length - requests;
  const many = await editing('many/web.yaml');
  server.stop();

  const proxy = await startFaultProxy(box.plane, { latency: 50 });
  const far = `--kubeconfig=${proxy.kubeconfig('admin', box.namespace)}`;
  const hovering = faster(`Hover (${hoverRequests} requests)`, hover, get, 20);
  const results = [
    faster('Edit to diagnostics, one object', one.time, diffOne, 10),
    faster('Edit to diagnostics, file of 200 objects', many.time, diffMany, 50),
    { ...hovering, goal: `${hovering.goal}, and no request`, met: hovering.met && hoverRequests === 0 },
    faster('`check` of 200 objects, with dry runs', confirmed, diffMany, 1.5),
    faster('The same without dry runs', local, diffMany, 3),
    faster(
      'With dry runs, through 50 ms of latency',
      await medianTime(3, check(far)),
      await medianTime(1, kubectlDiff('many/web.yaml', far)),
      8,
    ),
  ];
  await proxy.close();
  return [...results, await memory(box)];
}

async function memory(box: Sandbox): Promise<Result> {
  const server = await spawnServer(box);
  const typists = [];
  for (let i = 0; i < 20; i++) {
    const file = await server.open(`parts/${i}.yaml`, workloads(3, undefined, 3 * i));
    await file.diagnostics([]);
    typists.push(server.typist(file, 'nginx:1.2|5'));
  }
  const samples = [];
  for (let edit = 1; edit <= 10_000; edit++) {
    await typists[edit % 20](String(edit % 7));
    if (edit % 2500 === 0) samples.push(await server.heapMegabytes());
  }
  const peak = Math.round(server.peakMegabytes());
  server.stop();
  return {
    work: 'Memory with 20 files open: peak resident, and live heap after each 2,500 edits',
    ours: `${peak} MB; ${samples.map((each) => each.toFixed(1)).join(', ')} MB`,
    reference: '',
    goal: 'under 150 MB; the heap grows by under a tenth',
    met: peak < 150 && samples[3] < samples[0] * 1.1,
  };
}
