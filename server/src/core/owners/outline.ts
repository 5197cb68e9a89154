import type { ObjectId } from '../object';
import { countOf } from '../text/phrases';
import type { Family } from './family';
import { foreignFinalizers } from './finalizers';
import { type OwnerNode, titleOf } from './node';
import { pathTo, rootRows, type Row } from './rows';
import { mark } from './row-marks';
import { holdsOf } from './terminating';
import { Ties } from './ties';
import { nameOfUnsearched, type Unsearched } from './unsearched';
import { reachable } from './walk';

/** The relatives of some objects, or everything in a namespace, or everything cluster-scoped and what hangs on it. */
export type ViewSubject = { objects: ObjectId[] } | { namespace: string } | { clusterScope: true };

export interface OutlineRow extends Row {
  role?: 'why' | 'hold' | 'absent' | 'unsearched' | 'kind';
  children?: () => OutlineRow[];
  /** The whole story, where the marks are short for it. */
  detail?: string;
  /** For a narrow view: the same in lines of a few words. */
  brief?: string[];
}

export interface OutlineContent {
  family: Family;
  /** The objects that the tree is about. None when a whole namespace is browsed. */
  focus: OwnerNode[];
  /** Objects that it should be about, but which were not found. */
  absent: { title: string; why: string }[];
  unsearched: Unsearched[];
  /** The namespace that is browsed. */
  namespace?: string;
  /** The Namespaces that it is in, if they are Terminating. */
  terminating?: OwnerNode[];
}

const mostOpenRows = 100;
const mostOpenMembers = 40;
const mostHolds = 200;

/** One state of the owner tree in an editor, which asks for it a level at a time. */
export class Outline {
  private readonly ties: Ties;
  private readonly open: ReadonlySet<OwnerNode>;

  constructor(readonly content: OutlineContent) {
    const { family, focus } = content;
    this.ties = new Ties(family.graph);
    const isSmall = focus.length > 0 && family.members.size <= mostOpenRows;
    const owners = reachable(focus, (node) => family.graph.above(node));
    // A namespace opens on its sets, as far as they fit.
    const heads = focus.length === 0 ? [...family.members].filter(({ holdings }) => holdings) : [];
    const fit = heads.reduce((rows, head) => rows + family.below(head).length, 0) <= mostOpenMembers;
    this.open = isSmall
      ? family.members
      : new Set([...(owners.size <= mostOpenRows ? owners : []), ...(fit ? heads : [])]);
  }

  /** The rows under a path of keys. */
  children(path: readonly string[], now: number): OutlineRow[] {
    let rows = this.roots(now);
    for (const key of path) rows = rows.find((row) => row.key === key)?.children?.() ?? [];
    return rows;
  }

  startsOpen({ node, role }: OutlineRow): boolean {
    if (!node) return role === 'why';
    const { family, focus } = this.content;
    if (this.content.terminating?.includes(node)) return true;
    if (family.below(node).length > 0) return this.open.has(node);
    // All that is under it is why it is Terminating, which nobody asks of each Pod in a rollout.
    return foreignFinalizers(node).length > 0 || focus.includes(node);
  }

  pathTo(uid: string): string[] {
    const { family } = this.content;
    const node = family.graph.get(uid);
    return node ? pathTo(this.objectRows(0), family.lineTo(node)) : [];
  }

  /** Differs between two outlines if they look different. Most changes, such as a renewed Lease, show nowhere. */
  appearance(): string {
    const { family, absent, unsearched } = this.content;
    const members = [...family.members, ...(this.content.terminating ?? [])];
    const terminating = members.filter(({ terminatingSince }) => terminatingSince);
    const holds = holdsOf(family.graph, terminating, this.ties).map(({ node, reason }) => node.uid + reason);
    const looks = members.map((node) => {
      const { uid, references, finalizers, status, terminatingSince, holdings, unreadMembers } = node;
      const sets = family.graph.sets.setsOf(node).map(({ head, terms }) => [head.uid, terms]);
      const asHead = holdings && [holdings.readiness, holdings.facts, holdings.absence, holdings.listed.length];
      return JSON.stringify([uid, references, finalizers, status, terminatingSince, sets, asHead, unreadMembers]);
    });
    return JSON.stringify([absent, unsearched]) + looks.concat(holds).sort().join();
  }

  private objectRows(now: number): Row[] {
    const { family, focus, namespace } = this.content;
    return rootRows(family, { now, focus: new Set(focus), namespace: namespace ?? focus[0]?.namespace });
  }

  private roots(now: number): OutlineRow[] {
    const { absent, unsearched, terminating = [] } = this.content;
    const namespaces = terminating.map((node) => ({
      key: `namespace/${node.name}`,
      label: titleOf(node),
      marks: [mark('Terminating', 'terminating')],
      node,
    }));
    return [
      ...[...namespaces, ...this.objectRows(now)].map((row) => this.withWhy(row)),
      ...absent.map(({ title, why }, index) => note('absent', `absent/${index}`, title, why)),
      ...(unsearched.length > 0 ? [unsearchedRow(unsearched)] : []),
    ];
  }

  private withWhy(row: Row): OutlineRow {
    const { node, children } = row;
    if (!node?.terminatingSince && !children) return row;
    const why = node?.terminatingSince ? [this.whyRow(node)] : [];
    return { ...row, children: () => [...why, ...(children?.() ?? []).map((child) => this.withWhy(child))] };
  }

  private whyRow(terminating: OwnerNode): OutlineRow {
    const children = () => {
      const holds = holdsOf(this.content.family.graph, [terminating], this.ties);
      const rows = holds.slice(0, mostHolds).map(({ node, reason, brief }, index) => {
        const key = `${node.uid}/${index}`;
        if (node === terminating) return { ...note('hold', key, reason), node, brief };
        return { ...note('hold', key, titleOf(node), reason), node, brief: [titleOf(node), ...brief] };
      });
      return holds.length > mostHolds ? [...rows, note('hold', 'more', `and ${holds.length - mostHolds} more`)] : rows;
    };
    return { ...note('why', 'why', 'Why is this Terminating?'), children };
  }
}

function unsearchedRow(unsearched: Unsearched[]): OutlineRow {
  const children = () =>
    unsearched.map((gap, index) => ({
      ...note('kind', String(index), nameOfUnsearched(gap), gap.reason),
      detail: gap.message,
    }));
  const label = `${countOf(unsearched.length, 'kind')} could not be read`;
  return { ...note('unsearched', 'unsearched', label, 'the tree may be incomplete'), children };
}

function note(role: OutlineRow['role'], key: string, label: string, text?: string): OutlineRow {
  return { role, key, label, marks: text ? [mark(text)] : [] };
}
