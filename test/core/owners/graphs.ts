import { OwnerGraph } from '../../../server/src/core/owners/graph';
import { nodeOf } from '../../../server/src/core/owners/node';
import { absentHoldings, standInFor } from '../../../server/src/core/owners/stand-ins';

export const now = Date.parse('2030-01-01T01:00:00Z');

/**
 * A graph from `{ name: options }`. `owners` is a list of names, with `!` for blockOwnerDeletion and `*` for the
 * controller; `status` goes on the node; anything else is metadata.
 */
export function graphOf(plans) {
  const graph = new OwnerGraph();
  const kindOf = (name) => plans[name]?.kind ?? 'ConfigMap';
  for (const [name, { owners = [], kind = 'ConfigMap', status, terminating, ...metadata }] of Object.entries(plans)) {
    const ownerReferences = owners.map((text) => {
      const owner = text.replace(/[!*]/g, '');
      return {
        apiVersion: 'v1',
        kind: kindOf(owner),
        name: owner,
        uid: owner,
        blockOwnerDeletion: text.includes('!'),
        controller: text.includes('*'),
      };
    });
    if (terminating) metadata.deletionTimestamp = '2030-01-01T00:00:00Z';
    const object = {
      apiVersion: 'v1',
      kind,
      metadata: { name, uid: name, namespace: 'shop', ownerReferences, ...metadata },
    };
    graph.add({ ...nodeOf(object, { plural: `${kind.toLowerCase()}s` }), status });
  }
  // As where the cluster has none of the sets that the marks name.
  for (const named of graph.nodes().flatMap(({ namedSets = [] }) => namedSets.filter((each) => !each.mayBeCopied)))
    graph.add({ ...standInFor(named), holdings: absentHoldings(named, { text: 'not here', isCertain: true }) });
  graph.linkSets();
  return graph;
}

export const many = (count, plan) => Object.fromEntries(Array.from({ length: count }, (_, i) => plan(i)));

export const chain = (depth, extra = {}) =>
  many(depth, (i) => [`n${i}`, { owners: i > 0 ? [`n${i - 1}!`] : [], ...extra }]);
