import { createReadStream, type Stats } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Failure, messageOf } from '../core/failure';
import { decodeText } from '../core/manifest/decode';
import { limits, maxFileSize } from '../core/manifest/limits';
import { beginsLikeManifest, longText } from '../core/manifest/recognize';

/** The editor's text of files that differ from the disk, by absolute path. */
export type Unsaved = ReadonlyMap<string, string>;

export async function readText(file: string, unsaved?: Unsaved): Promise<string> {
  return unsaved?.get(file) ?? decodeText(await readBytes(file));
}

/** For a file that a search has met. One that is too large to read is empty, unless it begins like a manifest. */
export async function readIfManifest(file: string, unsaved?: Unsaved): Promise<string> {
  if (unsaved?.has(file) || ((await statOf(file))?.size ?? 0) <= maxFileSize) return readText(file, unsaved);
  const beginning = await buffer(createReadStream(file, { end: longText })).catch((error: unknown) =>
    Promise.reject(unreadable(file, error)),
  );
  if (beginsLikeManifest(decodeText(beginning))) throw tooLarge(file);
  return '';
}

export async function readBytes(file: string): Promise<Uint8Array> {
  try {
    const stats = await stat(file);
    if (stats.size > maxFileSize) throw tooLarge(file);
    return stats.isFile() ? await readFile(file) : await readPipe(file);
  } catch (error) {
    throw error instanceof Failure ? error : unreadable(file, error);
  }
}

/**
 * The YAML and JSON files below a folder, sorted. Like kubectl, it does not follow links to folders. A subfolder that
 * cannot be listed is returned as it is, so that reading it reports the failure and the other files go on.
 */
export function findManifestFiles(folder: string): Promise<string[]> {
  return findFiles(folder, isManifestName);
}

export function isManifestName(name: string): boolean {
  return /\.(ya?ml|json)$/i.test(name);
}

export async function findFiles(
  folder: string,
  isWanted: (name: string) => boolean,
  depth = Infinity,
): Promise<string[]> {
  const found: string[] = [];
  async function visit(parent: string, level: number): Promise<void> {
    const visits = (await readdir(parent, { withFileTypes: true })).map(async (entry) => {
      const file = path.join(parent, entry.name);
      if (entry.isDirectory()) {
        const isSkipped = level >= depth || entry.name === '.git' || entry.name === 'node_modules';
        if (!isSkipped) await visit(file, level + 1).catch(() => found.push(file));
      } else if (isWanted(entry.name) && (entry.isFile() || ((await statOf(file))?.isFile() ?? true))) found.push(file);
    });
    await Promise.all(visits);
  }
  await visit(folder, 0).catch((error: unknown) => Promise.reject(unreadable(folder, error)));
  return found.sort();
}

export function statOf(file: string): Promise<Stats | undefined> {
  return stat(file).catch(() => undefined);
}

export async function isFile(file: string, unsaved?: Unsaved): Promise<boolean> {
  return unsaved?.has(file) === true || (await statOf(file))?.isFile() === true;
}

/** The folders above a path, nearest first. */
export function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}

/** A pipe, such as a shell's `<(command)`, has no size until it ends. */
async function readPipe(file: string): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxFileSize) throw tooLarge(file);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function tooLarge(file: string): Failure {
  return new Failure('file', `${file} is over the size limit of ${limits.fileMegabytes} MB. Split it.`);
}

const causes: Record<string, string> = {
  ENOENT: 'does not exist. Check the path.',
  ENOTDIR: 'does not exist. Check the path.',
  EACCES: 'cannot be read. Check its permissions.',
  EPERM: 'cannot be read. Check its permissions.',
  EISDIR: 'is a folder, not a file.',
  ELOOP: 'is a symbolic link that leads back to itself. Remove it.',
};

function unreadable(file: string, error: unknown): Failure {
  const cause = causes[(error as NodeJS.ErrnoException).code ?? ''] ?? `cannot be read: ${messageOf(error)}`;
  return new Failure('file', `${file} ${cause}`);
}
