import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { startFaultProxy } from '../support/fault-proxy';
import { configMap } from '../support/manifests';
import type { Sandbox } from '../support/sandbox';
import { type Result, spawnServer } from './measure';

const filler = 'x'.repeat(1500);
const settings = (i: number) => configMap({ text: filler }, `settings-${i}`);

/** What following the cluster costs, in a namespace of 3,000 ConfigMaps. */
export async function benchWatching(box: Sandbox): Promise<Result[]> {
  const limit = pLimit(8);
  await Promise.all(Array.from({ length: 3000 }, (_, i) => limit(() => apply(box, i, 'gitops', { text: filler }))));
  return [await typingAName(box, 5), await typingAName(box, 40), await busyObject(box)];
}

function apply(box: Sandbox, i: number, manager: string, data: object) {
  const name = `settings-${i}`;
  const url = `/api/v1/namespaces/${box.namespace}/configmaps/${name}?fieldManager=${manager}`;
  const object = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data };
  return box.driver.must('PATCH', url, object, 'application/apply-patch+yaml');
}

async function withOpenFiles(box: Sandbox, count: number, options: object) {
  const server = await spawnServer(box, options);
  const files = [];
  for (let i = 0; i < count; i++) box.write(`open-${count}/${i}.yaml`, settings(i));
  for (let i = 0; i < count; i++) files.push(await server.open(`open-${count}/${i}.yaml`));
  for (const file of files) await file.diagnostics([]);
  await server.untilIdle();
  return { server, files };
}

async function typingAName(box: Sandbox, openFiles: number): Promise<Result> {
  const proxy = await startFaultProxy(box.plane);
  const { server, files } = await withOpenFiles(box, openFiles, {
    kubeconfig: proxy.kubeconfig('admin', box.namespace),
  });
  const [requests, bytes] = [proxy.requests.length, proxy.load.bytes];
  const type = server.typist(files[0], 'setting|s-0');
  for (const key of 'abcdefghij') await Promise.all([type(key), sleep(400)]);
  await server.untilIdle();
  const lists = proxy.requests
    .slice(requests)
    .filter(({ url }) => /configmaps(\?|$)/.test(url) && !/watch=|fieldSelector=/.test(url));
  const kilobytes = (proxy.load.bytes - bytes) / 1000;
  server.stop();
  await proxy.close();
  return {
    work: `Ten keystrokes in a name, ${openFiles} of 3,000 ConfigMaps open`,
    ours: `${lists.length} lists, ${kilobytes.toFixed(0)} kB downloaded`,
    reference: '',
    goal: 'no list of the collection',
    met: lists.length === 0,
  };
}

async function busyObject(box: Sandbox): Promise<Result> {
  let changes = 0;
  const costWith = async (openFiles: number) => {
    const { server, files } = await withOpenFiles(box, openFiles, { hasOwnInterface: true });
    const change = () => Promise.all([apply(box, 0, 'busy', { count: String(++changes) }), sleep(50)]);
    for (let i = 0; i < 20; i++) await change();
    server.notifications.length = 0;
    const start = server.cpuSeconds();
    for (let i = 0; i < 200; i++) await change();
    const seconds = server.cpuSeconds() - start;
    const redone = new Set(server.sent('kubeOwnership/status').map(({ uri }) => uri));
    server.stop();
    return { seconds, redone: redone.size, isOnlyHolder: redone.size === 1 && redone.has(files[0].uri) };
  };
  const [few, many] = [await costWith(10), await costWith(100)];
  const describe = ({ seconds, redone }) => `${redone} file redone, ${seconds.toFixed(1)} CPU-seconds`;
  return {
    work: 'One object changing 20 times a second for 10 s, 100 files open',
    ours: describe(many),
    reference: `10 files open: ${describe(few)}`,
    goal: 'only the file that holds it is redone',
    met: few.isOnlyHolder && many.isOnlyHolder,
  };
}
