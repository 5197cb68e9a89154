import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { asFailure, Failure } from '../../core/failure';
import { dig, stringAt } from '../../core/json';
import { annotationOf, isKubeObject, type KubeObject } from '../../core/object';
import { documentsOf } from '../cursor';
import { withScratch } from '../scratch';
import { type BuildOptions, folderToBuild, runKustomize } from './build';
import type { Kustomization } from './kustomization';
import { keyOf } from './output';
import type { Sources } from './sources';

// With `buildMetadata: [originAnnotations]`, kustomize notes on each object the file that it comes from. That takes a
// run of its own, because it does more than that: a replacement no longer reaches the copies of a common annotation,
// and the time grows with the square of the number of patches.

/**
 * For each object's key, the names that lead to its file, joined onto the overlay's real folder. Through links, that
 * need not be a path that exists.
 */
export type Routes = ReadonlyMap<string, string>;

/** The route of no resource. */
const inRemoteRepository = '';
const timeLimitSeconds = 20;

/** Empty where kustomize cannot tell. The objects are right all the same, so that is no failure. */
export async function askForOrigins(sources: Sources, options: BuildOptions): Promise<Routes> {
  const routes = await withScratch((scratch) => askIn(scratch, sources, options)).catch(asFailure);
  return routes instanceof Failure ? new Map() : routes;
}

async function askIn(scratch: string, sources: Sources, options: BuildOptions): Promise<Routes> {
  const { top } = sources.tree;
  const folder = await folderToBuild(sources, scratch, options);
  const wrapper = path.join(scratch, 'wrapper');
  await wrap(top, folder, wrapper);
  const result = await runKustomize(wrapper, scratch, { ...options, timeLimitSeconds });
  const documents = 'output' in result ? documentsOf({ file: '', text: result.output }) : [];
  const routes = new Map<string, string>();
  for (const object of documents.map(({ value }) => value).filter(isKubeObject)) {
    const name = originOf(object);
    if (name === undefined) continue;
    const fromTop = path.relative(folder, path.join(wrapper, name));
    routes.set(keyOf(object), name === inRemoteRepository ? name : path.join(top.realFolder, fromTop));
  }
  return routes;
}

/** Only the outermost kustomization can ask. One of ours includes the user's, which can then stay as and where it is. */
async function wrap(top: Kustomization, folder: string, wrapper: string): Promise<void> {
  const kustomization = {
    [top.isComponent ? 'components' : 'resources']: [path.relative(wrapper, folder)],
    buildMetadata: ['originAnnotations'],
  };
  await mkdir(wrapper);
  await writeFile(path.join(wrapper, 'kustomization.yaml'), JSON.stringify(kustomization));
}

function originOf(object: KubeObject): string | undefined {
  const origin = documentsOf({ file: '', text: annotationOf(object, 'config.kubernetes.io/origin') ?? '' })[0]?.value;
  if (dig(origin, 'repo')) return inRemoteRepository;
  // A patch that replaces all annotations is taken for the origin afterwards.
  const isGenerated = stringAt(origin, 'configuredBy', 'kind')?.endsWith('Generator');
  return stringAt(origin, isGenerated ? 'configuredIn' : 'path');
}
