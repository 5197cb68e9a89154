import type { Destination } from '../destination';
import type { KubeObject, ObjectId } from '../object';
import type { Policy } from '../owners/policy';
import type { Readiness } from '../owners/status';
import type { HeadName, NamedSet } from '../tools/heads';
import type { SetId } from '../tools/plan';

/** What a set's head holds, and what its tool does with each member when the head is deleted. */
export interface Holdings {
  id: SetId;
  /** Those by which marks name it. */
  names: readonly HeadName[];
  /** Its members by its own account. Marks can add to them. */
  listed: readonly ObjectId[];
  /** Further members, which exist only if they have run and were not cleaned up. */
  hooks?: readonly ObjectId[];
  /** Set where the list is not known: the places to search for marks. */
  searchedIn?: { namespaces: readonly string[] };
  /** The member has its marks, and need have no more. */
  termsOf(member: KubeObject, evidence: Evidence): Terms;
  /** When the tool recreates a member that somebody deletes, to end a sentence. */
  restores: string;
  /** The same for the whole of a set that it runs. */
  reinstalls?: string;

  /** The policy with which the members are deleted. Without one, it is the user's. */
  cascade?: Policy;
  /** The head stays until the members that go are gone, and they go a wave at a time. */
  waits?: boolean;
  /** An object without which the tool cannot delete the members. */
  needs?: ObjectId;
  /** What the tool reports of a deletion that fails. */
  deletionError?: string;
  /** What deletes the set, where that is not kubectl. */
  command?(cascade: Policy, destination: Destination): string;
  /** Sentences on what its deletion does, or may do, that no object shows. */
  caveats: readonly string[];

  readiness?: Readiness;
  /** A few words each: "suspended", "revision 3". */
  facts: readonly string[];
  /** Set where it is known only by its members' marks. */
  absence?: Absence;
}

/** What only the whole live object has told of a member. */
export type Evidence = Pick<NamedSet, 'isRecord' | 'sparedBy'>;

export interface Absence {
  /** "not in this cluster". */
  text: string;
  /** It has been looked for, and is not there. Otherwise it may well be. */
  isCertain: boolean;
}

/** How one member stands with its set. */
export interface Terms {
  /** Why it stays when the set is deleted, as a clause. None if it goes. */
  spared?: string;
  /** Why it may go all the same, as a sentence. */
  doubt?: string;
  /** The set's source no longer has it. */
  hasLeft?: boolean;
  /** No apply makes it, so none brings it back. */
  isUnapplied?: boolean;
  /** The tool's own bookkeeping. */
  isRecord?: boolean;
  /** Higher waves go first. */
  wave?: number;
  /** While it is Terminating, the tool deletes nothing more. */
  holdsUp?: boolean;
  /** Nothing is deleted until somebody does this, as a clause. */
  approval?: string;
}
