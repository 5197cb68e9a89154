import path from 'node:path';
import { readManifests } from '../core/manifest/read';
import { Cache, type Inputs, type Revision } from '../core/revisions';
import { asWritten, type RenderedObject } from '../core/sets/rendered';
import { isManifestName } from './disk';
import type { Files } from './files';
import { committedVersions, repositoryOf } from './git';

/** What the files of a folder declared before the user's changes: as they were committed, and as they were saved. */
export class FormerObjects {
  private readonly committed = new Cache<Promise<RenderedObject[]>>();
  private readonly saved = new Cache<Promise<readonly RenderedObject[]>>();

  /** A commit changes no file that we read, so Git is asked again when `revision` advances. */
  constructor(
    private readonly files: Files,
    private readonly env: NodeJS.ProcessEnv,
    private readonly revision: Revision,
  ) {}

  /** Only the files that may have changed are read. */
  async in(folder: string, inputs: Inputs): Promise<RenderedObject[]> {
    const reader = this.files.reader(inputs);
    const listing = await reader.find(folder, isManifestName, 0).catch(() => []);
    const saved = listing.filter((file) => reader.isOpen(file)).map((file) => this.asSaved(file, inputs));
    return (await Promise.all([this.asCommitted(folder, inputs), ...saved])).flat();
  }

  asSaved(file: string, inputs: Inputs): Promise<readonly RenderedObject[]> {
    return this.saved.get(file, inputs, async (own) => {
      const reading = this.files.reader(own, 'saved').textIfManifest(file);
      return objectsIn(file, await reading.catch(() => ''));
    });
  }

  private asCommitted(folder: string, inputs: Inputs): Promise<RenderedObject[]> {
    return this.committed.get(folder, inputs, async (own) => {
      own.add(this.revision);
      const reader = this.files.reader(own, 'saved');
      if (!(await repositoryOf(folder, reader))) return [];
      for (const file of await reader.find(folder, isManifestName, 0).catch(() => [])) await reader.note(file);
      const isWanted = (name: string): boolean => isManifestName(name) && !name.includes('/');
      const versions = await committedVersions(folder, isWanted, this.env);
      return [...versions].flatMap(([name, text]) => objectsIn(path.join(folder, name), text));
    });
  }
}

function objectsIn(file: string, text: string): readonly RenderedObject[] {
  return asWritten(file, readManifests(text)).objects;
}
