import { setTimeout as sleep } from 'node:timers/promises';
import type { Sandbox } from '../support/sandbox';
import { createWorkloads, workloads } from './editing';
import { faster, medianTime, type Result, spawnServer } from './measure';

const patch =
  'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web-1\nspec:\n  minReadySeconds: 1\n  revisionHistoryLimit: 5\n';

/** Typing in an overlay of 500 objects, beside `kubectl diff -k`. */
export async function benchOverlay(box: Sandbox): Promise<Result[]> {
  await createWorkloads(box, 500);
  box.write('base/all.yaml', workloads(500));
  box.write('base/kustomization.yaml', 'resources: [all.yaml]\n');
  box.write('prod/patch.yaml', patch);
  box.write('prod/kustomization.yaml', 'resources: [../base]\npatches:\n  - path: patch.yaml\n');
  const diff = await medianTime(3, async () => {
    const { status, stderr } = await box.run('kubectl', [
      'diff',
      '--server-side',
      '--field-manager=gitops',
      '-k',
      'prod',
    ]);
    if (status !== 1) throw new Error(`kubectl diff: ${status} ${stderr}`);
  });

  const results = [];
  for (const [name, needle] of [
    ['base/all.yaml', 'memory: 25|6Mi'],
    ['prod/patch.yaml', 'minReadySeconds: |1'],
  ]) {
    const { server, type } = await editing(box, name, needle);
    const edit = await medianTime(40, (run) => type(String(2 + (run % 8))));
    results.push(
      faster(
        `Edit of a value in ${name.startsWith('base') ? 'the base' : 'a patch'} of a 500-object overlay`,
        edit,
        diff,
        50,
      ),
    );
    server.stop();
  }
  return [
    ...results,
    await keystrokes(box, 'a value', 'minReadySeconds: |1', [...'2345678923']),
    await keystrokes(box, 'a key, which takes the real program', 'revisionHistoryLimi|t', [...'abcdefghit']),
  ];
}

async function editing(box: Sandbox, name: string, needle: string) {
  const server = await spawnServer(box);
  const file = await server.open(name);
  await server.published(({ uri }) => uri === file.uri);
  await server.untilIdle();
  await file.diagnostics([]);
  return { server, type: server.typist(file, needle) };
}

async function keystrokes(box: Sandbox, what: string, needle: string, keys: string[]): Promise<Result> {
  const { server, type } = await editing(box, 'prod/patch.yaml', needle);
  const start = server.cpuSeconds();
  let most = 0;
  const counting = setInterval(() => (most = Math.max(most, server.childCount())), 10);
  let last: Promise<void>;
  for (const key of keys) {
    last = type(key);
    await sleep(300);
  }
  await last;
  await server.untilIdle();
  clearInterval(counting);
  const seconds = server.cpuSeconds() - start;
  server.stop();
  return {
    work: `Ten keystrokes there in ${what}, 300 ms apart`,
    ours: `${most} render at once, ${seconds.toFixed(1)} CPU-seconds`,
    reference: '',
    goal: 'one render at a time; under 5 CPU-seconds',
    met: most === 1 && seconds < 5,
  };
}
