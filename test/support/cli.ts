import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { eventually } from './eventually';
import { projectRoot } from './programs';

/** The built command line. `npm test` builds it first. */
export const cliPath = path.join(projectRoot, 'dist/cli.js');
export const exampleSnapshot = path.join(projectRoot, 'examples/snapshot');

/** Somewhere to run: a sandbox, or a `scratch()` folder. */
export interface Place {
  dir: string;
  env: NodeJS.ProcessEnv;
}

export async function cli(
  { dir, env }: Place,
  args: string[],
  options: { input?: string | Uint8Array; env?: object } = {},
) {
  const child = spawn(process.execPath, [cliPath, ...args], { cwd: dir, env: { ...env, ...options.env } });
  child.stdin.on('error', () => {}).end(options.input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}

/** A PATH on which the built command line is `kube-ownership`. */
export function pathWithCli({ env }: Place) {
  const { dir } = scratch();
  symlinkSync(cliPath, path.join(dir, 'kube-ownership'));
  return dir + path.delimiter + env.PATH;
}

/** Starts `watch`, and waits until it is watching. */
export async function startWatch({ dir, env }: Place, ...args: string[]) {
  const child = spawn(process.execPath, [cliPath, 'watch', ...args], { cwd: dir, env });
  onTestFinished(() => void child.kill());
  let [stdout, stderr] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (chunk) => (stdout += chunk));
  child.stderr.setEncoding('utf8').on('data', (chunk) => (stderr += chunk));
  await eventually(() => expect(stderr).toContain('Watching'));
  return {
    /** Interrupts it once it has printed `last`, and gives all that it printed. */
    async stopAfter(last: string) {
      await eventually(() => expect(stdout).toContain(last));
      child.kill('SIGINT');
      expect(await once(child, 'close')).toEqual([0, null]);
      return stdout;
    },
  };
}

/** An empty folder for one test, whose environment leads to no cluster. */
export function scratch() {
  const dir = mkdtempSync(path.join(os.tmpdir(), 'kube-ownership-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const write = (name: string, content: string | Uint8Array) => {
    const file = path.join(dir, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  };
  return { dir, write, env: { PATH: process.env.PATH, HOME: dir, KUBECONFIG: path.join(dir, 'no-kubeconfig') } };
}
