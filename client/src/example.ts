import { commands, type Disposable, type ExtensionContext, Uri, ViewColumn, window, workspace } from 'vscode';
import type { Settings } from '../../server/src/protocol';
import { command } from './command';

/** The examples are edited in a copy, and always checked against the snapshot that ships with them. */
export function exampleOf(context: ExtensionContext): NonNullable<Settings['example']> {
  return {
    folder: Uri.joinPath(context.globalStorageUri, 'shop').fsPath,
    snapshot: context.asAbsolutePath('examples/snapshot'),
  };
}

/** What helps a newcomer: the examples, and the explanation of a finding. */
export function registerExample(context: ExtensionContext): Disposable[] {
  return [
    command('kubeOwnership.openExample', async (name: unknown) => {
      const folder = Uri.file(exampleOf(context).folder);
      await workspace.fs.copy(Uri.joinPath(context.extensionUri, 'examples/shop'), folder, { overwrite: true });
      await window.showTextDocument(Uri.joinPath(folder, typeof name === 'string' ? name : 'checkout.yaml'), {
        viewColumn: ViewColumn.Two,
      });
    }),
    command('kubeOwnership.explain', (code: string) =>
      commands.executeCommand(
        'markdown.showPreviewToSide',
        Uri.joinPath(context.extensionUri, 'docs/findings.md').with({ fragment: code }),
      ),
    ),
  ];
}
