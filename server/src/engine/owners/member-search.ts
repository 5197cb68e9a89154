import type { Cluster } from '../../cluster/cluster';
import { Failure } from '../../core/failure';
import { groupKindOf, type ObjectId } from '../../core/object';
import { type Head, isHead, namedBy } from '../../core/owners/memberships';
import type { OwnerNode } from '../../core/owners/node';
import type { Holdings } from '../../core/sets/holdings';
import { identityOf } from '../../core/sets/identity';
import type { Survey } from './survey';

/** Brings the members of some sets into a survey, wherever they are. */
export class MemberSearch {
  private readonly searched = new WeakSet<Holdings>();

  constructor(
    private readonly cluster: Cluster,
    private readonly survey: Survey,
  ) {}

  /** Says whether any of the objects was a head whose members had not been searched for. */
  async advance(nodes: Iterable<OwnerNode>): Promise<boolean> {
    const heads = [...nodes].filter(isHead).filter(({ holdings }) => !this.searched.has(holdings));
    if (heads.length === 0) return false;
    const all = heads.map(({ holdings }) => holdings);
    for (const holdings of all) this.searched.add(holdings);

    const namespaces = all.flatMap(({ listed, searchedIn }) => [
      ...listed.flatMap(({ namespace }) => namespace ?? []),
      ...(searchedIn?.namespaces ?? []),
    ]);
    await this.survey.widen({ namespaces: [...new Set(namespaces)], everywhere: false });
    if (all.some(({ searchedIn }) => searchedIn)) await this.survey.searchClusterScope();
    await this.findListed(heads);
    this.survey.graph.linkSets();
    return true;
  }

  private async findListed(heads: readonly Head[]): Promise<void> {
    const { resources } = await this.survey.catalog();
    const kinds = new Map(resources.map((resource) => [groupKindOf(resource), resource]));
    const listed = new Map(heads.flatMap(({ holdings }) => namedBy(holdings)).map((id) => [identityOf(id), id]));
    // A cluster has no objects of a kind that it does not serve.
    const addresses = [...listed.values()].flatMap((id) => {
      const resource = kinds.get(groupKindOf(id));
      return resource ? { ...id, resource } : [];
    });
    const clusterScoped = new Set(addresses.flatMap(({ resource }) => (resource.namespaced ? [] : resource)));
    await Promise.all([...clusterScoped].map((resource) => this.survey.tryCovering({ resource })));

    const found = await this.survey.find(addresses);
    const answers = new Map(addresses.map((address, index) => [identityOf(address), found[index]]));
    const isUnread = (id: ObjectId): boolean => {
      const answer = answers.get(identityOf(id));
      if (answer instanceof Failure) this.survey.noteGap(id, answer);
      return answer instanceof Failure || (!answer && this.cluster.kind === 'snapshot');
    };
    for (const head of heads) head.unreadMembers = head.holdings.listed.filter(isUnread);
  }
}
