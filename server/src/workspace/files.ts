import path from 'node:path';
import pLimit from 'p-limit';
import { decodeText } from '../core/manifest/decode';
import { maxFileSize } from '../core/manifest/limits';
import { entryOf } from '../core/maps';
import { Cache, type Inputs, Revision } from '../core/revisions';
import type { Search } from '../core/sets/declared';
import {
  findFiles,
  foldersAbove,
  isBelow,
  listFolder,
  type Listing,
  readBytes,
  refuseIfManifest,
  statOf,
} from './disk';

/** `other` is a pipe or a device. */
export type Kind = 'file' | 'folder' | 'other';

interface Stats {
  kind?: Kind;
  size: number;
  /** Differs after any write. */
  stamp: string;
}

/** One path that has been looked at or opened. */
interface Tracked {
  onDisk?: Promise<Stats>;
  /** Several searches and renders read a file in turn. Held weakly, so that no checkout stays in memory. */
  bytes?: WeakRef<Promise<Uint8Array>>;
  inEditor?: string;
  existence: Revision;
  savedContent: Revision;
  editedContent: Revision;
}

/** Advances with those edits that can change what a search finds. */
class SearchedEdits extends Revision {
  constructor(readonly search: Search) {
    super();
  }
}

const statsAtOnce = 32;

/** The files as the user sees them: the editor's text of the open ones, and the disk's of the rest. */
export class Files {
  /** Advances when anything on disk is seen to have changed. */
  readonly disk = new Revision();
  /** By folder: what is gone from the disk, but listed all the same. */
  private readonly revived = new Map<string, Listing>();
  private readonly paths = new Map<string, Tracked>();
  private readonly open = new Map<string, string>();
  private readonly searches = new Map<string, WeakRef<SearchedEdits>>();
  private readonly listings = new Cache<Promise<Listing>>();

  /** A view of the past takes what is on disk from `present`, and lasts only until that sees the disk change. */
  constructor(private readonly present?: Files) {}

  /** Each read through it is noted in `inputs`. With `saved`, it does not see the editor's texts. */
  reader(inputs: Inputs, version: 'edited' | 'saved' = 'edited'): FileReader {
    return new FileReader(this, inputs, version);
  }

  get openTexts(): ReadonlyMap<string, string> {
    return this.open;
  }

  openFilesMatching(search: Search, inputs: Inputs): string[] {
    const edits = this.searches.get(search.name)?.deref() ?? new SearchedEdits(search);
    this.searches.set(search.name, new WeakRef(edits));
    inputs.add(edits);
    return [...this.open].flatMap(([file, text]) => (search.mayMatch(text) ? file : []));
  }

  /** Undefined when the editor closes the file. */
  setText(file: string, text: string | undefined): void {
    const tracked = this.track(file);
    const before = tracked.inEditor;
    if (before === text) return;
    tracked.inEditor = text;
    if (text === undefined) this.open.delete(file);
    else this.open.set(file, text);
    tracked.editedContent.advance();
    for (const [name, reference] of this.searches) {
      const edits = reference.deref();
      if (!edits) this.searches.delete(name);
      else if (edits.search.mayMatch(before ?? '') || edits.search.mayMatch(text ?? '')) edits.advance();
    }
  }

  /** For a view of the past. The file's text has to be set. */
  listAsPresent(file: string): void {
    let [entry, kind]: [string, keyof Listing] = [file, 'files'];
    for (const folder of foldersAbove(file)) {
      entryOf(this.revived, folder, () => ({ files: [], folders: [] }))[kind].push(entry);
      [entry, kind] = [folder, 'folders'];
    }
  }

  /** Compares the disk with what was read from it: at and around some paths, or everywhere. */
  async rescan(reported?: readonly string[]): Promise<void> {
    if (reported) this.disk.advance();
    const suspects = reported ? new Set(reported.flatMap((file) => this.around(file))) : [...this.paths.keys()];
    const limit = pLimit(statsAtOnce);
    await Promise.all([...suspects].map((file) => limit(() => this.compare(file))));
  }

  track(file: string): Tracked {
    return entryOf(this.paths, file, () => ({
      existence: new Revision(),
      savedContent: new Revision(),
      editedContent: new Revision(),
    }));
  }

  statsOf(file: string): Promise<Stats> {
    if (this.revived.has(file)) return Promise.resolve({ kind: 'folder', size: 0, stamp: '' });
    return this.present?.statsOf(file) ?? (this.track(file).onDisk ??= readStats(file));
  }

  bytesOf(file: string): Promise<Uint8Array> {
    if (this.present) return this.present.bytesOf(file);
    const tracked = this.track(file);
    const known = tracked.bytes?.deref();
    if (known) return known;
    const bytes = readBytes(file);
    tracked.bytes = new WeakRef(bytes);
    bytes.catch(() => (tracked.bytes = undefined));
    return bytes;
  }

  list(folder: string, inputs: Inputs): Promise<Listing> {
    return this.listings.get(folder, inputs, async (own) => {
      own.add(this.track(folder).savedContent);
      await this.statsOf(folder);
      const revived = this.revived.get(folder);
      const saved = this.present?.list(folder, own) ?? listFolder(folder);
      if (!revived) return saved;
      const { files, folders } = await saved.catch(() => revived);
      return {
        files: [...new Set([...files, ...revived.files])],
        folders: [...new Set([...folders, ...revived.folders])],
      };
    });
  }

  /** An editor reports a folder that is moved or deleted, but not what was in it. */
  private around(file: string): string[] {
    const inside = this.paths.has(file) ? [...this.paths.keys()].filter((each) => isBelow(each, file)) : [];
    return [file, ...foldersAbove(file), ...inside];
  }

  private async compare(file: string): Promise<void> {
    const tracked = this.paths.get(file);
    if (!tracked?.onDisk) return;
    const [before, after] = await Promise.all([tracked.onDisk, readStats(file)]);
    if (before.stamp === after.stamp) return;
    tracked.onDisk = Promise.resolve(after);
    tracked.bytes = undefined;
    tracked.savedContent.advance();
    this.disk.advance();
    if (before.kind !== after.kind) tracked.existence.advance();
  }
}

/** Reads files for one computation, and notes them among its inputs. What cannot be read rejects with a Failure. */
export class FileReader {
  constructor(
    private readonly files: Files,
    readonly inputs: Inputs,
    private readonly version: 'edited' | 'saved',
  ) {}

  /** The same view of the files, for a computation with inputs of its own. */
  notingIn(inputs: Inputs): FileReader {
    return new FileReader(this.files, inputs, this.version);
  }

  async text(file: string): Promise<string> {
    return this.inEditor(file) ?? this.savedText(file);
  }

  /** For a file that a search has met. One that is too large to read is empty, unless it begins like a manifest. */
  async textIfManifest(file: string): Promise<string> {
    if (this.inEditor(file) !== undefined || (await this.noteContent(file)).size <= maxFileSize) return this.text(file);
    await refuseIfManifest(file);
    return '';
  }

  async savedText(file: string): Promise<string> {
    return decodeText(await this.savedBytes(file));
  }

  async savedBytes(file: string): Promise<Uint8Array> {
    await this.noteContent(file);
    return this.files.bytesOf(file);
  }

  /** The editor's text, where it differs from the disk's. */
  async unsavedText(file: string): Promise<string | undefined> {
    const text = this.inEditor(file);
    await this.noteContent(file);
    return text !== undefined && text !== (await this.savedText(file).catch(() => undefined)) ? text : undefined;
  }

  /** For a file that another program reads. */
  async note(file: string): Promise<void> {
    await this.noteContent(file);
  }

  isOpen(file: string): boolean {
    return this.inEditor(file) !== undefined;
  }

  async kindOf(file: string): Promise<Kind | undefined> {
    this.inputs.add(this.files.track(file).existence);
    const { kind } = await this.files.statsOf(file);
    return kind ?? (this.inEditor(file) === undefined ? undefined : 'file');
  }

  async isFile(file: string): Promise<boolean> {
    return (await this.kindOf(file)) === 'file';
  }

  /** The saved files below a folder, sorted. */
  find(folder: string, isWanted: (name: string) => boolean, depth?: number): Promise<string[]> {
    return findFiles(path.resolve(folder), isWanted, depth, (each) => this.files.list(each, this.inputs));
  }

  /** Those directly in a folder. One that cannot be listed has none. */
  filesIn(folder: string, isWanted: (name: string) => boolean): Promise<string[]> {
    return this.find(folder, isWanted, 0).catch(() => []);
  }

  private inEditor(file: string): string | undefined {
    if (this.version === 'saved') return undefined;
    const tracked = this.files.track(file);
    this.inputs.add(tracked.editedContent);
    return tracked.inEditor;
  }

  private noteContent(file: string): Promise<Stats> {
    this.inputs.add(this.files.track(file).savedContent);
    return this.files.statsOf(file);
  }
}

async function readStats(file: string): Promise<Stats> {
  const stats = await statOf(file);
  if (!stats) return { size: 0, stamp: '' };
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other';
  return { kind, size: stats.size, stamp: [stats.ino, stats.ctimeMs, stats.mtimeMs, stats.size].join() };
}
