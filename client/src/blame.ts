import { createHash } from 'node:crypto';
import {
  type DecorationOptions,
  type Disposable,
  MarkdownString,
  Range,
  type TextDocument,
  ThemeColor,
  window,
  workspace,
} from 'vscode';
import { type BlameLine, type Provenance, schemes } from '../../server/src/protocol';
import { cellsOf, movedBy, widthFor } from './blame-column';
import { command } from './command';
import type { Server } from './server';

/** As many as package.json contributes. */
const colourCount = 8;
const faint = new ThemeColor('disabledForeground');

/** What is drawn in front of one document. */
interface Column {
  lines: readonly BlameLine[];
  /** It never shrinks, so that the text does not jump while it is edited. */
  width: number;
  provenance?: Provenance;
}

/** A column of owners in front of every line. It is on for live YAML, and off for files, until toggled. */
export function registerBlame(server: Server): Disposable[] {
  const decoration = window.createTextEditorDecorationType({ before: { margin: '0 1.5ch 0 0' } });
  const toggled = new Set<string>();
  const columns = new Map<string, Column>();
  const isOn = ({ uri }: TextDocument): boolean => toggled.has(uri.toString()) !== (uri.scheme === schemes.live);

  function draw(document: TextDocument, column: Column | undefined): void {
    if (column) columns.set(document.uri.toString(), column);
    else columns.delete(document.uri.toString());
    for (const editor of window.visibleTextEditors)
      if (editor.document === document)
        editor.setDecorations(decoration, column ? decorationsOf(column, document.lineCount) : []);
  }

  async function update(document: TextDocument): Promise<void> {
    if (!isOn(document)) return draw(document, undefined);
    const [uri, { version }] = [document.uri.toString(), document];
    const status = server.statusOf(uri);
    // What was drawn is about another context, and the new one may take long to answer.
    if (status?.state === 'checking') return draw(document, { lines: [], width: columns.get(uri)?.width ?? 0 });

    const answered = await server.request('kubeOwnership/blame', { uri, withParents: true }).catch(() => []);
    if (document.version !== version || server.statusOf(uri) !== status || !isOn(document)) return;
    const { lines: earlier = [], width = 0 } = columns.get(uri) ?? {};
    const lines = status?.isHalfTyped ? [...earlier, ...answered] : answered;
    const distinct = [...new Map(lines.map((each) => [each.line, each])).values()];
    const provenance = status?.provenance;
    draw(document, { lines: distinct, width: Math.max(width, widthFor(distinct, provenance?.label)), provenance });
  }

  function updateAll(uri?: string): void {
    for (const document of new Set(window.visibleTextEditors.map((editor) => editor.document)))
      if (!uri || document.uri.toString() === uri) void update(document);
  }

  return [
    decoration,
    server.onStatus(({ uri, state }) => {
      const column = columns.get(uri);
      // Also in a hidden document, whose lines would else be kept if it is half typed.
      if (column && state === 'checking') column.lines = [];
      updateAll(uri);
    }),
    window.onDidChangeVisibleTextEditors(() => updateAll()),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const column = columns.get(document.uri.toString());
      if (column) draw(document, { ...column, lines: contentChanges.reduce(movedBy, column.lines) });
    }),
    workspace.onDidCloseTextDocument(({ uri }) => {
      toggled.delete(uri.toString());
      columns.delete(uri.toString());
    }),
    command('kubeOwnership.toggleBlame', () => {
      const status = server.activeStatus;
      if (!status || status.state === 'idle') throw new Error('Open a Kubernetes manifest first.');
      if (!toggled.delete(status.uri)) toggled.add(status.uri);
      updateAll(status.uri);
    }),
  ];
}

function decorationsOf({ lines, width, provenance }: Column, lineCount: number): DecorationOptions[] {
  if (width === 0) return [];
  const colours = coloursOf(lines.flatMap(({ managers }) => managers.map(({ name }) => name)));
  return cellsOf(lines, lineCount, width, provenance?.label).map(({ text, managers, isCut }, line) => {
    const color = provenance?.staleness ? faint : (colours.get(managers[0]?.name ?? '') ?? faint);
    const before = { contentText: text.padEnd(width).replaceAll(' ', '\u00a0'), color };
    const names = managers.map(({ label }) => label).join(', ');
    const hoverMessage = isCut ? new MarkdownString().appendText(names) : undefined;
    return { range: new Range(line, 0, line, 0), renderOptions: { before }, hoverMessage };
  });
}

/** A name decides its colour, the same in every file, unless another manager of this one has it already. */
function coloursOf(names: string[]): Map<string, ThemeColor> {
  const taken = new Set<number>();
  return new Map(
    [...new Set(names)].sort().map((name) => {
      let index = createHash('sha256').update(name).digest().readUInt32BE() % colourCount;
      while (taken.has(index) && taken.size < colourCount) index = (index + 1) % colourCount;
      taken.add(index);
      return [name, new ThemeColor(`kubeOwnership.manager${index + 1}`)];
    }),
  );
}
