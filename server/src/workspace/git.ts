import path from 'node:path';
import { asFailure, Failure } from '../core/failure';
import { foldersAbove } from './disk';
import type { FileReader } from './files';
import { findProgram, offline, runProgram } from './program';

const mostFiles = 100;

/** The top folder of the Git checkout that a folder lies in. */
export async function repositoryOf(folder: string, files: FileReader): Promise<string | undefined> {
  for (const each of [folder, ...foldersAbove(folder)]) if (await files.kindOf(path.join(each, '.git'))) return each;
  return undefined;
}

/** HEAD's text of the files below a folder that may have been changed or deleted since. None where Git cannot tell. */
export async function committedVersions(
  folder: string,
  isWanted: (name: string) => boolean,
  env: NodeJS.ProcessEnv,
): Promise<Map<string, string>> {
  const changed = await git(folder, env, 'diff-index', '--relative', '--name-only', '-z', '--diff-filter=DMT', 'HEAD');
  const versions = new Map<string, string>();
  for (const name of (changed ?? '').split('\0').filter(isWanted).slice(0, mostFiles)) {
    const text = await git(folder, env, 'cat-file', 'blob', `HEAD:./${name}`);
    if (text !== undefined) versions.set(name, text);
  }
  return versions;
}

async function git(folder: string, env: NodeJS.ProcessEnv, ...args: string[]): Promise<string | undefined> {
  const program = await findProgram('git', env);
  if (!program) return undefined;
  // A file system monitor is a program that the checkout's configuration names.
  const running = runProgram(program, ['-C', folder, '-c', 'core.fsmonitor=false', ...args], { env: offline(env) });
  const result = await running.catch(asFailure);
  return result instanceof Failure || !('output' in result) ? undefined : result.output;
}
