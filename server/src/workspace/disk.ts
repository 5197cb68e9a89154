import { createReadStream, type Stats } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Failure, messageOf } from '../core/failure';
import { decodeText } from '../core/manifest/decode';
import { limits, maxFileSize } from '../core/manifest/limits';
import { beginsLikeManifest, longText } from '../core/manifest/recognize';

export interface Listing {
  files: string[];
  folders: string[];
}

const skippedFolders = ['.git', 'node_modules'];

/** A file that is too large to read is as good as empty, unless it begins like a manifest. */
export async function refuseIfManifest(file: string): Promise<void> {
  const beginning = await buffer(createReadStream(file, { end: longText })).catch((error: unknown) =>
    Promise.reject(unreadable(file, error)),
  );
  if (beginsLikeManifest(decodeText(beginning))) throw tooLarge(file);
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

export function isManifestName(name: string): boolean {
  return /\.(ya?ml|json)$/i.test(name);
}

/** The paths of what a folder holds. Like kubectl, it does not count a link to a folder as a folder. */
export async function listFolder(folder: string): Promise<Listing> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) =>
    Promise.reject(unreadable(folder, error)),
  );
  const listing: Listing = { files: [], folders: [] };
  for (const entry of entries) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) {
      if (!skippedFolders.includes(entry.name)) listing.folders.push(file);
    } else if (entry.isFile() || ((await statOf(file))?.isFile() ?? true)) listing.files.push(file);
  }
  return listing;
}

/**
 * The files below a folder, sorted. A subfolder that cannot be listed is returned as it is, so that reading it reports
 * the failure and the other files go on.
 */
export async function findFiles(
  folder: string,
  isWanted: (name: string) => boolean,
  depth = Infinity,
  list = listFolder,
): Promise<string[]> {
  const { files, folders } = await list(folder);
  const below = (depth > 0 ? folders : []).map((each) => findFiles(each, isWanted, depth - 1, list).catch(() => each));
  return [...files.filter((file) => isWanted(path.basename(file))), ...(await Promise.all(below)).flat()].sort();
}

export function statOf(file: string): Promise<Stats | undefined> {
  return stat(file).catch(() => undefined);
}

export function isBelow(file: string, folder: string): boolean {
  return file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}

export function isAtOrBelow(file: string, folder: string): boolean {
  return file === folder || isBelow(file, folder);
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
