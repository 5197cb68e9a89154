import type { Cluster } from '../../cluster/cluster';
import type { ObjectId } from '../../core/object';
import type { OwnerGraph } from '../../core/owners/graph';
import type { Membership } from '../../core/owners/memberships';
import { objectIdOf, type OwnerNode } from '../../core/owners/node';
import { setNounOf, troublesOf } from '../../core/owners/row-marks';
import { reachable } from '../../core/owners/walk';
import { Survey } from './survey';

/** One step up from an object. */
export interface Ancestor extends ObjectId {
  /** Set where the step is to a set: what to call that, the names that it goes by, and what is amiss. */
  set?: { noun: string; names: string[]; troubles: string[] };
}

/** The sets above an object, and what owns those, nearest first. It follows marks, and searches no namespace. */
export async function lineageAbove(cluster: Cluster, start: OwnerNode): Promise<Ancestor[]> {
  if (!start.namedSets) return [];
  const survey = new Survey(cluster, { namespaces: [], everywhere: false }, undefined, { isThorough: false });
  const { graph } = survey;
  const first = graph.add({ ...start });
  const above = () => reachable([first], (node) => graph.above(node));
  do await survey.resolveOwners(above());
  while (await survey.heads.advance(above()));

  const met = new Set([first]);
  const line: Ancestor[] = [];
  for (const node of met) {
    const sets = graph.sets.setsOf(node).filter(({ head }) => !met.has(head));
    const membership = sets.find(({ terms }) => !terms.hasLeft) ?? sets[0];
    const next = membership?.head ?? graph.ownersOf(node).find((owner) => !met.has(owner));
    if (!next) break;
    met.add(next);
    line.push({ ...objectIdOf(next), ...(membership && { set: describe(membership, graph) }) });
  }
  return line;
}

function describe(membership: Membership, graph: OwnerGraph): Ancestor['set'] {
  const { head } = membership;
  const { absence, names } = head.holdings;
  return {
    noun: setNounOf(head) ?? head.kind,
    names: names.map(({ name }) => name),
    troubles: [...troublesOf(membership, graph).map(({ text }) => text), ...(absence ? [absence.text] : [])],
  };
}
