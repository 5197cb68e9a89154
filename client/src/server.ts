import {
  type CancellationToken,
  type Diagnostic,
  type Event,
  EventEmitter,
  type ExtensionContext,
  languages,
  type TextDocument,
  Uri,
  window,
  workspace,
} from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  type FileStatus,
  type InitializationOptions,
  type Notifications,
  type Requests,
  schemes,
} from '../../server/src/protocol';
import type { Choices } from './choices';

const documentSelector = [
  ...['yaml', 'json', 'helm'].flatMap((language) => ['file', 'untitled'].map((scheme) => ({ language, scheme }))),
  ...Object.values(schemes).map((scheme) => ({ scheme })),
];

export function isServed(document: TextDocument): boolean {
  return languages.match(documentSelector, document) > 0;
}

/** The language server, which starts when it is first needed. */
export class Server {
  private starting?: Promise<LanguageClient>;
  private readonly started = new EventEmitter<LanguageClient>();
  private readonly statusChanged = new EventEmitter<FileStatus>();
  private readonly statuses = new Map<string, FileStatus>();

  readonly onStatus: Event<FileStatus> = this.statusChanged.event;

  constructor(
    private readonly context: ExtensionContext,
    readonly choices: Choices,
  ) {
    this.on('kubeOwnership/status', (status) => {
      this.statuses.set(status.uri, status);
      this.statusChanged.fire(status);
    });
    context.subscriptions.push(
      workspace.onDidCloseTextDocument(({ uri }) => this.statuses.delete(uri.toString())),
      choices.onChange(() => void this.starting?.then((client) => this.sendSettings(client))),
    );
  }

  get isStarted(): boolean {
    return this.starting !== undefined;
  }

  /** The status of the document in the active editor. */
  get activeStatus(): FileStatus | undefined {
    return this.statusOf(window.activeTextEditor?.document.uri.toString() ?? '');
  }

  statusOf(uri: string): FileStatus | undefined {
    return this.statuses.get(uri);
  }

  /** The language client reports a failure to start by itself. */
  start(): void {
    this.client().catch(() => undefined);
  }

  async request<M extends keyof Requests>(
    method: M,
    params: Requests[M]['params'],
    token?: CancellationToken,
  ): Promise<Requests[M]['result']> {
    const client = await this.client();
    return token ? client.sendRequest(method, params, token) : client.sendRequest(method, params);
  }

  /** One listener for each method, added during activation. */
  on<M extends keyof Notifications>(method: M, listener: (params: Notifications[M]) => void): void {
    this.started.event((client) => client.onNotification(method, listener));
  }

  client(): Promise<LanguageClient> {
    return (this.starting ??= this.launch());
  }

  async stop(): Promise<void> {
    await (await this.starting)?.stop();
  }

  private async launch(): Promise<LanguageClient> {
    const { LanguageClient, TransportKind } = await import('vscode-languageclient/node');
    const run = { module: this.context.asAbsolutePath('dist/cli.js'), args: ['lsp'], transport: TransportKind.ipc };
    const client = new LanguageClient('kubeOwnership', 'Kube Ownership', run, {
      documentSelector,
      initializationOptions: (): InitializationOptions => ({ ...this.choices.settings(), hasOwnInterface: true }),
      middleware: {
        handleDiagnostics: (uri, diagnostics, next) =>
          next(
            uri,
            diagnostics.map((each) => this.withPreviewLink(each)),
          ),
      },
    });
    this.started.fire(client);
    await client.start();
    return client;
  }

  private sendSettings(client: LanguageClient): Promise<void> {
    // JSON has no undefined, and the server keeps a key that it is not sent.
    const entries = Object.entries(this.choices.settings()).map(
      ([key, value]: [string, unknown]) => [key, value ?? null] as const,
    );
    return client.sendNotification('workspace/didChangeConfiguration', {
      settings: { kubeOwnership: Object.fromEntries(entries) },
    });
  }

  /** A link to a Markdown file would open its source, at the top. */
  private withPreviewLink(diagnostic: Diagnostic): Diagnostic {
    if (typeof diagnostic.code !== 'object') return diagnostic;
    const query = JSON.stringify([diagnostic.code.value]);
    diagnostic.code.target = Uri.from({ scheme: 'command', path: 'kubeOwnership.explain', query });
    return diagnostic;
  }
}
