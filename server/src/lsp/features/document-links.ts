import type { DocumentLink, DocumentLinkParams } from 'vscode-languageserver';
import type { ServerContext } from '../context';
import { rangeOf } from '../diagnostics';
import { uriOf } from '../uris';

/** In a rendered chart, each `# Source:` line leads to its template. */
export function documentLinks({ files }: ServerContext, { textDocument }: DocumentLinkParams): DocumentLink[] {
  const document = files.get(textDocument.uri)?.document;
  if (!document) return [];
  const templates = files.drafts.templatesOf(textDocument.uri);
  return templates.map(({ file, span }) => ({
    range: rangeOf(document, span),
    target: uriOf(file),
    tooltip: 'Open the template',
  }));
}
