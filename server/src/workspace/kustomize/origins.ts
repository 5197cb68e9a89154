import { groupBy } from '../../core/maps';
import { idOf, type KubeObject } from '../../core/object';
import { wordAt } from '../cursor';
import { Accumulation, type Resource } from './accumulate';
import type { Kustomization, KustomizationReader } from './kustomization';
import type { Origin } from './setters';

const hashSuffix = /-[a-z0-9]{10}$/;

/** Pairs each rendered object with the resource that it came from. */
export async function traceOrigins(
  top: Kustomization,
  reader: KustomizationReader,
  objects: readonly KubeObject[],
): Promise<{ object: KubeObject; origin: Origin }[]> {
  const resources = await new Accumulation(top, reader).run();
  const byName = groupBy(resources, ({ kind, names }) => `${kind}/${names.at(-1) ?? ''}`);
  const named = objects.map((object) => {
    const { apiVersion, kind, name, namespace = '' } = idOf(object);
    const all = byName.get(`${kind}/${name}`) ?? byName.get(`${kind}/${name.replace(hashSuffix, '')}`) ?? [];
    const fit = (one: Resource) =>
      2 * Number(one.apiVersion === apiVersion) + Number(one.namespaces.at(-1) === namespace);
    return all.toSorted((a, b) => fit(b) - fit(a))[0];
  });
  const claimed = new Set(named);
  const unclaimed = resources.filter((resource) => !claimed.has(resource));

  const traced = [];
  for (const [index, object] of objects.entries()) {
    const resource = named[index] ?? renamed(object, unclaimed) ?? (await undeclared(object, top, reader));
    traced.push({ object, origin: originOf(resource, object) });
  }
  return traced;
}

/** Setters are worked out on first use: most objects never need them. */
function originOf({ declaration, steps }: Resource, object: KubeObject): Origin {
  let setters: Origin['setters'] | undefined;
  return {
    declaration,
    get setters() {
      return (setters ??= steps.flatMap((step) => step(object)));
    },
  };
}

/** For a name that a replacement or a custom transformer changed. */
function renamed(object: KubeObject, unclaimed: Resource[]): Resource | undefined {
  const sameKind = unclaimed.filter(({ kind }) => kind === object.kind);
  const kept = ({ names: [first = ''] }: Resource) => (idOf(object).name.includes(first) ? first.length : 0);
  const [best] = sameKind.toSorted((a, b) => kept(b) - kept(a));
  return best && (sameKind.length === 1 || kept(best) > 0) ? best : undefined;
}

/** An object from a remote base. The outermost kustomization's own patches can still be found. */
async function undeclared(object: KubeObject, top: Kustomization, reader: KustomizationReader): Promise<Resource> {
  const { apiVersion, kind, name, namespace = '' } = idOf(object);
  const length = (field: string) => top.root?.get(field)?.string?.length ?? 0;
  const remote = (await reader.reach(top)).flatMap(({ references }) => references).find((one) => one.kind === 'remote');
  const source = { file: top.file, text: await reader.text(top.file) };
  const declaration = remote?.at ?? top.root ?? wordAt(source, 0, '');
  const resource: Resource = {
    apiVersion,
    kind,
    names: [name.slice(length('namePrefix'), name.length - length('nameSuffix'))],
    namespaces: [namespace],
    declaration,
    steps: [() => [{ to: [], line: declaration, entry: declaration }]],
  };
  if (top.root) await new Accumulation(top, reader, [resource]).transform(top.root);
  return resource;
}
