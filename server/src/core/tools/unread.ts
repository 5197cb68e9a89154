export interface Unread {
  /** What is missing and why, as a clause: "the Application shop was not found". */
  unread: string;
}

export function ifRead<T extends object>(record: T | Unread | undefined): T | undefined {
  return record && 'unread' in record ? undefined : record;
}

/** The note for a record that could not be read: why, and what was assumed in its place. */
export function fallbackNotes(record: object | Unread | undefined, assumption: string): string[] {
  return record && 'unread' in record ? [`${assumption}, because ${record.unread}.`] : [];
}
