import {
  type ClientCapabilities,
  CodeActionKind,
  type Connection,
  DidChangeWatchedFilesNotification,
  DidChangeWorkspaceFoldersNotification,
  type InitializeParams,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { version } from '../../../package.json';
import { child, type Json } from '../core/json';
import { Engine } from '../engine';
import { editorCommands } from '../protocol';
import type { ServerContext } from './context';
import { Debouncer } from './debouncer';
import { codeActions } from './features/code-actions';
import { codeLenses } from './features/code-lenses';
import { executeCommand } from './features/commands';
import { documentLinks } from './features/document-links';
import { hover } from './features/hover';
import { inlayHints } from './features/inlay-hints';
import { registerRequests } from './features/requests';
import { OpenFiles } from './open-files';
import { registerOwners } from './owners/register';
import { nameOf } from './uris';

const refreshMilliseconds = 100;

/** Wires a connection to the features. */
export function serve(connection: Connection, env: NodeJS.ProcessEnv): void {
  connection.onInitialize((params) => {
    const context = createContext(connection, params, env);
    registerDocuments(context);
    registerWorkspace(context, params.capabilities);
    registerFeatures(context);
    return { capabilities: capabilitiesOf(context), serverInfo: { name: 'kube-ownership', version } };
  });
  connection.listen();
}

function createContext(connection: Connection, params: InitializeParams, env: NodeJS.ProcessEnv): ServerContext {
  const options = params.initializationOptions as Json | undefined;
  const { rootUri } = params as { rootUri?: string | null };
  const folders = params.workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
  const hasOwnInterface = child(options, 'hasOwnInterface') === true;
  const engine = new Engine({ roots: folders.map(nameOf), env, onChange: () => files.engineChanged() });
  engine.configure(options);

  const timers = new Debouncer();
  const { workspace } = params.capabilities;
  const asksAgain = Boolean(workspace?.inlayHint?.refreshSupport && workspace.codeLens?.refreshSupport);
  const files: OpenFiles = new OpenFiles({ connection, engine, hasOwnInterface, asksAgain }, () =>
    timers.restart('refresh', refreshMilliseconds, () => {
      if (workspace?.inlayHint?.refreshSupport) connection.languages.inlayHint.refresh().catch(() => undefined);
      if (workspace?.codeLens?.refreshSupport)
        connection.sendRequest('workspace/codeLens/refresh').catch(() => undefined);
    }),
  );
  connection.onShutdown(() => {
    timers.dispose();
    files.dispose();
    engine.close();
  });
  return { connection, engine, files, hasOwnInterface, asksAgain };
}

function registerDocuments({ connection, files }: ServerContext): void {
  connection.onDidOpenTextDocument(({ textDocument: { uri, languageId, version, text } }) => {
    files.close(uri);
    files.open(TextDocument.create(uri, languageId, version, text));
  });
  connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
    const file = files.get(uri);
    if (file) TextDocument.update(file.document, contentChanges, version);
    files.edit(uri);
  });
  connection.onDidSaveTextDocument(({ textDocument }) => void files.save(textDocument.uri));
  connection.onDidCloseTextDocument(({ textDocument }) => files.close(textDocument.uri));
}

function registerWorkspace({ connection, engine, files }: ServerContext, client: ClientCapabilities): void {
  connection.onDidChangeWatchedFiles(({ changes }) => files.diskChanged(changes.map(({ uri }) => uri)));
  connection.onDidChangeConfiguration(({ settings }: { settings?: Json }) => {
    if (engine.configure(child(settings, 'kubeOwnership'))) files.startOver();
  });
  connection.onNotification(DidChangeWorkspaceFoldersNotification.type, ({ event }) => {
    const [added, removed] = [event.added.map(({ uri }) => uri), event.removed.map(({ uri }) => nameOf(uri))];
    engine.roots = [...new Set([...engine.roots.filter((root) => !removed.includes(root)), ...added.map(nameOf)])];
    files.diskChanged(added);
  });
  connection.onInitialized(() => {
    if (!client.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    // A render can read a file of any type.
    const watchers = [{ globPattern: '**/*' }];
    connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }).catch(() => undefined);
  });
}

function registerFeatures(context: ServerContext): void {
  const { connection } = context;
  connection.onHover((params) => hover(context, params));
  connection.onCodeAction((params) => codeActions(context, params));
  connection.onCodeLens((params) => codeLenses(context, params));
  connection.onDocumentLinks((params) => documentLinks(context, params));
  connection.onExecuteCommand((params) => executeCommand(context, params));
  connection.languages.inlayHint.on((params) => inlayHints(context, params));
  registerRequests(context);
  registerOwners(context);
}

function capabilitiesOf({ hasOwnInterface }: ServerContext): ServerCapabilities {
  const commands = [editorCommands.pick, editorCommands.offerFix];
  return {
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    hoverProvider: true,
    completionProvider: { triggerCharacters: ['"', "'"] },
    definitionProvider: true,
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
    codeLensProvider: {},
    documentLinkProvider: {},
    inlayHintProvider: true,
    executeCommandProvider: hasOwnInterface ? undefined : { commands },
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  };
}
