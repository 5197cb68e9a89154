import type { DocumentLink, DocumentLinkParams } from 'vscode-languageserver';
import type { ServerContext } from '../context';
import { rangeOf } from '../diagnostics';
import { isEditable, uriOf } from '../uris';

/** In a rendered chart, each `# Source:` line leads to its template. */
export async function documentLinks(
  { files }: ServerContext,
  { textDocument }: DocumentLinkParams,
): Promise<DocumentLink[]> {
  const document = isEditable(textDocument.uri) ? undefined : await files.get(textDocument.uri)?.read();
  if (!document) return [];
  return (document.loaded?.rendered.shown?.templates ?? []).map(({ file, span }) => ({
    range: rangeOf(document.lines, span),
    target: uriOf(file),
    tooltip: 'Open the template',
  }));
}
