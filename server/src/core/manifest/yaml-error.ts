/** Why a document cannot be read. The message never quotes the document. Thrown while reading, and returned after. */
export class YamlError extends Error {
  constructor(
    message: string,
    readonly offset: number,
    /** `limit` is ours: kubectl may well read the document. */
    readonly reason: 'syntax' | 'limit' = 'syntax',
  ) {
    super(message);
  }
}
