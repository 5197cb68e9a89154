import { createHash } from 'node:crypto';
import { type DecorationOptions, type Disposable, Range, type TextEditor, ThemeColor, window, workspace } from 'vscode';
import { type BlameLine, schemes } from '../../server/src/protocol';
import { command } from './command';
import type { Server } from './server';

/** As many as package.json contributes. */
const colourCount = 8;
const widestColumn = 28;

/** A column of owners in front of every line. It is on for live YAML, and off for files, until toggled. */
export function registerBlame(server: Server): Disposable[] {
  const decoration = window.createTextEditorDecorationType({ before: { margin: '0 1.5ch 0 0' } });
  const toggled = new Set<string>();

  async function draw(editor: TextEditor): Promise<void> {
    const { document } = editor;
    const [uri, { version }] = [document.uri.toString(), document];
    const isOn = (): boolean => toggled.has(uri) !== (document.uri.scheme === schemes.live);
    const lines = isOn() ? await server.request('kubeOwnership/blame', { uri }).catch(() => []) : [];
    if (document.version === version)
      editor.setDecorations(decoration, isOn() ? column(lines, document.lineCount) : []);
  }
  const drawAll = (uri?: string): void => {
    for (const editor of window.visibleTextEditors)
      if (!uri || editor.document.uri.toString() === uri) void draw(editor);
  };

  return [
    decoration,
    server.onStatus(({ uri }) => drawAll(uri)),
    window.onDidChangeVisibleTextEditors(() => drawAll()),
    workspace.onDidCloseTextDocument(({ uri }) => toggled.delete(uri.toString())),
    command('kubeOwnership.toggleBlame', () => {
      const status = server.activeStatus;
      if (!status || status.state === 'idle') throw new Error('Open a Kubernetes manifest first.');
      if (!toggled.delete(status.uri)) toggled.add(status.uri);
      drawAll(status.uri);
    }),
  ];
}

function column(lines: readonly BlameLine[], lineCount: number): DecorationOptions[] {
  if (lines.length === 0) return [];
  const colours = coloursOf(lines.flatMap(({ managers }) => managers.map(({ name }) => name)));
  const labels = new Map(
    lines.map(({ line, managers }) => [
      line,
      { text: managers.map(({ label }) => label).join(', '), name: managers[0]?.name },
    ]),
  );
  const width = Math.min(
    widestColumn,
    [...labels.values()].reduce((widest, { text }) => Math.max(widest, text.length), 0),
  );

  return Array.from({ length: lineCount }, (_, line) => {
    const { text = '', name } = labels.get(line) ?? {};
    const shown = text.length > width ? `${text.slice(0, width - 1)}…` : text;
    const before = { contentText: shown.padEnd(width).replaceAll(' ', '\u00a0'), color: colours.get(name ?? '') };
    return { range: new Range(line, 0, line, 0), renderOptions: { before } };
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
