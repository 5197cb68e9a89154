import { randomUUID } from 'node:crypto';
import { commands, type Disposable, ProgressLocation, window } from 'vscode';
import { command } from './command';
import type { Server } from './server';

export function registerCheckWorkspace(server: Server): Disposable[] {
  const options = { location: ProgressLocation.Notification, title: 'Checking manifests', cancellable: true };

  async function checkWorkspace(): Promise<void> {
    const [client, { WorkDoneProgress }] = await Promise.all([server.client(), import('vscode-languageclient/node')]);
    const { objects, findings, unchecked } = await window.withProgress(options, async (progress, token) => {
      const workDoneToken = randomUUID();
      let shown = 0;
      const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, (report) => {
        if (report.kind !== 'report') return;
        const { message, percentage = shown } = report;
        progress.report({ message, increment: percentage - shown });
        shown = percentage;
      });
      return server
        .request('kubeOwnership/checkWorkspace', { workDoneToken }, token)
        .finally(() => void listener.dispose());
    });

    if (findings + unchecked > 0) await commands.executeCommand('workbench.actions.view.problems');
    const rest = unchecked > 0 ? ` ${unchecked} could not be checked.` : '';
    void window.showInformationMessage(
      `${findings} ${findings === 1 ? 'finding' : 'findings'} in ${objects} ${objects === 1 ? 'object' : 'objects'}.${rest}`,
    );
  }
  return [command('kubeOwnership.checkWorkspace', checkWorkspace)];
}
