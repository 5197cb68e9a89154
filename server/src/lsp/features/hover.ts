import { type Hover, type HoverParams, MarkupKind } from 'vscode-languageserver';
import type { ServerContext } from '../context';
import { rangeOf } from '../diagnostics';

export async function hover(
  { files, engine }: ServerContext,
  { textDocument, position }: HoverParams,
): Promise<Hover | null> {
  const document = await files.get(textDocument.uri)?.read();
  const found = document && (await engine.hover(document, document.lines.offsetAt(position)));
  if (!found) return null;
  return { contents: { kind: MarkupKind.Markdown, value: found.markdown }, range: rangeOf(document.lines, found.span) };
}
