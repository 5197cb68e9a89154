import path from 'node:path';
import { readManifests } from '../core/manifest/read';
import type { KubeObject } from '../core/object';
import { Cache, Inputs, type Revision } from '../core/revisions';
import { asWritten, type RenderedObject } from '../core/sets/rendered';
import { type ApplySet, releaseSet } from './apply-set';
import { isManifestName } from './disk';
import { Files } from './files';
import { committedVersions, earlierVersions, repositoryOf } from './git';
import { isKustomizationName } from './kustomize/kustomization';
import { Manifests } from './manifests';
import { type Permissions, Renderer } from './render/renderer';

/** What a set held before the user's changes: as it was committed, or as it was saved. */
export class FormerObjects {
  private readonly texts = new Cache<Promise<Map<string, string>>>();
  private readonly objects = new Cache<Promise<readonly RenderedObject[]>>();

  /** A commit changes no file that we read, so Git is asked again when `revision` advances. */
  constructor(
    private readonly files: Files,
    private readonly env: NodeJS.ProcessEnv,
    private readonly revision: Revision,
  ) {}

  /** Those of the files of a folder that may have changed. */
  async inFolder(folder: string, inputs: Inputs): Promise<RenderedObject[]> {
    const reader = this.files.reader(inputs);
    const listing = await reader.filesIn(folder, isManifestName);
    const saved = listing.filter((file) => reader.isOpen(file)).map((file) => this.asSaved(file, inputs));
    const committed = this.objects.get(`folder ${folder}`, inputs, async (own) =>
      [...(await this.committedTexts(folder, own))].flatMap(([file, text]) => objectsIn(file, text)),
    );
    return (await Promise.all([committed, ...saved])).flat();
  }

  /** Those that the last few commits may have taken out of a folder. */
  inHistory(folder: string, inputs: Inputs): Promise<readonly RenderedObject[]> {
    return this.objects.get(`history ${folder}`, inputs, async (own) => {
      own.add(this.revision);
      if (!(await repositoryOf(folder, this.files.reader(own)))) return [];
      const versions = await earlierVersions(folder, isManifestName, this.env);
      return versions.flatMap(([name, text]) => objectsIn(path.join(folder, name), text));
    });
  }

  asSaved(file: string, inputs: Inputs): Promise<readonly RenderedObject[]> {
    return this.objects.get(`file ${file}`, inputs, async (own) => {
      const reading = this.files.reader(own, 'saved').textIfManifest(file);
      return objectsIn(file, await reading.catch(() => ''));
    });
  }

  /** Renders a set as it was, unless it is unchanged. `used` are the files that it reads now. */
  ofRender(
    now: { set: ApplySet; objects: readonly RenderedObject[]; used: readonly string[] },
    permissions: Permissions,
    inputs: Inputs,
  ): Promise<readonly RenderedObject[]> {
    const { set, objects, used } = now;
    return this.objects.get(JSON.stringify([set, permissions]), inputs, async (own) => {
      for (const file of used) await this.files.reader(own).note(file);
      const folders = [...new Set(used.map((file) => path.dirname(file)))];
      const committed = (await Promise.all(folders.map((folder) => this.committedTexts(folder, own)))).flatMap(
        (texts) => [...texts],
      );
      // An edit does not change what the set was, so the editor's texts are no inputs.
      const unsaved = await Promise.all(used.map((file) => this.files.reader(new Inputs()).unsavedText(file)));
      if (committed.length === 0 && unsaved.every((text) => text === undefined)) return objects;

      const before = new Files();
      for (const [file, text] of committed) before.setText(file, text);
      const renderer = new Renderer(before, new Manifests(before), this.env, () => undefined);
      return (await renderer.render(set, permissions, new Inputs())).objects;
    });
  }

  /** What a chart renders on its defaults as it is saved, without a cluster. Nothing where it fails. */
  async ofChart(chart: string, release: string): Promise<KubeObject[]> {
    const saved = new Files();
    const renderer = new Renderer(saved, new Manifests(saved), this.env, () => undefined);
    const set = releaseSet({ type: 'helm', chart, release, values: [] });
    return (await renderer.render(set, { allowRemote: false }, new Inputs())).objects.map(({ object }) => object);
  }

  private committedTexts(folder: string, inputs: Inputs): Promise<Map<string, string>> {
    return this.texts.get(folder, inputs, async (own) => {
      own.add(this.revision);
      const reader = this.files.reader(own, 'saved');
      if (!(await repositoryOf(folder, reader))) return new Map();
      const isWanted = (name: string): boolean =>
        !name.includes('/') && (isManifestName(name) || isKustomizationName(name));
      for (const file of await reader.filesIn(folder, isWanted)) await reader.note(file);
      const versions = await committedVersions(folder, isWanted, this.env);
      return new Map([...versions].map(([name, text]) => [path.join(folder, name), text]));
    });
  }
}

function objectsIn(file: string, text: string): readonly RenderedObject[] {
  return asWritten(file, readManifests(text)).objects;
}
