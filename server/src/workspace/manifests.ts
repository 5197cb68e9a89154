import path from 'node:path';
import pLimit from 'p-limit';
import { asFailure, Failure } from '../core/failure';
import type { ManifestFile } from '../core/manifest/manifest';
import { readManifests } from '../core/manifest/read';
import { Cache, type Inputs } from '../core/revisions';
import { asWritten, type Rendered, type RenderedObject } from '../core/sets/rendered';
import { isBelow, isManifestName } from './disk';
import type { Files } from './files';

/** A file's manifests, as syntax and as objects to check. */
export interface ParsedFile extends ManifestFile {
  rendered: Rendered;
}

/** A search for objects across folders. */
export interface Search {
  /** Equal names stand for equal searches. */
  name: string;
  /** Rules out most files without parsing them. */
  mayMatch(text: string): boolean;
}

const openFilesAtOnce = 32;

/** The objects that files declare. Only the edited documents of a file are parsed again. */
export class Manifests {
  private readonly parsed = new Cache<Promise<{ file: ParsedFile; syntax: ManifestFile } | Failure>>();
  private readonly verdicts = new Cache<Promise<boolean>>();
  private readonly searches = new Cache<Promise<string[]>>();
  private readonly reading = pLimit(openFilesAtOnce);

  constructor(private readonly files: Files) {}

  /** Unless the user has named the file, one without manifests is as good as empty. */
  async in(file: string, inputs: Inputs, isNamed = false): Promise<ParsedFile | Failure> {
    const found = await this.parsed.get(`${String(isNamed)} ${file}`, inputs, async (own, outdated) => {
      const reader = this.files.reader(own);
      const text = await this.reading(() => (isNamed ? reader.text(file) : reader.textIfManifest(file))).catch(
        asFailure,
      );
      if (text instanceof Failure) return text;
      const before = await outdated;
      const earlier = before instanceof Failure ? undefined : before;
      if (earlier?.syntax.text === text) return earlier;
      const read = readManifests(text, earlier?.syntax);
      // A file of other data can be huge, so its text is let go.
      const syntax = isNamed || read.manifests.length + read.unreadable.length > 0 ? read : readManifests('');
      return { syntax, file: { ...syntax, rendered: asWritten(file, syntax) } };
    });
    return found instanceof Failure ? found : found.file;
  }

  /** The objects of the files that may match. An object with a uid was dumped from a cluster, and is nobody's source. */
  async search(search: Search, folders: readonly string[], inputs: Inputs): Promise<RenderedObject[]> {
    const saved = await Promise.all(folders.map((folder) => this.savedMatches(search, folder, inputs)));
    const matches = new Set([...saved.flat(), ...(await this.openMatches(search, folders, inputs))]);
    const parsed = await Promise.all([...matches].map((file) => this.in(file, inputs)));
    const objects = parsed.flatMap((each) => (each instanceof Failure ? [] : each.rendered.objects));
    return objects.filter(({ object }) => !object.metadata.uid);
  }

  private async openMatches(search: Search, folders: readonly string[], inputs: Inputs): Promise<string[]> {
    inputs.add(this.files.anyEdit);
    const reader = this.files.reader(inputs);
    const inside = this.files.openFiles.filter(
      (file) => isManifestName(path.basename(file)) && folders.some((folder) => isBelow(file, folder)),
    );
    const texts = await Promise.all(inside.map((file) => reader.text(file).catch(() => '')));
    return inside.filter((_, index) => search.mayMatch(texts[index] ?? ''));
  }

  private savedMatches(search: Search, folder: string, inputs: Inputs): Promise<string[]> {
    return this.searches.get(`${search.name}\0${folder}`, inputs, async (own) => {
      const listing = await this.files
        .reader(own)
        .find(folder, isManifestName)
        .catch(() => []);
      const verdicts = await Promise.all(listing.map((file) => this.mayMatch(search, file, own)));
      return listing.filter((_, index) => verdicts[index]);
    });
  }

  private mayMatch(search: Search, file: string, inputs: Inputs): Promise<boolean> {
    return this.verdicts.get(`${search.name}\0${file}`, inputs, (own) =>
      this.reading(async () =>
        search.mayMatch(
          await this.files
            .reader(own, 'saved')
            .textIfManifest(file)
            .catch(() => ''),
        ),
      ),
    );
  }
}
