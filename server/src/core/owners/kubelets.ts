import type { OwnerGraph } from './graph';
import type { OwnerNode } from './node';

/** Gives, for a Pod whose deletion no kubelet will confirm, the name of its Node. */
export function strandingIn(graph: OwnerGraph): (pod: OwnerNode) => string | undefined {
  let down: Set<string> | undefined;
  return ({ status }) => {
    if (!status?.needsKubelet || !status.nodeName) return undefined;
    down ??= new Set(graph.nodes().flatMap((node) => (node.status?.strandsPods ? node.name : [])));
    return down.has(status.nodeName) ? status.nodeName : undefined;
  };
}
