import { type Cursor, documentsAfter, type ParsedDocuments, type Source } from '../cursor';

/** One version of a file. It is parsed on first use, and then only where it differs from the version before. */
export class SourceFile {
  readonly source: Source;
  /** Its own once it is parsed, and until then those of the version before. */
  private parsed: ParsedDocuments | undefined;
  private cursors: Cursor[] | undefined;

  constructor(file: string, text: string, before?: SourceFile) {
    this.source = { file, text };
    this.parsed = before?.parsed;
  }

  get documents(): readonly Cursor[] {
    if (!this.cursors) {
      const { documents, parsed } = documentsAfter(this.parsed, this.source);
      this.cursors = documents;
      this.parsed = parsed;
    }
    return this.cursors;
  }
}
