import { idOf } from '../../object';
import type { Holdings } from '../../sets/holdings';
import { applySetHead } from './head';
import { isRecorded, type Parent } from './parent';

/** `id` is the value of the members' label. */
export function applySetHoldings(id: string, parent: Parent): Holdings {
  const { namespace, name } = parent.id;
  return {
    id: { tool: 'kubectl', namespace, name },
    names: [{ kind: 'ApplySet', name: id }],
    listed: [],
    searchedIn: { namespaces: parent.namespaces },
    termsOf: (member) => ({
      spared: "nothing goes with an ApplySet's parent, and kubectl can no longer prune it",
      hasLeft: !isRecorded(parent, idOf(member)),
    }),
    restores: `only ${applySetHead.nextApply}`,
    caveats: [],
    facts: [],
  };
}
