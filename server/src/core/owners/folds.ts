import { groupKindOf } from '../object';
import { countOf } from '../text/phrases';
import type { ToolName } from '../tools/plan';
import { tools } from '../tools/registry';
import type { Family } from './family';
import type { Membership } from './memberships';
import { isInEveryNamespace } from './namespaces';
import type { OwnerNode } from './node';

/** Objects that nobody comes to a tree for, and the row that stands for them. */
export interface Fold {
  key: string;
  label(count: number): string;
  note?: string;
  /** Fewer than this are not worth folding. */
  least: number;
}

const oldReplicaSets: Fold = { key: 'old', label: (n) => countOf(n, 'old ReplicaSet'), note: 'no Pods', least: 2 };
const records = new Map(
  tools.map(({ name, title }): [ToolName, Fold] => [
    name,
    { key: 'records', label: (n) => countOf(n, `${title} record`), least: 1 },
  ]),
);
const endpoints: Fold = { key: 'endpoints', label: (n) => `${n} Endpoints`, note: 'of Services', least: 1 };
const furniture: Fold = { key: 'furniture', label: (n) => `${n} in every namespace`, least: 1 };

/** For an object under `above`, or at the top. */
export function foldOf(
  node: OwnerNode,
  above: OwnerNode | undefined,
  membership: Membership | undefined,
  family: Family,
): Fold | undefined {
  if (family.below(node).length > 0) return undefined;
  if (membership) return membership.terms.isRecord ? records.get(membership.head.holdings.id.tool) : undefined;
  if (above) return node.kind === 'ReplicaSet' && node.status?.idle ? oldReplicaSets : undefined;
  if (isInEveryNamespace(node)) return furniture;
  return groupKindOf(node) === 'Endpoints' && family.hasServiceFor(node) ? endpoints : undefined;
}
