import type { Cluster } from '../../cluster/cluster';
import { asFailure, Failure } from '../../core/failure';
import { groupKindOf } from '../../core/object';
import { nodeOf, type OwnerNode } from '../../core/owners/node';
import { absentHoldings, standInFor } from '../../core/owners/stand-ins';
import type { Absence } from '../../core/sets/holdings';
import { headKey, type HeadKind, type HeadName, type NamedSet } from '../../core/tools/heads';
import { headKindNamed, headKinds } from '../../core/tools/registry';
import { headReaders } from '../../tools/heads';
import { boundedBy } from './bounded';
import { HeadHoldings, type HeadNode } from './head-holdings';
import type { Survey } from './survey';

/** A set that some object's marks name, and that object's namespace. */
interface Lead {
  named: NamedSet;
  near?: string;
}

/** So many sets' records are opened on the chance that one claims an object of another. */
const mostRivalRecords = 10;

/** Finds the sets above some objects of a survey. */
export class HeadSearch {
  readonly holdings: HeadHoldings;
  /** What to say of each head that has been asked for by name, for as long as the graph lacks it. */
  private readonly absences = new Map<string, Absence>();
  /** The uids of the heads that count although no member leads to them yet. */
  private readonly wanted = new Set<string>();
  private readonly pinned = new Set<string>();

  /** Unless it `isThorough`, it only follows marks: it lists no rivals, and opens no record. */
  constructor(
    private readonly cluster: Cluster,
    private readonly survey: Survey,
    private readonly isThorough: boolean,
    private readonly signal?: AbortSignal,
  ) {
    this.holdings = new HeadHoldings(cluster, survey, isThorough, signal);
  }

  /** For a set without an object, which the user has named. */
  pin(name: HeadName): OwnerNode {
    const standIn = this.survey.graph.add(standInFor(name));
    this.pinned.add(standIn.uid);
    return standIn;
  }

  /** One round of the search. If it says that it has found something, there may be more above that. */
  async advance(relatives: ReadonlySet<OwnerNode>): Promise<boolean> {
    const leads = leadsFrom(relatives);
    const names = new Set([...leads.map(({ named }) => named.kind), ...[...relatives].map(({ headKind }) => headKind)]);
    const kinds = headKinds.filter(({ name, runs }) => names.has(name) || (runs !== undefined && names.has(runs)));
    if (kinds.length === 0) return false;

    const { graph } = this.survey;
    await this.listDeclarations(kinds, leads);
    if (await this.readHoldings(kinds, relatives)) {
      graph.linkSets();
      return true;
    }
    const rivals = this.isThorough ? this.rivalRecords(kinds, leads) : [];
    const hasChanged = [this.dropAnswered(), await this.findNamed([...leads, ...rivals])].includes(true);
    if (hasChanged) graph.linkSets();
    return hasChanged;
  }

  /** Only a list tells of a second declaration that claims an object, or of one that its marks do not name. */
  private async listDeclarations(kinds: readonly HeadKind[], leads: readonly Lead[]): Promise<void> {
    const { resources } = await this.survey.catalog();
    const listing = kinds.map(async ({ name: kind, apiVersion, form, runs }) => {
      const resource = resources.find((each) => groupKindOf(each) === groupKindOf({ apiVersion, kind }));
      if (!resource || form !== 'declaration') return;
      if (this.isThorough && !(await this.survey.tryCovering({ resource }))) return;
      const isSought = ({ named }: Lead): boolean => named.kind === runs || (this.isThorough && named.kind === kind);
      const namespaces = new Set(leads.filter(isSought).flatMap(({ named }) => named.namespace ?? []));
      for (const namespace of namespaces) await this.survey.tryCovering({ resource, namespace });
    });
    await Promise.all(listing);
  }

  private readHoldings(kinds: readonly HeadKind[], relatives: ReadonlySet<OwnerNode>): Promise<boolean> {
    const isDue = (node: OwnerNode): node is HeadNode =>
      kinds.some(({ name, form }) => name === node.headKind && (!node.isStandIn || form === 'records'));
    const matters = (head: OwnerNode): boolean => relatives.has(head) || this.wanted.has(head.uid);
    return this.holdings.read(this.survey.graph.nodes().filter(isDue), matters);
  }

  private rivalRecords(kinds: readonly HeadKind[], leads: readonly Lead[]): Lead[] {
    if (!kinds.some(({ form }) => form === 'records')) return [];
    const namespaces = new Set(leads.map(({ near }) => near));
    const nearby = this.survey.graph.nodes().filter(({ namespace }) => namespaces.has(namespace));
    const rivals = leadsFrom(nearby).filter(({ named }) => named.isRecord);
    return rivals.length <= mostRivalRecords ? rivals : [];
  }

  /** A stand-in gives way to the real head. */
  private dropAnswered(): boolean {
    const { graph } = this.survey;
    const real = graph.nodes().filter(({ holdings, isStandIn }) => holdings && !isStandIn);
    const answered = real.flatMap(({ holdings }) => holdings?.names.map(headKey) ?? []);
    const redundant = answered.filter((uid) => graph.get(uid)?.isStandIn && !this.pinned.has(uid));
    for (const uid of redundant) graph.remove(uid);
    return redundant.length > 0;
  }

  private async findNamed(leads: readonly Lead[]): Promise<boolean> {
    const { graph } = this.survey;
    // A record can be read although the declaration that runs its set cannot.
    const isAnswered = (named: NamedSet): boolean =>
      graph.sets.headsNamed(named).some(({ headKind, isStandIn }) => !isStandIn || headKind === named.kind);
    const open = leads.filter(({ named }) => !named.mayBeCopied && !graph.get(headKey(named)) && !isAnswered(named));
    await boundedBy(this.signal)(open, (lead) => this.follow(lead));
    return open.length > 0;
  }

  private async follow({ named, near }: Lead): Promise<void> {
    const { graph } = this.survey;
    const key = headKey(named);
    const reader = headReaders[named.kind];
    if (!reader.find) {
      this.wanted.add(graph.add(standInFor(named)).uid);
      return;
    }
    const absence = this.absences.get(key);
    if (absence) {
      graph.add({ ...standInFor(named), holdings: absentHoldings(named, absence) });
      return;
    }

    const found = await reader.find(this.cluster, named, near).catch(asFailure);
    const isUnread = found instanceof Failure && found.reason !== 'unknown-kind' && this.cluster.kind === 'live';
    this.absences.set(key, isUnread ? { text: 'not readable', isCertain: false } : this.missing());
    if (isUnread) this.survey.noteGap({ apiVersion: headKindNamed(named.kind).apiVersion, kind: named.kind }, found);
    if (!found || found instanceof Failure) return;
    const head = graph.add(nodeOf(found, await this.cluster.resource(found.apiVersion, found.kind)));
    this.holdings.keep(head, found);
    this.wanted.add(head.uid);
  }

  /** A tool can deploy from another cluster, so a head that is not here need not be gone. */
  private missing(): Absence {
    const isLive = this.cluster.kind === 'live';
    return { text: isLive ? 'not in this cluster' : 'not in the snapshot', isCertain: isLive };
  }
}

/** One for each set, from the best evidence for it. */
function leadsFrom(nodes: Iterable<OwnerNode>): Lead[] {
  const leads = new Map<string, Lead>();
  const weightOf = ({ mayBeCopied, isRecord }: NamedSet): number => (isRecord ? 2 : Number(!mayBeCopied));
  for (const { namedSets = [], namespace } of nodes)
    for (const named of namedSets) {
      const key = headKey(named);
      const known = leads.get(key);
      if (!known || weightOf(named) > weightOf(known.named)) leads.set(key, { named, near: namespace });
    }
  return [...leads.values()];
}
