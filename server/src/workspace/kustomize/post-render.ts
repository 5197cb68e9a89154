import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Failure } from '../../core/failure';
import type { JsonObject } from '../../core/json';
import type { KubeObject } from '../../core/object';
import { withheld } from '../complaint';
import { withScratch } from '../scratch';
import { runKustomize } from './build';
import { readOutput } from './output';

/** Puts objects through a kustomization's `patches` and `images`, which are inline and so load nothing. */
export async function patched(
  objects: readonly KubeObject[],
  { patches, images }: JsonObject,
  env: NodeJS.ProcessEnv,
): Promise<KubeObject[]> {
  const result = await withScratch(async (folder) => {
    const inline = (Array.isArray(patches) ? patches : []).map((each) => ({
      ...(each as JsonObject),
      path: undefined,
    }));
    await writeFile(path.join(folder, 'all.yaml'), objects.map((object) => JSON.stringify(object)).join('\n---\n'));
    await writeFile(
      path.join(folder, 'kustomization.yaml'),
      JSON.stringify({ resources: ['all.yaml'], patches: inline, images }),
    );
    return runKustomize(folder, folder, { env });
  });
  if ('output' in result) return readOutput(result.output, []).map(({ object }) => object);
  throw new Failure('render', `A post-renderer failed: ${withheld('kustomize build')}.`);
}
