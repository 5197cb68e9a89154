import { randomUUID } from 'node:crypto';
import { Disposable, env, ProgressLocation, ViewColumn, type WebviewPanel, window } from 'vscode';
import {
  type DeletionPage,
  type DeletionProgress,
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

interface Shown {
  panel: WebviewPanel;
  target: LiveTarget;
  page: DeletionPage;
  time: Date;
  /** Tells the server's news of this preview from those of an earlier one. */
  follow: string;
}

/** The deletion preview, in one tab that each new preview takes over. */
export function registerDeletionPanel(server: Server, focusedRow: () => Promise<OwnerItem | undefined>): Disposable[] {
  let open: Shown | undefined;
  /** They can overtake the preview that they are about. */
  let news: { follow: string; progress: DeletionProgress } | undefined;

  function draw(): void {
    if (!open) return;
    const progress = news?.follow === open.follow ? news.progress : undefined;
    open.panel.webview.html = deletionHtml(open.page, links, open.time, progress);
  }

  async function preview(target: LiveTarget): Promise<void> {
    const title = noticeText(`Previewing the deletion of ${target.object.name}`);
    const follow = randomUUID();
    const page = await window.withProgress(
      { location: ProgressLocation.Notification, title, cancellable: true },
      (progress, token) =>
        reporting(
          server,
          (message) => progress.report({ message }),
          (workDoneToken) =>
            server.request('kubeOwnership/owners/previewDeletion', { ...target, follow, workDoneToken }, token),
        ),
    );
    const panel = open?.panel ?? createPanel();
    open = { panel, target, page, time: new Date(), follow };
    panel.title = `Deletion preview: ${target.object.name}`;
    draw();
    panel.reveal();
  }

  function createPanel(): WebviewPanel {
    const options = { enableCommandUris: Object.values(links), enableFindWidget: true, localResourceRoots: [] };
    const panel = window.createWebviewPanel('kubeOwnership.deletion', '', ViewColumn.Active, options);
    panel.onDidDispose(() => {
      open = undefined;
      server.request('kubeOwnership/owners/closePreview', {}).catch(() => undefined);
    });
    return panel;
  }

  server.on('kubeOwnership/owners/deletionChanged', (latest) => {
    news = latest;
    draw();
  });

  return [
    command(previewDeletionCommand, async (given?: LiveTarget | OwnerItem) => {
      const chosen = given ?? (await focusedRow());
      const target = chosen && 'path' in chosen ? chosen.target : chosen;
      if (chosen && !target) throw new Error('That row is no object. Choose one that is.');
      const { origin, object } = target ?? (await objectAtCursor(server));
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
