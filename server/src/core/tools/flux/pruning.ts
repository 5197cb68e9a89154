import type { Destination } from '../../destination';
import { annotateFix } from '../../findings/commands';
import { dig, listAt, stringAt } from '../../json';
import { idOf, type KubeObject, type ObjectId } from '../../object';
import { isPermanentNamespace } from '../../owners/namespaces';
import type { Pruning } from '../../sets/inventory';
import type { SetId } from '../plan';
import { fluxPrefix, kustomizationOf, says } from './marks';

const exemptions = [
  ['prune', 'disabled'],
  ['reconcile', 'disabled'],
  ['ssa', 'Ignore'],
] as const;

/** An entry is `namespace_name_group_kind`, with `__` for the colon in a role's name. */
export function inventoryIn(kustomization: KubeObject | undefined): ObjectId[] {
  return listAt(kustomization, 'status', 'inventory', 'entries').flatMap((entry) => {
    const [, namespace, name, group, kind] = /^([^_]*)_(.+)_([^_]*)_([^_]+)$/.exec(stringAt(entry, 'id') ?? '') ?? [];
    const apiVersion = [group, stringAt(entry, 'v')].filter(Boolean).join('/');
    return name && kind ? { apiVersion, kind, name: name.replaceAll('__', ':'), ...(namespace && { namespace }) } : [];
  });
}

/** What a Kustomization does with a member that it no longer builds. Nothing, if another has taken it over. */
export function fluxPruning(
  kustomization: KubeObject,
  live: KubeObject,
  destination: Destination,
  heir?: SetId,
): Pruning | undefined {
  const { name, namespace } = idOf(kustomization);
  const isHeir = (dependency: ReturnType<typeof dig>): boolean =>
    heir?.tool === 'flux' &&
    stringAt(dependency, 'name') === heir.name &&
    (stringAt(dependency, 'namespace') ?? namespace) === heir.namespace;
  // A dependency applies the same commit first.
  if (!isOwnedBy(kustomization, live) || listAt(kustomization, 'spec', 'dependsOn').some(isHeir)) return undefined;

  const reason =
    dig(kustomization, 'spec', 'prune') === true ? whySpared(live) : `the Kustomization ${name} does not prune`;
  if (reason) return heir ? undefined : { action: 'leave', reason };
  return {
    action: 'delete',
    cascade: 'background',
    deleter: dig(kustomization, 'spec', 'suspend') === true ? 'Once it is resumed, Flux' : 'On merge, Flux',
    keep: {
      advice: `annotate it with ${fluxPrefix}/prune=disabled first`,
      fix: annotateFix(live, `${fluxPrefix}/prune=disabled`, destination, 'Run it before you merge.'),
    },
  };
}

export function isOwnedBy({ metadata }: KubeObject, member: KubeObject): boolean {
  const owner = kustomizationOf(member);
  return owner !== undefined && owner.name === metadata.name && owner.namespace === metadata.namespace;
}

export function whySpared(live: KubeObject): string | undefined {
  if (isPermanentNamespace(idOf(live))) return 'the API server refuses to delete this namespace';
  const exemption = exemptions.find(([name, value]) => says(live, name, value));
  return exemption && `it is marked ${fluxPrefix}/${exemption.join(': ')}`;
}
