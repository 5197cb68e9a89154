import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { asFailure, Failure } from '../core/failure';
import { foldersAbove } from './disk';
import type { FileReader } from './files';
import { findProgram, offline, runProgram } from './program';

const mostFiles = 100;
const mostCommits = 10;
const mostVersions = 50;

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

/** The texts that the files directly in a folder had before the last few commits that changed or deleted one. */
export async function earlierVersions(
  folder: string,
  isWanted: (name: string) => boolean,
  env: NodeJS.ProcessEnv,
): Promise<[name: string, text: string][]> {
  const options = ['--relative', '--raw', '--no-abbrev', '--no-renames', '--diff-filter=DM', '--format=', '-z'];
  const log = await git(folder, env, 'log', `--max-count=${mostCommits}`, ...options, '--', ':(glob)*');
  const changes = [...(log ?? '').matchAll(/:\d+ \d+ (\w+) \w+ [DM]\0([^\0]+)/g)];
  const versions: [string, string][] = [];
  for (const [, blob = '', name = ''] of changes.slice(0, mostFiles)) {
    const text = isWanted(name) ? await git(folder, env, 'cat-file', 'blob', blob) : undefined;
    if (text !== undefined) versions.push([name, text]);
  }
  return versions;
}

/** A checkout's remotes, and the branches that its changes are likely to end up on. */
export async function remotesOf(top: string, env: NodeJS.ProcessEnv): Promise<{ urls: string[]; branches: string[] }> {
  const [remotes, current, defaults] = await Promise.all([
    git(top, env, 'config', '--get-regexp', String.raw`^remote\..*\.(push)?url$`),
    git(top, env, 'symbolic-ref', '--quiet', '--short', 'HEAD'),
    git(top, env, 'for-each-ref', '--format=%(symref:lstrip=3)', 'refs/remotes/*/HEAD'),
  ]);
  const wordsOf = (text = ''): string[] => text.split('\n').filter(Boolean);
  const main = wordsOf(defaults);
  return {
    urls: wordsOf(remotes).map((line) => line.replace(/^\S+ /, '')),
    branches: [...wordsOf(current), ...(main.length > 0 ? main : ['main', 'master'])],
  };
}

/** A file's committed texts, newest first: HEAD's, and those before its last changes. */
export async function pastVersions(file: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const folder = path.dirname(file);
  // A short file that is renamed and edited at once has little left in common with itself.
  const options = [
    `--max-count=${mostVersions}`,
    '--follow',
    '--find-renames=10%',
    '--raw',
    '--no-abbrev',
    '--format=',
  ];
  const log = await git(folder, env, 'log', ...options, '--', `:(literal)${path.basename(file)}`);
  const changes = [...(log ?? '').matchAll(/^:\d+ \d+ (\w+) (\w+)/gm)];
  const blobs = new Set(
    changes.flatMap(([, before = '', after = '']) => [after, before]).filter((blob) => /[^0]/.test(blob)),
  );
  if (blobs.size === 0) return [];
  const separator = randomUUID();
  const texts = await gitWithInput(folder, env, ['cat-file', `--batch=${separator}`], [...blobs].join('\n'));
  return (texts ?? '')
    .split(`${separator}\n`)
    .slice(1)
    .map((text) => text.replace(/^\ufeff/, ''));
}

export function git(folder: string, env: NodeJS.ProcessEnv, ...args: string[]): Promise<string | undefined> {
  return gitWithInput(folder, env, args);
}

/** None where Git fails. */
export async function gitBytes(
  folder: string,
  env: NodeJS.ProcessEnv,
  args: string[],
  input: string,
): Promise<Buffer | undefined> {
  const output = await gitWithInput(folder, env, args, input, 'latin1');
  return output === undefined ? undefined : Buffer.from(output, 'latin1');
}

async function gitWithInput(
  folder: string,
  env: NodeJS.ProcessEnv,
  args: string[],
  input?: string,
  encoding?: BufferEncoding,
): Promise<string | undefined> {
  const program = await findProgram('git', env);
  if (!program) return undefined;
  // A file system monitor, and whatever checks a signature, are programs that the checkout's configuration names.
  const running = runProgram(
    program,
    ['-C', folder, '-c', 'core.fsmonitor=false', '-c', 'log.showSignature=false', ...args],
    { env: offline(env), input, encoding },
  );
  const result = await running.catch(asFailure);
  return result instanceof Failure || !('output' in result) ? undefined : result.output;
}
