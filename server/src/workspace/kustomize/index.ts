import path from 'node:path';
import { Failure } from '../../core/failure';
import type { Pointer } from '../../core/json';
import { obstacleIn } from '../../core/manifest/document';
import type { Span, Unreadable } from '../../core/manifest/manifest';
import { isManifest } from '../../core/manifest/recognize';
import { isKubeObject } from '../../core/object';
import { documentsOf, type Source } from '../cursor';
import type { Subject } from '../subject';
import { build, type BuildOptions } from './build';
import { KustomizationReader } from './kustomization';
import { traceOrigins } from './origins';
import { fieldsAt, locateField, type Origin } from './setters';
import { strayValueAdvice, strayValueIn } from './stray-values';

export interface Rendering {
  subjects: Subject[];
  /** Rendered objects that cannot be checked, such as encrypted ones. */
  unreadable: (Unreadable & Source)[];
  /** The rendered fields that the text at an offset stands for. A patch can stand for a field of many objects. */
  at(file: string, offset: number): { subject: Subject; pointer: Pointer; span: Span }[];
}

export async function renderKustomization(folder: string, options: BuildOptions = {}): Promise<Rendering> {
  const reader = new KustomizationReader(options.unsaved);
  const top = await reader.read(path.resolve(folder));
  if (!top) throw new Failure('render', `${folder} has no kustomization.yaml.`);
  const output = documentsOf({ file: top.file, text: await build(top, reader, options) });
  const objects = output
    .map(({ value }) => value)
    .filter(isKubeObject)
    .filter(isManifest);
  const traced: { subject: Subject; origin: Origin }[] = [];
  const unreadable: Rendering['unreadable'] = [];

  for (const { object, origin } of await traceOrigins(top, reader, objects)) {
    const locate = (pointer: Pointer) => locateField(object, origin, pointer);
    const obstacle = obstacleIn(object);
    const stray = await strayValueIn(object, origin, top, reader);
    if (stray) unreadable.push({ reason: 'syntax', message: strayValueAdvice, ...stray.source, span: stray.anchor });
    else if (obstacle) {
      const { file, text, anchor } = locate(obstacle.pointer);
      unreadable.push({ reason: obstacle.reason, message: obstacle.message, file, text, span: anchor });
    } else traced.push({ subject: { object, file: origin.declaration.source.file, locate }, origin });
  }

  return {
    subjects: traced.map(({ subject }) => subject),
    unreadable,
    at: (file, offset) =>
      traced.flatMap(({ subject, origin }) =>
        fieldsAt(subject.object, origin, file, offset).map((field) => ({ subject, ...field })),
      ),
  };
}
