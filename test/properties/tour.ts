import { LSPErrorCodes } from 'vscode-languageserver';
import type { Client } from '../support/lsp';

/** Asks for all that an editor can show of an open file, with hovers at `offsets` or else on every word. */
export async function tour(client: Client, file, offsets?: number[]) {
  const text = file.text();
  const textDocument = { uri: file.uri };
  const positions = (offsets ?? Array.from(text.matchAll(/[\w.-]+/g), ({ index }) => index)).map((offset) => {
    const lines = text.slice(0, offset % (text.length + 1)).split(/\r\n?|\n/);
    return { line: lines.length - 1, character: lines.at(-1).length };
  });
  const range = { start: { line: 0, character: 0 }, end: { line: text.length, character: 0 } };
  const atEach = (method: string) =>
    Promise.all(positions.map((position) => client.request(`textDocument/${method}`, { textDocument, position })));

  const actions = await client.request('textDocument/codeAction', {
    textDocument,
    range,
    context: { diagnostics: [] },
  });
  const objects = await Promise.all(
    [...new Set(positions.map(({ line }) => line))].map((line) =>
      client.request('kubeOwnership/objectAt', { uri: file.uri, line }),
    ),
  );
  const previews = [...new Map(objects.filter(Boolean).map((object) => [JSON.stringify(object), object])).values()].map(
    (object) =>
      client.request('kubeOwnership/preview', { uri: file.uri, object }).catch((error) => {
        // An object that is refused has no preview. Any other error is a crash.
        if (error.code !== LSPErrorCodes.RequestFailed) throw error;
        return error.message;
      }),
  );
  return {
    actions,
    previews: await Promise.all(previews),
    hovers: (await atEach('hover')).flatMap((hover) => hover?.contents.value ?? []),
    completions: await atEach('completion'),
    definitions: await atEach('definition'),
    hints: await client.request('textDocument/inlayHint', { textDocument, range }),
    links: await client.request('textDocument/documentLink', { textDocument }),
    lenses: await file.lenses(),
    blame: await client.request('kubeOwnership/blame', textDocument),
  };
}
