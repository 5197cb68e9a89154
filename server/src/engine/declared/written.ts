import { groupBy } from '../../core/maps';
import { Memo } from '../../core/memo';
import { groupKindOf, type ObjectId } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import type { ObjectSearch } from '../../core/sets/declared';
import type { Rendered, RenderedObject } from '../../core/sets/rendered';
import type { Site } from './site';

/** By kind, with its group. */
export type ObjectName = Pick<ObjectId, 'namespace' | 'name'> & { groupKind: string };

const ofControllers: ObjectSearch = {
  name: 'Flux and Argo CD',
  mayMatch: (text) => /\.fluxcd\.io\/v\d|argoproj\.io\/v\d/.test(text),
  matches: ({ apiVersion }) => /\.fluxcd\.io\/|^argoproj\.io\//.test(apiVersion),
};

const indexes = new Memo<Map<string, RenderedObject[]>>();

/** Flux's and Argo CD's objects as the checkout's files spell them, before any parent has rendered them. */
export async function writtenAt({ top, services }: Site, inputs: Inputs): Promise<RenderedObject[]> {
  const { objects } = await services.workspace.manifests.search(ofControllers, [top], inputs);
  return objects.filter(({ object }) => ofControllers.matches(object));
}

/** A namespace that either leaves out is no difference. */
export function namesakesAmong(objects: readonly RenderedObject[], wanted: ObjectName): RenderedObject[] {
  const index = indexes.get(objects, [], () =>
    groupBy(objects, ({ object }) => `${groupKindOf(object)} ${object.metadata.name ?? ''}`),
  );
  return (index.get(`${wanted.groupKind} ${wanted.name}`) ?? []).filter(
    ({ object: { metadata } }) => !metadata.namespace || !wanted.namespace || metadata.namespace === wanted.namespace,
  );
}

export function foundIn(rendered: Rendered | undefined, wanted: ObjectName): RenderedObject | undefined {
  return rendered && namesakesAmong(rendered.objects, wanted).at(-1);
}

export function nameOfId(id: ObjectId): ObjectName {
  return { groupKind: groupKindOf(id), namespace: id.namespace, name: id.name };
}
