import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { Failure } from '../core/failure';
import { decodeText } from '../core/manifest/decode';
import { maxFileSize } from '../core/manifest/limits';
import { isAtOrBelow, readBytes } from './disk';
import { git, gitBytes } from './git';
import { findProgram } from './program';

/** How a checkout's saved files differ from a commit. */
export interface GitChanges {
  commit: string;
  /** Each file that differs, with its text in the commit. A new file's is empty, and so is that of what is no text. */
  before: ReadonlyMap<string, string>;
  deleted: ReadonlySet<string>;
}

/** Larger files are as a rule archives or images, and are not compared. */
const largestCompared = maxFileSize / 8;

/** Since the commit at which HEAD left `ref`. Rejects with a Failure that says what to do. */
export async function changesSince(top: string, ref: string, env: NodeJS.ProcessEnv): Promise<GitChanges> {
  const commit = (await git(top, env, 'merge-base', '--end-of-options', ref, 'HEAD'))?.trim();
  if (!commit) throw new Failure('config', await whyNoMergeBase(top, ref, env));
  const [tracked, staged, untracked, index] = await Promise.all([
    git(top, env, 'diff-index', '--raw', '--no-renames', '--ignore-submodules=dirty', '-z', commit),
    git(top, env, 'diff-index', '--cached', '--name-only', '--no-renames', '-z', commit),
    git(top, env, 'ls-files', '--others', '--exclude-standard', '-z'),
    git(top, env, 'ls-files', '--stage', '-z'),
  ]);
  if (tracked === undefined || staged === undefined || untracked === undefined || index === undefined)
    throw new Failure('config', `Git could not list the changes in ${top}. Run git status to see why.`);
  const filesIn = (names: string): string[] =>
    names.split('\0').flatMap((name) => (name ? path.resolve(top, name) : []));

  const entries = [...tracked.matchAll(/:(\d+) \d+ (\w+) \w+ ([A-Z])\0([^\0]+)/g)].map(
    ([, mode = '', blob = '', status, name = '']) => ({
      isFile: mode.startsWith('100'),
      blob,
      status,
      file: path.join(top, name),
    }),
  );
  const contents = await contentsOf(
    entries.flatMap(({ isFile, blob }) => (isFile ? blob : [])),
    top,
    env,
  );
  const before = new Map(filesIn(untracked).map((file) => [file, '']));
  const surelyChanged = new Set(filesIn(staged));
  for (const { file, blob, status } of entries) {
    const bytes = contents.get(blob);
    // This form of diff runs no filter of the checkout's, and so also lists a file that has merely been touched.
    const isSame = status === 'M' && bytes && !surelyChanged.has(file) && (await holds(file, bytes));
    if (!isSame) before.set(file, bytes ? decodeText(bytes) : '');
  }
  const links = [...index.matchAll(/(?:^|\0)120000 \w+ \d\t([^\0]+)/g)].map(([, name = '']) => path.join(top, name));
  const deleted = new Set(entries.flatMap(({ status, file }) => (status === 'D' ? file : [])));
  for (const [alias, file] of await aliasesOf([...before.keys()], links, top)) {
    before.set(alias, before.get(file) ?? '');
    if (deleted.has(file)) deleted.add(alias);
  }
  return { commit, before, deleted };
}

/** A checkout may have turned the line endings. */
async function holds(file: string, bytes: Buffer): Promise<boolean> {
  const saved = await readBytes(file).catch(() => undefined);
  const withLf = (content: Uint8Array): string => Buffer.from(content).toString('latin1').replaceAll('\r\n', '\n');
  return saved !== undefined && withLf(saved) === withLf(bytes);
}

/** The further paths by which symbolic links lead to some files. */
async function aliasesOf(
  files: readonly string[],
  links: readonly string[],
  top: string,
): Promise<[alias: string, file: string][]> {
  const realTop = await realpath(top);
  const aliases = links.map(async (link): Promise<[string, string][]> => {
    const real = await realpath(link).catch(() => undefined);
    const target = real && path.join(top, path.relative(realTop, real));
    return target
      ? files
          .filter((file) => isAtOrBelow(file, target))
          .map((file) => [path.join(link, path.relative(target, file)), file])
      : [];
  });
  return (await Promise.all(aliases)).flat();
}

async function contentsOf(blobs: readonly string[], top: string, env: NodeJS.ProcessEnv): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  if (blobs.length === 0) return contents;
  const listing = await gitBytes(top, env, ['cat-file', '--batch-check'], [...new Set(blobs)].join('\n'));
  const sized = [...(listing?.toString() ?? '').matchAll(/^(\w+) blob (\d+)$/gm)].map(([, blob = '', size]) => ({
    blob,
    size: Number(size),
  }));
  for (const batch of inBatches(sized.filter(({ size }) => size <= largestCompared))) {
    const output = await gitBytes(top, env, ['cat-file', '--batch='], batch.map(({ blob }) => blob).join('\n'));
    if (!output) continue;
    let offset = 0;
    // Each blob stands between two line breaks.
    for (const { blob, size } of batch) {
      contents.set(blob, output.subarray(offset + 1, offset + 1 + size));
      offset += size + 2;
    }
  }
  return contents;
}

/** Each fits into what a program may print. */
function inBatches<T extends { size: number }>(blobs: readonly T[]): T[][] {
  const batches: T[][] = [];
  let room = 0;
  for (const blob of blobs) {
    if (blob.size > room || batches.length === 0) {
      batches.push([]);
      room = maxFileSize / 2;
    }
    batches.at(-1)?.push(blob);
    room -= blob.size;
  }
  return batches;
}

async function whyNoMergeBase(top: string, ref: string, env: NodeJS.ProcessEnv): Promise<string> {
  if (!(await findProgram('git', env)))
    return 'Git is needed to tell what has changed. Install it, and put it on PATH.';
  const [shallow, known, head] = await Promise.all([
    git(top, env, 'rev-parse', '--is-shallow-repository'),
    git(top, env, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`),
    git(top, env, 'rev-parse', '--verify', '--quiet', 'HEAD'),
  ]);
  if (shallow === undefined) return `Git cannot read the repository at ${top}. Run git status to see why.`;
  if (!head) return 'The repository has no commit to compare with yet. Commit first.';
  if (shallow.trim() === 'true') {
    const lack = known ? `the commit where it left ${ref}` : ref;
    return `This shallow clone lacks ${lack}. Run git fetch --unshallow, and fetch that branch. In GitHub Actions, set fetch-depth: 0 on the checkout.`;
  }
  return known
    ? `${ref} has no commit in common with HEAD. Name the branch that this one will be merged into.`
    : `Git knows no commit called ${ref}. Check the spelling, or fetch it. A remote's branch is written as in origin/main.`;
}
