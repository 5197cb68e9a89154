import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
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
