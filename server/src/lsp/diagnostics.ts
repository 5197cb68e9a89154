import { type Connection, type Diagnostic, DiagnosticSeverity, type Range } from 'vscode-languageserver';
import { formatPath } from '../core/fields/path';
import type { Span } from '../core/manifest/manifest';
import { type LineIndex, lineIndex } from '../core/manifest/positions';
import { plainText } from '../core/text/escape';
import type { PlacedFinding } from '../engine/source';
import { uriOf } from './uris';

const severities = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
};

// The bundle lives in dist/, beside docs/.
const explanations = new URL('../docs/findings.md', import.meta.url).href;

export function rangeOf(lines: Pick<LineIndex, 'positionAt'>, { start, end }: Span): Range {
  return { start: lines.positionAt(start), end: lines.positionAt(end) };
}

export function diagnosticOf(finding: PlacedFinding, lines: Pick<LineIndex, 'positionAt'>): Diagnostic {
  const { code, severity, message, anchor, path, managers, basis } = finding;
  return {
    range: rangeOf(lines, anchor),
    severity: severities[severity],
    code,
    codeDescription: { href: `${explanations}#${code}` },
    source: 'kube-ownership',
    message: plainText(message),
    data: { path: path && formatPath(path), managers, basis },
  };
}

/** Diagnostics by the name of the file that they are in. */
export function diagnosticsByFile(findings: readonly PlacedFinding[]): Map<string, Diagnostic[]> {
  const files = new Map<string, { lines: LineIndex; diagnostics: Diagnostic[] }>();
  for (const finding of findings) {
    const file = files.get(finding.file) ?? { lines: lineIndex(finding.text), diagnostics: [] };
    files.set(finding.file, file);
    file.diagnostics.push(diagnosticOf(finding, file.lines));
  }
  return new Map([...files].map(([name, { diagnostics }]) => [name, diagnostics]));
}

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
    for (const [author, post] of this.posts) {
      if (author !== name && post.has(name))
        this.posts.set(author, new Map([...post].filter(([file]) => file !== name)));
    }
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
