import type { Destination } from '../../destination';
import { annotateFix } from '../../findings/commands';
import { type JsonObject, mapAt } from '../../json';
import { annotationOf, idOf, type KubeObject } from '../../object';
import { isPermanentNamespace } from '../../owners/namespaces';
import type { Pruning } from '../../sets/inventory';
import { resourcePolicy as policy } from './marks';

/** What an upgrade does with an object that the chart no longer renders. It goes by the live object, not by its marks. */
export function upgradePruning(live: KubeObject, destination: Destination): Pruning {
  if (annotationOf(live, policy) === 'keep') return { action: 'leave', reason: `it is annotated ${policy}=keep` };
  const id = idOf(live);
  if (isPermanentNamespace(id)) return { action: 'leave', reason: 'the API server refuses to delete this namespace' };

  return {
    action: 'delete',
    cascade: 'background',
    deleter: 'The upgrade',
    cause: 'The chart no longer renders it.',
    keep: {
      advice: `annotate it with ${policy}=keep first`,
      fix: annotateFix(live, `${policy}=keep`, destination, 'Run it before the upgrade.'),
    },
  };
}

/** An uninstall goes by the stored manifest, where any resource policy spares an object. */
export function survivesUninstall(stored: KubeObject): boolean {
  return annotationOf(stored, policy) !== undefined;
}

/** An uninstall reads only the annotations at the top of a document, so those of a `List` stand for its items'. */
export function asItemOf(list: JsonObject, item: KubeObject): KubeObject {
  return { ...item, metadata: { ...item.metadata, annotations: mapAt(list, 'metadata', 'annotations') } } as KubeObject;
}
