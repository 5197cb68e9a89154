import {
  type CompletionItem,
  CompletionItemKind,
  InsertTextMode,
  type Location,
  Range,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { plainText } from '../../core/text/escape';
import { ownerAt, ownerCompletions } from '../../engine';
import { liveAddress } from '../../protocol';
import type { ServerContext } from '../context';
import { textEditOf } from '../diagnostics';
import { uriOf } from '../uris';

/** The owner's manifest in the workspace, or else the live object. */
export async function ownerDefinition(
  { files, engine, hasOwnInterface }: ServerContext,
  { textDocument, position }: TextDocumentPositionParams,
): Promise<Location[]> {
  const document = await files.get(textDocument.uri)?.read();
  const owner = document && (await ownerAt(document, document.lines.offsetAt(position)));
  if (!owner) return [];

  const origin = document.loaded?.link?.origin;
  const places = document.isLive ? [] : await engine.manifestsOf([owner.id], origin);
  const written = places.filter(({ isGuess }) => !isGuess);
  if (written.length > 0)
    return written.map(({ file, line }) => ({ uri: uriOf(file), range: Range.create(line, 0, line, 0) }));
  if (!origin || !owner.exists || !hasOwnInterface) return [];
  return [{ uri: URI.from(liveAddress({ origin, object: owner.id })).toString(), range: Range.create(0, 0, 0, 0) }];
}

export async function completeOwner(
  { files }: ServerContext,
  { textDocument, position }: TextDocumentPositionParams,
): Promise<CompletionItem[]> {
  const document = await files.get(textDocument.uri)?.read();
  if (!document) return [];
  const { lines } = document;
  return (await ownerCompletions(document, lines.offsetAt(position))).map((owner) => ({
    label: plainText(owner.label),
    kind: CompletionItemKind.Reference,
    detail: plainText(owner.detail),
    filterText: owner.filterText,
    insertTextMode: InsertTextMode.asIs,
    textEdit: textEditOf(lines, owner.edit),
    additionalTextEdits: owner.otherEdits.map((edit) => textEditOf(lines, edit)),
  }));
}
