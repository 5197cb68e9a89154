import { Failure } from '../../../core/failure';
import { dig, equal, type Json, listAt, mapAt, type Pointer, stringAt } from '../../../core/json';
import type { Inputs } from '../../../core/revisions';
import { type Location, type Rendered, wholeOf } from '../../../core/sets/rendered';
import { rewritten } from '../../../core/sets/rewritten';
import { configName } from '../../../core/tools/argocd/holders';
import { placeOfCursor, valueAtPlace } from '../../../workspace/composed-cursor';
import type { Cursor } from '../../../workspace/cursor';
import { build, checkable } from '../build';
import { type Declaration, specPart } from '../declaration';
import type { Source } from './sources';

/** Argo CD edits the folder's kustomization in place. */
export async function renderKustomize(
  source: Source,
  at: { folder: string; place: Location },
  declaration: Declaration,
  inputs: Inputs,
): Promise<Rendered> {
  const options = mapAt(source.options, 'kustomize');
  const part = (...pointer: Pointer): Cursor[] => {
    const value = dig(options, ...pointer);
    if (value === undefined || value === null || value === '') return [];
    const own = specPart(declaration, ...source.pointer, 'kustomize', ...pointer);
    return [own && equal(own.value, value) ? own : valueAtPlace(value, wholeOf(''))];
  };
  const itemsOf = (key: string): Cursor[] => listAt(options, key).flatMap((_, index) => part(key, index));
  const converted = (cursors: Cursor[], convert: (value: Json) => Json): Cursor[] =>
    cursors.map((cursor) => valueAtPlace(convert(cursor.value), placeOfCursor(cursor)));
  const named = (...keys: string[]): Record<string, Cursor> =>
    Object.fromEntries(keys.flatMap((key) => part(key).map((cursor) => [key, cursor])));

  const sparesSelectors = options.labelWithoutSelector === true;
  const includeTemplates = options.labelIncludeTemplates === true;
  const changes = {
    settings: named('namePrefix', 'nameSuffix', 'namespace'),
    pairs: sparesSelectors ? named('commonAnnotations') : named('commonAnnotations', 'commonLabels'),
    items: {
      images: converted(itemsOf('images'), imageOf),
      replicas: converted(itemsOf('replicas'), (each) => ({ ...mapAt(each), count: Number(dig(each, 'count')) })),
      labels: sparesSelectors ? converted(part('commonLabels'), (pairs) => ({ pairs, includeTemplates })) : [],
      patches: itemsOf('patches'),
      components: itemsOf('components'),
    },
    loadsFrom: (await loadsFromAnywhere(declaration, inputs)) ? declaration.site.top : undefined,
  };
  return rewritten(await build({ ...at, changes }, declaration, inputs), checkable);
}

/** As `kustomize edit set image` reads `[old=]name[:tag][@digest]`. */
function imageOf(given: Json): Json {
  const [, old, name = '', newTag, digest] =
    /^(?:([^=]+)=)?(.*?)(?::([^:/@]+))?(?:@(.+))?$/.exec(stringAt(given) ?? '') ?? [];
  return { name: old ?? name, ...(old && { newName: name }), ...(newTag && { newTag }), ...(digest && { digest }) };
}

/** Where argocd-cm cannot be read, what is deployed is taken to build. */
async function loadsFromAnywhere({ site, live, id }: Declaration, inputs: Inputs): Promise<boolean> {
  const namespace = stringAt(live, 'status', 'controllerNamespace') ?? id.namespace;
  const config = await site.cluster.kinds.get('ConfigMap', { namespace, name: configName }, inputs);
  if (!config || config instanceof Failure) return true;
  return stringAt(config, 'data', 'kustomize.buildOptions')?.includes('LoadRestrictionsNone') ?? false;
}
