import type { Json, Pointer } from '../json';

/** A change to a manifest, in terms of its object. An insertion moves the list item that is at its index down. */
export type ObjectEdit = { set: Pointer; value: Json; isInsertion?: boolean } | { remove: Pointer };

/** One way out of a finding. We never write to a cluster, so a fix edits the file or hands over a command. */
export interface Fix {
  title: string;
  edits?: ObjectEdit[];
  /** Shell text for the user to run, quoted and never run by us. */
  command?: string;
  /** What the user should know once they have chosen it. */
  note?: string;
}
