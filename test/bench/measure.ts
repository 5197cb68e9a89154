import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { cliPath } from '../support/cli';
import { attach } from '../support/lsp';
import type { Sandbox } from '../support/sandbox';

export interface Result {
  work: string;
  ours: string;
  reference: string;
  goal: string;
  met: boolean;
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const ms = (time: number) => `${time.toFixed(time < 10 ? 1 : 0)} ms`;

export async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

type Work = (round: number) => Promise<unknown>;

/**
 * The median time of each piece of work, after a round that warms the caches. They take turns, so that a slow spell of
 * the machine falls on all alike.
 */
export async function medianTimes(rounds: number, works: Work[]): Promise<number[]> {
  const times = works.map(() => []);
  for (let round = 0; round <= rounds; round++)
    for (const [i, work] of works.entries()) times[i].push(await time(() => work(round)));
  return times.map((each) => median(each.slice(1)));
}

export const medianTime = async (rounds: number, work: Work) => (await medianTimes(rounds, [work]))[0];

export function faster(work: string, ours: number, reference: number, factor: number): Result {
  return {
    work,
    ours: `${ms(ours)} (${(reference / ours).toFixed(1)}×)`,
    reference: ms(reference),
    goal: `${factor}×`,
    met: reference / ours >= factor,
  };
}

const reportHeapOnSignal = `process.on('SIGUSR2', () => { gc(); process.send(process.memoryUsage().heapUsed); })`;

/** The built language server in a process of its own, as an editor runs it. */
export async function spawnServer(box: Sandbox, settings: object = {}) {
  const probe = ['--expose-gc', `--import=data:text/javascript,${reportHeapOnSignal}`];
  const child = spawn(process.execPath, [...probe, cliPath, 'lsp'], {
    env: box.env,
    stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
  });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const client = await attach(connection, box.dir, {
    context: 'lab',
    applier: 'kubectl-server-side',
    fieldManager: 'gitops',
    ...settings,
  });
  const proc = (file: string) => readFileSync(`/proc/${child.pid}/${file}`, 'utf8');
  /** Its own, and that of the programs that it has run. */
  const cpuSeconds = () =>
    proc('stat')
      .split(' ')
      .slice(13, 17)
      .reduce((sum, ticks) => sum + Number(ticks), 0) / 100;
  const childCount = () => proc(`task/${child.pid}/children`).split(' ').filter(Boolean).length;
  async function untilIdle() {
    let before: number;
    do {
      before = cpuSeconds();
      await sleep(1500);
    } while (cpuSeconds() - before > 0.02 || childCount() > 0);
  }
  const status = (field: string) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(proc('status'))[1]) / 1024;

  /** Resolves with the next diagnostics that satisfy `accept`, without the delay of polling. */
  const published = (accept: (params) => boolean) =>
    new Promise<void>((resolve) => {
      const listener = (method, params) => {
        if (method !== 'textDocument/publishDiagnostics' || !accept(params)) return;
        client.listeners.delete(listener);
        resolve();
      };
      client.listeners.add(listener);
    });

  /** Gives a way to overwrite one character of an open file, which resolves when that version's diagnostics arrive. */
  function typist(file, needle: string) {
    const start = file.at(needle);
    const range = { start, end: { ...start, character: start.character + 1 } };
    let version = 1;
    return async (text: string) => {
      const textDocument = { uri: file.uri, version: ++version };
      const arrival = published((params) => params.uri === file.uri && params.version === textDocument.version);
      await client.notify('textDocument/didChange', { textDocument, contentChanges: [{ range, text }] });
      await arrival;
      client.notifications.length = 0;
    };
  }

  /** Resident size swings by a tenth with the collector, so growth is judged by what a collection leaves. */
  async function heapMegabytes() {
    child.kill('SIGUSR2');
    const [bytes] = await once(child, 'message');
    return bytes / 2 ** 20;
  }

  const stop = () => (connection.dispose(), child.kill());
  return {
    ...client,
    published,
    typist,
    stop,
    heapMegabytes,
    peakMegabytes: () => status('VmHWM'),
    cpuSeconds,
    childCount,
    untilIdle,
  };
}
