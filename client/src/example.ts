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
      await copyMissingFiles(Uri.joinPath(context.extensionUri, 'examples/shop'), folder);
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

/** A file that is there already can hold the user's edits from an earlier step. */
async function copyMissingFiles(from: Uri, to: Uri): Promise<void> {
  await workspace.fs.createDirectory(to);
  const present = new Set((await workspace.fs.readDirectory(to)).map(([name]) => name));
  for (const [name] of await workspace.fs.readDirectory(from))
    if (!present.has(name)) await workspace.fs.copy(Uri.joinPath(from, name), Uri.joinPath(to, name));
}
