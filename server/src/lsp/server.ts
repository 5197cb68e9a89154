import {
  type ClientCapabilities,
  CodeActionKind,
  type Connection,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { version } from '../../../package.json';
import { child, type Json } from '../core/json';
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
import { Session } from './session';
import { nameOf } from './uris';

const refreshMilliseconds = 100;

/** Wires a connection to the features. */
export function serve(connection: Connection, env: NodeJS.ProcessEnv): void {
  connection.onInitialize((params) => {
    const context = createContext(connection, params, env);
    registerDocuments(context, params.capabilities);
    registerFeatures(context);
    return { capabilities: capabilitiesOf(context.session), serverInfo: { name: 'kube-ownership', version } };
  });
  connection.listen();
}

function createContext(connection: Connection, params: InitializeParams, env: NodeJS.ProcessEnv): ServerContext {
  const options = params.initializationOptions as Json | undefined;
  const { rootUri } = params as { rootUri?: string | null };
  const folders = params.workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
  const hasOwnInterface = child(options, 'hasOwnInterface') === true;
  const session = new Session({
    roots: folders.map(nameOf),
    env,
    hasOwnInterface,
    onChange: () => files.clusterChanged(),
  });
  session.configure(options);

  const timers = new Debouncer();
  const { workspace } = params.capabilities;
  const files: OpenFiles = new OpenFiles(connection, session, () =>
    timers.restart('refresh', refreshMilliseconds, () => {
      if (workspace?.inlayHint?.refreshSupport) connection.languages.inlayHint.refresh().catch(() => undefined);
      if (workspace?.codeLens?.refreshSupport)
        connection.sendRequest('workspace/codeLens/refresh').catch(() => undefined);
    }),
  );
  connection.onShutdown(() => {
    timers.dispose();
    files.dispose();
    session.disconnect();
  });
  return { connection, session, files };
}

function registerDocuments({ connection, session, files }: ServerContext, client: ClientCapabilities): void {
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
  connection.onDidChangeWatchedFiles(({ changes }) => files.diskChanged(changes.map(({ uri }) => uri)));
  connection.onDidChangeConfiguration(({ settings }: { settings?: Json }) => {
    if (session.configure(child(settings, 'kubeOwnership'))) files.startOver();
  });
  connection.onInitialized(() => {
    if (!client.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    const watchers = [{ globPattern: '**/*.{yaml,yml,json,env}' }, { globPattern: '**/Kustomization' }];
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

function capabilitiesOf(session: Session): ServerCapabilities {
  const commands = [editorCommands.pick, editorCommands.offerFix];
  return {
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    hoverProvider: true,
    completionProvider: {},
    definitionProvider: true,
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
    codeLensProvider: {},
    documentLinkProvider: {},
    inlayHintProvider: true,
    executeCommandProvider: session.options.hasOwnInterface ? undefined : { commands },
  };
}
