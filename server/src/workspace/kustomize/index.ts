import path from 'node:path';
import { Failure } from '../../core/failure';
import type { Pointer } from '../../core/json';
import { obstacleIn } from '../../core/manifest/document';
import { isManifest } from '../../core/manifest/recognize';
import { isKubeObject } from '../../core/object';
import type { Problem, Rendered, RenderedObject } from '../../core/sets/rendered';
import { documentsOf } from '../cursor';
import type { FileReader } from '../files';
import { build, type BuildOptions } from './build';
import { KustomizationReader } from './kustomization';
import { traceOrigins } from './origins';
import { fieldsAt, locateField, type Origin } from './setters';
import { strayValueAdvice, strayValueIn } from './stray-values';

export async function renderKustomization(
  folder: string,
  files: FileReader,
  options: BuildOptions = {},
): Promise<Rendered> {
  const reader = new KustomizationReader(files);
  const top = await reader.read(path.resolve(folder));
  if (!top) throw new Failure('render', `${folder} has no kustomization.yaml.`);
  const output = documentsOf({ file: top.file, text: await build(top, reader, options) });
  const objects = output
    .map(({ value }) => value)
    .filter(isKubeObject)
    .filter(isManifest);
  const traced: { rendered: RenderedObject; origin: Origin }[] = [];
  const problems: Problem[] = [];

  for (const { object, origin } of await traceOrigins(top, reader, objects)) {
    const locate = (pointer: Pointer) => locateField(object, origin, pointer);
    const obstacle = obstacleIn(object);
    const stray = await strayValueIn(object, origin, top, reader);
    if (stray) problems.push({ message: strayValueAdvice, ...stray.source, anchor: stray.anchor });
    else if (obstacle) problems.push({ message: obstacle.message, ...locate(obstacle.pointer) });
    else traced.push({ rendered: { object, file: origin.declaration.source.file, locate }, origin });
  }

  const isShapedBy = (file: string, { declaration, setters }: Origin): boolean =>
    path.basename(file).toLowerCase().startsWith('kustomization') ||
    [declaration, ...setters.map(({ line }) => line)].some(({ source }) => source.file === file);
  return {
    objects: traced.map(({ rendered }) => rendered),
    problems,
    objectsFrom: (file) => traced.filter(({ origin }) => isShapedBy(file, origin)).map(({ rendered }) => rendered),
    fieldsAt: (file, offset) =>
      traced.flatMap(({ rendered, origin }) =>
        fieldsAt(rendered.object, origin, file, offset).map((field) => ({ rendered, ...field })),
      ),
  };
}
