import path from 'node:path';
import { asFailure } from '../../core/failure';
import { dig, type Pointer } from '../../core/json';
import { obstacleIn } from '../../core/manifest/document';
import type { Inputs } from '../../core/revisions';
import { type Location, notRendered, type Problem, type Rendered, type RenderedObject } from '../../core/sets/rendered';
import { rewritten } from '../../core/sets/rewritten';
import { leavesOf } from '../../core/values/leaves';
import type { Amendment } from '../../workspace/kustomize/amendment';
import { KustomizationReader, filesOf } from '../../workspace/kustomize/kustomization';
import { valueAtPlace } from '../../workspace/composed-cursor';
import { wholeOf } from '../../core/sets/rendered';
import { type Declaration, stampOf, subjectOf } from './declaration';
import type { Site } from './site';

// Kustomize, as both controllers run it.

export type Changes = Pick<Amendment, 'settings' | 'items' | 'pairs' | 'loadsFrom'>;

/** `place` is the line that names the folder. */
export async function build(
  { folder, place, changes }: { folder: string; place: Location; changes: Changes },
  declaration: Declaration,
  inputs: Inputs,
): Promise<Rendered> {
  const { workspace, policy } = declaration.site.services;
  const { settings, items, pairs = {}, loadsFrom } = changes;
  const parts = [...Object.entries(settings), ...Object.entries(pairs)].concat(
    Object.entries(items).flatMap(([key, list]) => list.map((item): [string, typeof item] => [key, item])),
  );
  const values = [folder, loadsFrom, parts.map(([key, { value, anchor }]) => [key, value, anchor])];
  const stamp = stampOf(values, [place, ...parts.map(([, { source }]) => source)]);
  const amendment = { ...changes, place, stamp, owner: declaration.lineage };
  const built = await workspace.renderer
    .renderAmended(folder, amendment, { allowRemote: policy.allowsRemoteBases }, inputs)
    .catch((error: unknown) => notRendered([{ ...place, message: asFailure(error).message }]));

  const central = new Set(['', ...parts.map(([, { source }]) => source.file)]);
  const rendered = rewritten(built, (each) => guarded(each, central));
  return {
    ...rendered,
    problems: rendered.problems.map((problem) => (problem.file ? problem : { ...problem, ...place })),
    omissionOf(id, formerFile) {
      const omission = built.omissionOf?.(id, formerFile);
      return omission?.text && !central.has(omission.file) ? omission : undefined;
    },
  };
}

/** Git has no empty folders, so one without files is gone too. */
export async function missingFolder(
  { folder, place }: { folder: string; place: Location },
  declaration: Declaration,
  inputs: Inputs,
): Promise<Problem | undefined> {
  const { workspace } = declaration.site.services;
  const files = workspace.files.reader(inputs);
  const isFolder = (await files.kindOf(folder)) === 'folder';
  const isFilled = async (depth?: number): Promise<boolean> => (await files.find(folder, () => true, depth)).length > 0;
  if (isFolder && ((await isFilled(1)) || (await isFilled()))) return undefined;
  const message = `${subjectOf(declaration)} will fail, and apply and prune nothing: its path ${workspace.nameOf(folder)} does not exist.`;
  return { ...place, message, isRefusal: true };
}

/** The files that a folder's kustomization uses, with further resources and components, which are relative to it. */
export async function filesBuiltIn(
  folder: string,
  more: readonly string[],
  site: Site,
  inputs: Inputs,
): Promise<string[]> {
  const reader = new KustomizationReader(site.services.workspace.files.reader(inputs));
  const place = wholeOf('');
  const items = { resources: more.map((name) => valueAtPlace(name, place)) };
  const top = await reader.amend(folder, { owner: '', stamp: '', place, settings: {}, items });
  return [...new Set((await reader.reach(top)).flatMap(filesOf))];
}

export function relativeName(folder: string, file: string): string {
  return path.relative(folder, file).replaceAll(path.sep, '/');
}

/** An object, or why it cannot be checked although it has been built. */
export function checkable(each: RenderedObject): RenderedObject | Problem {
  const obstacle = obstacleIn(each.object);
  return obstacle ? { ...each.locate(obstacle.pointer), message: obstacle.message } : each;
}

/** What a declaration sets is set for many objects, and is no fix's to change or copy. */
function guarded(each: RenderedObject, central: ReadonlySet<string>): RenderedObject {
  // What only the cluster's declaration sets has no line, so the nearest part that has one stands for it.
  const locate = (pointer: Pointer): Location => {
    const place = each.locate(pointer);
    if (place.file || pointer.length === 0) return place.file ? place : wholeOf(each.file);
    const { file, text, anchor } = locate(pointer.slice(0, -1));
    return { file, text, anchor };
  };
  const isCentral = (pointer: Pointer): boolean => {
    const { file } = each.locate(pointer);
    return file !== each.file && central.has(file);
  };
  return {
    ...each,
    locate,
    relatedTo: (pointer) => (each.relatedTo?.(pointer) ?? []).filter(({ file }) => file),
    allows(edit) {
      const pointer = 'set' in edit ? edit.set : edit.remove;
      const parts = leavesOf(dig(each.object, ...pointer) ?? null, 'by-item', pointer);
      return !isCentral(pointer) && !parts.some((part) => isCentral(part.pointer));
    },
  };
}
