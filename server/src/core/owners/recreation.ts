import { groupBy } from '../maps';
import { groupKindOf, type ObjectId } from '../object';
import { headKindNamed, toolNamed } from '../tools/registry';
import { type Destiny, lostIn, namespacesAmong } from './fates';
import type { Link, OwnerGraph } from './graph';
import type { Head } from './memberships';
import { isInEveryNamespace } from './namespaces';
import { type OwnerNode, titleOf, titlesOf } from './node';
import { Ties } from './ties';
import { reachable } from './walk';

/** Who will bring the target back, if anyone. */
export function recreationWarning(graph: OwnerGraph, target: OwnerNode, destinies: Destiny[]): string[] {
  const stays = (maker: OwnerNode | undefined) =>
    !maker?.terminatingSince && !destinies.some(({ node, fate }) => node === maker && fate !== 'kept');

  const link = controllerOf(graph, target);
  if (link && stays(link.owner) && isReplaced(target, link.reference.kind)) return [controllerWarning(graph, link)];
  const service = serviceOf(graph, target);
  if (service?.status?.selectsPods && stays(service))
    return [`Kubernetes will recreate it: ${titleOf(service)} has a selector. To be rid of it, change or delete that.`];
  if (isInEveryNamespace(target)) return ['Kubernetes will recreate it: every namespace has one.'];
  const lost = lostIn(destinies);
  const claims = graph.sets.claimsOn(target).filter(({ head }) => outlasts(graph, head, lost));
  return claims.map((claim) => {
    const head = runnerOf(graph, claim.head) ?? claim.head;
    const { absence, restores, reinstalls = restores } = head.holdings;
    const doubt = absence ? `If that set, which is ${absence.text}, still has it, it` : 'It';
    const remedy = `To be rid of it, ${target.isStandIn ? `delete ${titleOf(head)}` : "remove it from that set's source"}.`;
    return `${toolOf(head)} manages it through ${titleOf(head)}. ${doubt} will be put back ${target.isStandIn ? reinstalls : restores}. ${remedy}`;
  });
}

/** The sets that stay, and lose members to the deletion of something else. */
export function restorationWarnings(graph: OwnerGraph, target: OwnerNode, destinies: Destiny[]): string[] {
  const lost = lostIn(destinies);
  const lostNamespaces = namespacesAmong(lost);
  const claims = [...lost].flatMap((node) => (node === target ? [] : graph.sets.claimsOn(node)));
  return [...groupBy(claims, ({ head }) => head)].flatMap(([head, memberships]) => {
    // A release's records go with its namespace, whether or not they can be seen.
    const goesUnseen = head.isStandIn && lostNamespaces.has(head.namespace);
    if (head.holdings.absence || goesUnseen || !outlasts(graph, head, lost)) return [];
    const members = memberships.map(({ member }) => member);
    const proviso = members.every((member) => lostNamespaces.has(member.namespace))
      ? ', but only if the namespace is created again'
      : '';
    return `${titleOf(head)} stays, and ${toolOf(head)} will put back ${titlesOf(members)} ${head.holdings.restores}${proviso}.`;
  });
}

/** The declaration that runs a release, where the two are drawn apart because that cannot be read. */
function runnerOf(graph: OwnerGraph, head: Head): Head | undefined {
  const runners = head.isStandIn ? graph.sets.setsOf(head).map((each) => each.head) : [];
  return runners.find(({ holdings }) => !holdings.absence?.isCertain);
}

/** A set without an object of its own goes with its records. */
function outlasts(graph: OwnerGraph, head: Head, lost: ReadonlySet<OwnerNode>): boolean {
  const members = head.isStandIn ? graph.sets.membersOf(head) : [];
  const losesRecords = members.some(({ member, terms }) => terms.isRecord && lost.has(member));
  return !lost.has(head) && !head.terminatingSince && !losesRecords;
}

function toolOf({ headKind, holdings }: Head): string {
  return toolNamed(headKind ? headKindNamed(headKind).tool : holdings.id.tool).title;
}

/** For Endpoints, the Service of the same name. */
export function serviceOf(graph: OwnerGraph, endpoints: OwnerNode): OwnerNode | undefined {
  if (groupKindOf(endpoints) !== 'Endpoints') return undefined;
  const ties = new Ties(graph);
  return graph.nodes().find((node) => ties.followersOf(node).includes(endpoints));
}

function controllerOf(graph: OwnerGraph, node: OwnerNode): Link | undefined {
  return graph
    .linksUp(node)
    .find(({ reference, state }) => reference.controller && ['valid', 'unread'].includes(state));
}

function controllerWarning(graph: OwnerGraph, link: Link): string {
  const { reference } = link;
  const will = reference.apiVersion.includes('.') ? 'will probably' : 'will';
  const fact = isMirror(link)
    ? 'It mirrors a static Pod: its containers keep running, and the kubelet will recreate it.'
    : `${titleOf(reference)} controls it and ${will} recreate it.`;
  const remedy = remedyFor(graph, link);
  return remedy ? `${fact} To be rid of it, ${remedy}.` : fact;
}

/** Points at the topmost controller, but stops below a Node: losing one is never the way to be rid of an object. */
function remedyFor(graph: OwnerGraph, { dependent }: Link): string | undefined {
  const above = (node: OwnerNode) => {
    const link = controllerOf(graph, node);
    return link?.owner && !isNode(link.reference) ? [link.owner] : [];
  };
  const root = [...reachable([dependent], above)].at(-1) ?? dependent;
  const last = controllerOf(graph, root);
  if (last && isMirror(last))
    return `remove the manifest of ${titleOf(root)} from the kubelet's static Pod folder on node ${last.reference.name}, usually /etc/kubernetes/manifests`;
  if (root !== dependent) return `change or delete ${titleOf(root)}`;
  return last && !isNode(last.reference) ? `change or delete ${titleOf(last.reference)}` : undefined;
}

function isMirror({ dependent, reference }: Link): boolean {
  return groupKindOf(dependent) === 'Pod' && isNode(reference);
}

function isNode(type: Pick<ObjectId, 'apiVersion' | 'kind'>): boolean {
  return groupKindOf(type) === 'Node';
}

/** A CronJob's Jobs, a Job's finished Pods and a Deployment's old ReplicaSets are history. */
function isReplaced(node: OwnerNode, controllerKind: string): boolean {
  return (
    controllerKind !== 'CronJob' && !(node.status?.idle && ['Deployment', 'Job', 'ReplicaSet'].includes(controllerKind))
  );
}
