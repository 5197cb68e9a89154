import { Disposable, env, ProgressLocation, ViewColumn, type WebviewPanel, window } from 'vscode';
import {
  type DeletionPage,
  type LiveTarget,
  type OwnerItem,
  previewDeletionCommand,
} from '../../../server/src/protocol';
import { command } from '../command';
import type { Server } from '../server';
import { objectAtCursor } from '../server-documents';
import { noticeText } from '../text';
import { deletionHtml } from './deletion-html';
import { reporting } from './progress';

const links = { copy: 'kubeOwnership.deletion.copyCommand', refresh: 'kubeOwnership.deletion.refresh' };

/** The deletion preview, in one tab that each new preview takes over. */
export function registerDeletionPanel(server: Server): Disposable[] {
  let open: { panel: WebviewPanel; target: LiveTarget; page: DeletionPage } | undefined;

  async function preview(target: LiveTarget): Promise<void> {
    const title = noticeText(`Previewing the deletion of ${target.object.name}`);
    const page = await window.withProgress(
      { location: ProgressLocation.Notification, title, cancellable: true },
      (progress, token) =>
        reporting(
          server,
          (message) => progress.report({ message }),
          (workDoneToken) =>
            server.request('kubeOwnership/owners/previewDeletion', { ...target, workDoneToken }, token),
        ),
    );
    const panel = open?.panel ?? createPanel();
    open = { panel, target, page };
    panel.title = `Deletion preview: ${target.object.name}`;
    panel.webview.html = deletionHtml(page, links, new Date());
    panel.reveal();
  }

  function createPanel(): WebviewPanel {
    const options = { enableCommandUris: Object.values(links), enableFindWidget: true, localResourceRoots: [] };
    const panel = window.createWebviewPanel('kubeOwnership.deletion', '', ViewColumn.Active, options);
    panel.onDidDispose(() => (open = undefined));
    return panel;
  }

  return [
    command(previewDeletionCommand, async (given?: LiveTarget | OwnerItem) => {
      const { origin, object } = (given && ('path' in given ? given.target : given)) ?? (await objectAtCursor(server));
      await preview({ origin, object });
    }),
    command(links.refresh, () => open && preview(open.target)),
    command(links.copy, async (column: number) => {
      const text = open?.page.policies[column]?.command;
      if (!text) return;
      await env.clipboard.writeText(text);
      window.setStatusBarMessage('Copied the command. It has not been run.', 4000);
    }),
    new Disposable(() => void open?.panel.dispose()),
  ];
}
