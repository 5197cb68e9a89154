import type { Connection, Diagnostic } from 'vscode-languageserver';
import { uriOf } from './uris';

/**
 * Publishes what several authors have to say about files. An open file speaks for itself; a closed one shows what
 * the others found in it, such as an overlay's finding in its base, or a check of the workspace.
 */
export class DiagnosticsBoard {
  private readonly posts = new Map<string, ReadonlyMap<string, Diagnostic[]>>();
  private readonly published = new Map<string, string>();

  constructor(
    private readonly connection: Connection,
    private readonly openDocument: (name: string) => { uri: string; version: number } | undefined,
  ) {}

  /** Replaces all that `author` has said. An open file's author is its own name. */
  post(author: string, diagnostics: ReadonlyMap<string, Diagnostic[]>): void {
    const affected = new Set([...(this.posts.get(author)?.keys() ?? []), ...diagnostics.keys()]);
    if (diagnostics.size > 0) this.posts.set(author, diagnostics);
    else this.posts.delete(author);
    for (const name of affected) if (name === author || !this.openDocument(name)) this.publish(name);
  }

  /** Drops what others said of a file whose text has moved on. */
  retract(name: string): void {
    const others = [...this.posts].filter(([author, post]) => author !== name && post.has(name));
    for (const [author, post] of others) this.posts.set(author, new Map([...post].filter(([file]) => file !== name)));
    if (others.length > 0 && !this.openDocument(name)) this.publish(name);
  }

  clear(): void {
    for (const author of [...this.posts.keys()]) this.post(author, new Map());
  }

  private publish(name: string): void {
    const open = this.openDocument(name);
    const posts = open ? [this.posts.get(name)] : [...this.posts.values()];
    const distinct = new Map(
      posts.flatMap((post) => post?.get(name) ?? []).map((each) => [JSON.stringify(each), each]),
    );
    const fingerprint = `${open?.version ?? ''}${[...distinct.keys()].join()}`;
    if (fingerprint === (this.published.get(name) ?? '')) return;
    if (fingerprint) this.published.set(name, fingerprint);
    else this.published.delete(name);
    void this.connection.sendDiagnostics({
      uri: open?.uri ?? uriOf(name),
      version: open?.version,
      diagnostics: [...distinct.values()],
    });
  }
}
