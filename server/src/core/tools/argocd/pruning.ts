import type { Destination } from '../../destination';
import { annotateFix } from '../../findings/commands';
import { dig, isMap, type Json, listAt, stringAt } from '../../json';
import { groupKindOf, idOf, type KubeObject, type ObjectId } from '../../object';
import { isPermanentNamespace } from '../../owners/namespaces';
import type { Policy } from '../../owners/policy';
import type { Pruning } from '../../sets/inventory';
import { isArgoHook } from './hooks';
import { isMemberOf } from './marks';
import { annotatedOptions, syncOptionsAnnotation, syncOptionsOf } from './sync-options';

/** Argo CD's report of what it has found. The marks on each object decide whether that is a member. */
export function resourcesOf(
  application: KubeObject | undefined,
  isWanted: (entry: Json) => boolean = () => true,
): ObjectId[] {
  return listAt(application, 'status', 'resources').flatMap((entry) => {
    const [group, version, kind, namespace, name] = ['group', 'version', 'kind', 'namespace', 'name'].map((key) =>
      stringAt(entry, key),
    );
    const apiVersion = [group, version].filter(Boolean).join('/');
    return kind && name && dig(entry, 'hook') !== true && isWanted(entry)
      ? { apiVersion, kind, name, ...(namespace && { namespace }) }
      : [];
  });
}

export function syncsByItself(application: KubeObject): boolean {
  const automated = dig(application, 'spec', 'syncPolicy', 'automated');
  return isMap(automated) && automated.enabled !== false;
}

/** What a sync does with an object that the source no longer has. Nothing, if it is not the Application's. */
export function argoPruning(
  application: KubeObject,
  live: KubeObject,
  destination: Destination,
  isSourceEmpty: boolean,
): Pruning | undefined {
  if (isDefinition(live)) return { action: 'leave', reason: 'Argo CD does not track CRDs' };
  if (!isMemberOf(application, live) || isArgoHook(live)) return undefined;
  const options = syncOptionsOf(application, live);
  const reason = whySpared(application, live, options, isSourceEmpty);
  if (reason) return { action: 'leave', reason };

  const others = annotatedOptions(live).filter((option) => !option.startsWith('Prune='));
  const annotation = `${syncOptionsAnnotation}=${[...others, 'Prune=false'].join()}`;
  const policy = syncOptionsOf(application)
    .find((option) => option.startsWith('PrunePropagationPolicy='))
    ?.split('=')[1];
  return {
    action: 'delete',
    cascade: (['background', 'orphan'] satisfies Policy[]).find((each) => each === policy) ?? 'foreground',
    deleter: syncsByItself(application) ? 'On merge, Argo CD' : 'The next manual sync that prunes',
    caveat: options.includes('Prune=confirm') ? 'The sync waits until somebody confirms that.' : undefined,
    keep: {
      advice: 'give it the sync option Prune=false first',
      fix: annotateFix(live, annotation, destination, 'Run it just before you merge.'),
    },
  };
}

function whySpared(
  application: KubeObject,
  live: KubeObject,
  options: readonly string[],
  isSourceEmpty: boolean,
): string | undefined {
  const automated = (key: string): boolean => dig(application, 'spec', 'syncPolicy', 'automated', key) === true;
  if (live.metadata.ownerReferences?.length) return 'Argo CD does not prune what has an owner';
  if (options.includes('Prune=false')) return 'it has the sync option Prune=false';
  if (isPermanentNamespace(idOf(live))) return 'the API server refuses to delete this namespace';
  if (!syncsByItself(application)) return undefined;
  if (!automated('prune')) return 'the automated sync does not prune. A manual one can';
  return isSourceEmpty && !automated('allowEmpty')
    ? 'an automated sync does not empty an Application without allowEmpty'
    : undefined;
}

export function isDefinition(object: Pick<ObjectId, 'apiVersion' | 'kind'>): boolean {
  return groupKindOf(object) === 'CustomResourceDefinition.apiextensions.k8s.io';
}
