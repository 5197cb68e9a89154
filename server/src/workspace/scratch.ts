import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { mkdtemp, readdir, realpath, rm } from 'node:fs/promises';
import type { Socket } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { Failure, messageOf } from '../core/failure';
import { entryOf } from '../core/maps';
import { statOf } from './disk';

const commonPrefix = 'kube-ownership-render-';
/** Far longer than any program is allowed to run. */
const abandonedAfterMilliseconds = 10 * 60 * 1000;
const everything = { recursive: true, force: true };

/** For each temporary folder, how the paths of this process's own folders in it begin. */
const prefixes = new Map<string, Promise<string>>();
const inUse = new Set<string>();

/** Lends a private folder. It may get copies of Secrets, so it goes however this process ends. */
export async function withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await makeScratch(os.tmpdir());
  inUse.add(folder);
  try {
    return await use(folder);
  } finally {
    await rm(folder, everything);
    inUse.delete(folder);
  }
}

async function makeScratch(parent: string): Promise<string> {
  try {
    return await realpath(await mkdtemp(await entryOf(prefixes, parent, () => claimPrefix(parent))));
  } catch (error) {
    const message = `Rendering needs a temporary folder: ${messageOf(error)}. Set TMPDIR to a writable one.`;
    throw new Failure('render', message);
  }
}

async function claimPrefix(parent: string): Promise<string> {
  const prefix = path.resolve(parent, `${commonPrefix}${randomUUID()}-`);
  process.once('exit', () => {
    for (const folder of inUse) rmSync(folder, everything);
  });
  if (process.platform !== 'win32') removeAfterDeath(prefix);
  await removeAbandoned(parent).catch(() => undefined);
  return prefix;
}

/** No handler runs on SIGKILL. But a pipe closes when its process dies, and a shell in the background waits for that. */
function removeAfterDeath(prefix: string): void {
  const script = '(read -r _ <&3; command -p rm -rf -- "$0"*) &';
  const shell = spawn('/bin/sh', ['-c', script, prefix], {
    cwd: '/',
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  // Without a shell, the next run removes what is left.
  shell.on('error', () => undefined);
  (shell.stdio[3] as Socket | undefined)?.unref();
}

/** What a power cut has left, or a kill that took the shell too. */
async function removeAbandoned(parent: string): Promise<void> {
  for (const name of (await readdir(parent)).filter((one) => one.startsWith(commonPrefix))) {
    const folder = path.join(parent, name);
    const changed = (await statOf(folder))?.mtimeMs ?? Infinity;
    // Another user's folder cannot be removed.
    if (Date.now() - changed > abandonedAfterMilliseconds) await rm(folder, everything).catch(() => undefined);
  }
}
