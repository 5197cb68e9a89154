import { entryOf } from '../../core/maps';
import type { RenderedObject } from '../../core/sets/rendered';
import { filesOf } from './kustomization';
import { pluginsIn } from './names';
import { isShapedBy, type Resource } from './resource';
import { Scope } from './scope';
import type { Sources } from './sources';

export interface Traced {
  rendered: RenderedObject;
  resource: Resource;
}

/** The objects that a file declares or changes. */
export function indexByFile(traced: readonly Traced[], sources: Sources): (file: string) => readonly Traced[] {
  let candidates: Map<string, Traced[]> | undefined;
  const answers = new Map<string, readonly Traced[]>();
  const find = (file: string): readonly Traced[] => {
    candidates ??= groupByFile(traced);
    const own = candidates.get(file) ?? [];
    if (own.length > 0) return own.filter(({ resource, rendered }) => isShapedBy(file, resource, rendered.object));
    return isInPluginFolder(file, sources) ? traced : [];
  };
  return (file) => (sources.has(file) ? entryOf(answers, file, () => find(file)) : []);
}

function groupByFile(traced: readonly Traced[]): Map<string, Traced[]> {
  const groups = new Map<string, Traced[]>();
  for (const one of traced) {
    const { files, steps } = one.resource;
    for (const file of new Set([...files, ...steps.flatMap((step) => step.files)]))
      entryOf(groups, file, () => []).push(one);
  }
  return groups;
}

/** Plugins that a kustomization of their own configures are not retraced, so they may change any object. */
function isInPluginFolder(file: string, sources: Sources): boolean {
  const folders = sources.tree.all.flatMap((kustomization) => {
    const scope = new Scope(kustomization, sources);
    return kustomization.root ? pluginsIn(kustomization.root).flatMap((one) => scope.kustomizationAt(one) ?? []) : [];
  });
  const reached = new Set(folders);
  for (const { references } of reached)
    for (const reference of references) {
      const inner = sources.tree.byFolder.get(reference.path);
      if (inner) reached.add(inner);
    }
  return [...reached].some((kustomization) => filesOf(kustomization).includes(file));
}
