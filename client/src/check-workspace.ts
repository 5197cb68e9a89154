import { randomUUID } from 'node:crypto';
import { commands, type Disposable, ProgressLocation, window } from 'vscode';
import { command } from './command';
import type { Server } from './server';

export function registerCheckWorkspace(server: Server): Disposable[] {
  const options = { location: ProgressLocation.Notification, title: 'Checking manifests', cancellable: true };

  async function checkWorkspace(): Promise<void> {
    const [client, { WorkDoneProgress }] = await Promise.all([server.client(), import('vscode-languageclient/node')]);
    const {
      objects,
      findings,
      unchecked,
      notDeployed = 0,
    } = await window.withProgress(options, async (progress, token) => {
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
    const sentences = [
      `${countOf(findings, 'finding')} in ${countOf(objects, 'object')}.`,
      unchecked > 0 && `${unchecked} could not be checked.`,
      notDeployed > 0 && `${countOf(notDeployed, 'overlay')} not deployed here passed over.`,
    ];
    void window.showInformationMessage(sentences.filter(Boolean).join(' '));
  }
  return [command('kubeOwnership.checkWorkspace', checkWorkspace)];
}

function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
