import { readFileSync, writeFileSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished } from 'vitest';
import {
  createConnection,
  createMessageConnection,
  type MessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { serve } from '../../server/src/lsp/server';
import type { Place } from './cli';
import { eventually } from './eventually';

export type Client = Awaited<ReturnType<typeof attach>>;

/** Runs the language server in this process for one test, with `settings` as its initializationOptions. */
export async function startServer(place: Place, settings: object = {}) {
  const [up, down] = [new PassThrough(), new PassThrough()];
  serve(createConnection(new StreamMessageReader(up), new StreamMessageWriter(down)), place.env);
  const client = await attach(
    createMessageConnection(new StreamMessageReader(down), new StreamMessageWriter(up)),
    place.dir,
    settings,
  );
  onTestFinished(async () => {
    await client.request('shutdown');
    expect(client.logged).toEqual([]);
  });
  return client;
}

/** The editor's side of a connection. */
export async function attach(connection: MessageConnection, dir: string, settings: object) {
  const notifications = [];
  const logged = [];
  const listeners = new Set<(method: string, params) => void>();
  connection.onNotification((method, params) => {
    (method === 'window/logMessage' ? logged : notifications).push({ method, params });
    listeners.forEach((listener) => listener(method, params));
  });
  connection.listen();
  const request = (method: string, ...args: unknown[]) => connection.sendRequest(method, ...args);
  const notify = (method: string, params: object) => connection.sendNotification(method, params);
  const workspaceFolders = [{ uri: URI.file(dir).toString(), name: 'test' }];
  const { capabilities } = await request('initialize', {
    processId: null,
    capabilities: {},
    workspaceFolders,
    initializationOptions: settings,
  });
  await notify('initialized', {});

  const sent = (method: string, uri?: string) =>
    notifications
      .filter((each) => each.method === method && (!uri || each.params.uri === uri))
      .map(({ params }) => params);

  /** Opens a file of the folder, first writing it if `text` is given, or else a URI with that text. */
  async function open(name: string, text?: string) {
    const file = name.includes(':') ? undefined : path.join(dir, name);
    if (file && text !== undefined) {
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
    const uri = file ? URI.file(file).toString() : name;
    let document = TextDocument.create(uri, 'yaml', 1, text ?? readFileSync(file, 'utf8'));
    const textDocument = { uri };
    await notify('textDocument/didOpen', {
      textDocument: { uri, languageId: 'yaml', version: 1, text: document.getText() },
    });

    /** The position inside the first occurrence of `needle`, at its `|` if it has one. */
    function at(needle: string) {
      const offset = document.getText().indexOf(needle.replace('|', ''));
      if (offset < 0) throw new Error(`The file has no "${needle}".`);
      return document.positionAt(offset + Math.max(0, needle.indexOf('|')));
    }

    async function type(next: string) {
      document = TextDocument.create(uri, 'yaml', document.version + 1, next);
      await notify('textDocument/didChange', {
        textDocument: { uri, version: document.version },
        contentChanges: [{ text: next }],
      });
    }

    /** Waits for diagnostics of the current version whose "line:code" labels are those given, or for any. */
    const diagnostics = (labels?: string[]) =>
      eventually(
        () => {
          const last = sent('textDocument/publishDiagnostics', uri).at(-1);
          expect(last?.version).toBe(document.version);
          if (labels)
            expect(last.diagnostics.map(({ range, code }) => `${range.start.line + 1}:${code}`).sort()).toEqual(
              labels.toSorted(),
            );
          return last.diagnostics;
        },
        { interval: 10 },
      );

    const actions = (needle: string) =>
      request('textDocument/codeAction', {
        textDocument,
        range: { start: at(needle), end: at(needle) },
        context: { diagnostics: [] },
      });

    return {
      uri,
      file,
      at,
      type,
      diagnostics,
      actions,
      text: () => document.getText(),
      replace: (from: string | RegExp, to: string) => type(document.getText().replace(from, to)),
      status: () => sent('kubeOwnership/status', uri).at(-1),
      lenses: () => request('textDocument/codeLens', { textDocument }),
      close: () => notify('textDocument/didClose', { textDocument }),
      async save() {
        writeFileSync(file, document.getText());
        await notify('textDocument/didSave', { textDocument });
      },
      /** The hover as a reader sees it: without Markdown's marks. */
      async hover(needle: string) {
        const hover = await request('textDocument/hover', { textDocument, position: at(needle) });
        return hover?.contents.value.replace(/\\(.)|\*\*|`/g, '$1');
      },
      async hints() {
        const hints = await request('textDocument/inlayHint', {
          textDocument,
          range: { start: { line: 0, character: 0 }, end: document.positionAt(Infinity) },
        });
        return hints.map(({ position, label }) => `${position.line + 1}:${label}`);
      },
      /** Takes the quick fix with that title, and gives the command and note that it offers. */
      async fix(needle: string, title: RegExp) {
        const offered = await actions(needle);
        const action = offered.find((each) => title.test(each.title));
        if (!action) throw new Error(`No fix matches ${title}: ${offered.map((each) => each.title).join('; ')}`);
        if (action.edit) await type(TextDocument.applyEdits(document, action.edit.changes[uri]));
        return action.command?.arguments[0];
      },
    };
  }

  const configure = (kubeOwnership: object) =>
    notify('workspace/didChangeConfiguration', { settings: { kubeOwnership } });
  const pick = (choice: object) =>
    request('workspace/executeCommand', { command: 'kubeOwnership.pick', arguments: [choice] });
  return { capabilities, request, notify, open, configure, pick, sent, notifications, listeners, logged };
}
