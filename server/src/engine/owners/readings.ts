import { Failure } from '../../core/failure';
import { Family, relativesOf } from '../../core/owners/family';
import { affectedBy } from '../../core/owners/fates';
import { waitsForDependents } from '../../core/owners/finalizers';
import { isNamespace } from '../../core/owners/namespaces';
import type { OwnerNode } from '../../core/owners/node';
import { Ties } from '../../core/owners/ties';
import { reachable } from '../../core/owners/walk';
import { scopeAround } from './scope';
import type { Survey } from './survey';

// What a survey has to read beyond its first lists: for a tree, and for a deletion.

/** The relatives of some objects, with all that a tree shows of them. */
export async function familyOf(survey: Survey, of: readonly OwnerNode[]): Promise<Family> {
  const { graph, heads, members } = survey;
  const present = () => of.filter(({ uid }) => graph.get(uid));
  heads.holdings.beginReading();
  graph.linkSets();
  for (;;) {
    let relatives = relativesOf(graph, present());
    const hasGrown = [...relatives].some(waitsForDependents) && (await survey.searchClusterScope());
    if ((await survey.resolveOwners(relatives)) || hasGrown) relatives = relativesOf(graph, present());
    if (await heads.advance(relatives)) continue;
    const hasSets = [...relatives].some(({ holdings }) => holdings);
    if (hasSets && (await members.advance(reachable(present(), (node) => graph.below(node))))) continue;

    await survey.statuses.read(relatives);
    await readHolds(survey, [...relatives]);
    // A watch can have removed some meanwhile.
    return new Family(graph, new Set([...relatives].filter(({ uid }) => graph.get(uid))));
  }
}

/** Everything in a namespace, or without one, everything cluster-scoped. */
export function familyIn(survey: Survey, namespace: string | undefined): Promise<Family> {
  const seeds = survey.graph.nodes().filter((node) => node.namespace === namespace && !node.isStandIn);
  return familyOf(survey, seeds);
}

/** What it takes to say why those of some objects that are Terminating are. */
export async function readHolds(survey: Survey, nodes: readonly OwnerNode[]): Promise<void> {
  const terminating = nodes.filter(({ terminatingSince }) => terminatingSince);
  if (terminating.length === 0) return;
  const ties = new Ties(survey.graph);
  const contents = terminating.flatMap((node) => ties.contentsOf(node));
  await survey.statuses.read(terminating);
  await survey.statuses.readUsers([...terminating, ...contents]);
  await readKubelets(survey, [...terminating, ...contents.filter(({ terminatingSince }) => terminatingSince)]);
}

/** All that a deletion can reach, through sets at any depth, and what decides each object's fate. */
export async function readForDeletion(survey: Survey, target: OwnerNode): Promise<void> {
  const { graph, heads, members } = survey;
  await survey.searchClusterScope();
  let affected: OwnerNode[];
  for (;;) {
    affected = [...affectedBy(graph, target)];
    await survey.resolveOwners(affected);
    const sets = affected.flatMap((node) => graph.sets.setsOf(node).map(({ head }) => head));
    if ((await heads.advance(new Set([...affected, ...sets]))) || (await members.advance(affected))) continue;
    const going = affected.flatMap((head) => graph.sets.membersOf(head)).filter(({ terms }) => !terms.spared);
    const clusterScoped = going.map(({ member }) => member).filter(({ namespace }) => !namespace);
    if (clusterScoped.length === 0 || !(await survey.widen(scopeAround(clusterScoped)))) break;
    graph.linkSets();
  }
  const isTelling = (node: OwnerNode): boolean => node === target || isNamespace(node) || node.kind === 'StatefulSet';
  await survey.statuses.read(affected.filter(isTelling));
  await survey.statuses.readServiceOf(target);
  await survey.statuses.readUsers(affected);
  await readKubelets(survey, affected);
}

/** The Pods among some objects, and their Nodes. */
async function readKubelets(survey: Survey, nodes: readonly OwnerNode[]): Promise<void> {
  const pods = nodes.filter(({ apiVersion, kind }) => apiVersion === 'v1' && kind === 'Pod');
  await survey.statuses.read(pods);
  const names = new Set(pods.flatMap(({ status }) => (status?.needsKubelet && status.nodeName) || []));
  if (names.size === 0) return;
  const hosts = await survey.findNodes([...names]);
  survey.graph.areNodesUnread = hosts.some((host) => host instanceof Failure);
  await survey.statuses.read(hosts.flatMap((host) => (!host || host instanceof Failure ? [] : host)));
}
