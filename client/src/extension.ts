import { type ExtensionContext, type TextDocument, type Uri, workspace } from 'vscode';
import { registerBlame } from './blame';
import { registerChanges } from './changes';
import { registerChart } from './chart';
import { registerCheckWorkspace } from './check-workspace';
import { Choices } from './choices';
import { registerExample } from './example';
import { registerFixOffers } from './fix-offers';
import { registerMenus } from './menus';
import { registerOwners } from './owners/register';
import { registerPreview } from './preview';
import { isServed, Server } from './server';
import { registerServerDocuments } from './server-documents';
import { registerStatusItem } from './status-item';

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const choices = new Choices(context);
  const server = (running = new Server(context, choices));
  let charts: Thenable<Uri[]> | undefined;
  const startFor = (document: TextDocument): void => {
    if (server.isStarted || !isServed(document)) return;
    if (mayMatter(document)) return server.start();
    // Beside a chart, any YAML can hold its values.
    if (document.languageId === 'json' || document.uri.scheme !== 'file') return;
    void (charts ??= workspace.findFiles('**/Chart.yaml', '**/node_modules/**', 1)).then((found) => {
      if (found.length > 0) server.start();
    });
  };

  context.subscriptions.push(
    choices,
    ...registerStatusItem(server),
    ...registerMenus(server, choices),
    ...registerServerDocuments(server),
    ...registerPreview(server),
    ...registerBlame(server),
    ...registerOwners(server, context.workspaceState),
    ...registerChanges(server),
    ...registerChart(server, context.workspaceState),
    ...registerCheckWorkspace(server),
    ...registerExample(context),
    ...registerFixOffers(),
    workspace.onDidOpenTextDocument(startFor),
    workspace.onDidChangeTextDocument(({ document }) => startFor(document)),
  );
  workspace.textDocuments.forEach(startFor);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** The server does not even start for YAML or JSON that has nothing to do with Kubernetes. */
function mayMatter(document: TextDocument): boolean {
  if (/(^|\/)(\.kube-ownership\.yaml|kustomization\.ya?ml|Chart\.yaml)$/.test(document.uri.path)) return true;
  const text = document.getText();
  return (/\bapiVersion["']?\s*:/.test(text) && /\bkind["']?\s*:/.test(text)) || /^- op: /m.test(text);
}
