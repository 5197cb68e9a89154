import type { Destination } from '../../destination';
import { kubectlIn } from '../../findings/commands';
import { annotationOf, groupKindOf, idOf, type KubeObject } from '../../object';
import { isPermanentNamespace } from '../../owners/namespaces';
import type { Pruning } from '../../sets/inventory';

const policy = 'helm.sh/resource-policy';

/** What an upgrade does with an object that the chart no longer renders. It goes by the live object, not by its marks. */
export function upgradePruning(live: KubeObject, destination: Destination, caveat?: string): Pruning {
  if (annotationOf(live, policy) === 'keep') return { action: 'leave', reason: `it is annotated ${policy}=keep` };
  const id = idOf(live);
  if (isPermanentNamespace(id)) return { action: 'leave', reason: 'the API server refuses to delete this namespace' };

  const reference = `${groupKindOf(live).toLowerCase()}/${id.name}`;
  const command = kubectlIn(destination, id.namespace, 'annotate', '--overwrite', reference, `${policy}=keep`);
  return {
    action: 'delete',
    cascade: 'background',
    deleter: 'The upgrade',
    cause: 'The chart no longer renders it.',
    keep: {
      advice: `annotate it with ${policy}=keep first`,
      fix: { title: `Copy the command that keeps ${id.kind} ${id.name}`, command, note: 'Run it before the upgrade.' },
    },
    caveat,
  };
}
