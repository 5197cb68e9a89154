import path from 'node:path';
import pLimit from 'p-limit';
import { asFailure, Failure } from '../core/failure';
import type { ManifestFile } from '../core/manifest/manifest';
import { readingManifests, readManifests } from '../core/manifest/read';
import { Cache, type Inputs } from '../core/revisions';
import type { Search } from '../core/sets/declared';
import { asWritten, nothingRendered, type Rendered, type RenderedObject } from '../core/sets/rendered';
import { isBelow, isManifestName } from './disk';
import type { Files } from './files';
import { inSlices } from './slices';

/** A file's manifests, as syntax and as objects to check. */
export interface ParsedFile {
  syntax: ManifestFile;
  rendered: Rendered;
}

/** What the files that may match a search hold. */
export interface Matches {
  /** An object with a uid was dumped from a cluster, and is nobody's source. */
  objects: RenderedObject[];
  /** The files that gave no object, or not all of theirs. */
  unread: string[];
}

const filesAtOnce = 32;

/** The objects that files declare. Only the edited documents of a file are parsed again. */
export class Manifests {
  private readonly parsed = new Cache<Promise<ParsedFile | Failure>>();
  private readonly verdicts = new Cache<Promise<boolean>>();
  private readonly searches = new Cache<Promise<string[]>>();
  private readonly reading = pLimit(filesAtOnce);

  /** A view of the past parses only what differs from `present`. */
  constructor(
    private readonly files: Files,
    private readonly present?: Manifests,
  ) {}

  /** Unless the user has named the file, one without manifests is as good as empty. */
  in(file: string, inputs: Inputs, isNamed = false): Promise<ParsedFile | Failure> {
    const key = `${String(isNamed)} ${file}`;
    return this.parsed.get(key, inputs, async (own, outdated) => {
      // The text is taken only after the earlier parse, so all the edits made during a long one cost one more.
      const before = await (outdated ?? this.present?.parsed.peek(key))?.catch(() => undefined);
      const earlier = before instanceof Failure ? undefined : before;
      const reader = this.files.reader(own);
      const reading = this.reading(() => (isNamed ? reader.text(file) : reader.textIfManifest(file)));
      const text = await reading.catch(asFailure);
      if (text instanceof Failure) return text;
      if (earlier?.syntax.text === text) return earlier;
      const read = await inSlices(readingManifests(text, earlier?.syntax));
      // A file of other data can be huge, so its text is let go.
      const syntax = isNamed || read.manifests.length + read.unreadable.length > 0 ? read : readManifests('');
      return { syntax, rendered: asWritten(file, syntax) };
    });
  }

  /** Searches below some folders, and in the further files of `also`. */
  async search(
    search: Search,
    folders: readonly string[],
    inputs: Inputs,
    also: readonly string[] = [],
  ): Promise<Matches> {
    const saved = await Promise.all(folders.map((folder) => this.savedMatches(search, folder, inputs)));
    const open = this.files
      .openFilesMatching(search, inputs)
      .filter((file) => isManifestName(path.basename(file)) && folders.some((folder) => isBelow(file, folder)));
    const reader = this.files.reader(inputs);
    const closed = saved.flat().filter((file) => !reader.isOpen(file));
    const files = [...new Set([...also, ...closed, ...open])];
    const parsed = await Promise.all(files.map((file) => this.in(file, inputs)));
    const renders = parsed.map((each) => (each instanceof Failure ? nothingRendered : each.rendered));
    return {
      objects: renders.flatMap(({ objects }) => objects).filter(({ object }) => !object.metadata.uid),
      unread: files.filter((_, index) => !renders[index]?.objects.length || renders[index].problems.length > 0),
    };
  }

  private savedMatches(search: Search, folder: string, inputs: Inputs): Promise<string[]> {
    return this.searches.get(`${search.name}\0${folder}`, inputs, async (own) => {
      const finding = this.files.reader(own).find(folder, isManifestName);
      const listing = await finding.catch(() => []);
      const verdicts = await Promise.all(listing.map((file) => this.mayMatch(search, file, own)));
      return listing.filter((_, index) => verdicts[index]);
    });
  }

  private mayMatch(search: Search, file: string, inputs: Inputs): Promise<boolean> {
    return this.verdicts.get(`${search.name}\0${file}`, inputs, (own) => {
      const saved = this.files.reader(own, 'saved');
      return this.reading(async () => search.mayMatch(await saved.textIfManifest(file).catch(() => '')));
    });
  }
}
