import { commands, type Disposable, EventEmitter, type Uri, workspace } from 'vscode';
import { editorCommands, type PreviewTarget } from '../../server/src/protocol';
import { command } from './command';
import type { Server } from './server';
import { commentFor, documentUri, objectAtCursor } from './server-documents';
import { releaseLabel } from './text';

const scheme = 'kube-ownership-preview';

interface Side extends PreviewTarget {
  side: 'before' | 'after';
}

/** The diff of the live object and the predicted one, which follows the file and the cluster. */
export function registerPreview(server: Server): Disposable[] {
  const changed = new EventEmitter<Uri>();
  const sideOf = (uri: Uri): Side => JSON.parse(uri.query) as Side;

  async function provideTextDocumentContent(uri: Uri): Promise<string> {
    const { side, ...target } = sideOf(uri);
    return server.request('kubeOwnership/preview', target).then(
      (preview) => preview[side],
      (error: unknown) => (side === 'after' ? commentFor(error) : ''),
    );
  }

  async function open(given?: PreviewTarget | Uri): Promise<void> {
    const { uri, object, set } = given && 'uri' in given ? given : await activeTarget(server);
    const { action, afterLabel } = await server.request('kubeOwnership/preview', { uri, object, set });
    const name = object ? object.name || object.kind : (set?.name ?? ownSetName(server, uri));
    const sides = (['before', 'after'] as const).map((side) =>
      documentUri(scheme, [side, name], { uri, object, set, side } satisfies Side),
    );
    const title = `${name}${object ? ` (${action === 'none' ? 'no change' : action})` : ''}: live ↔ ${afterLabel}`;
    await commands.executeCommand('vscode.diff', ...sides, title, { preview: false });
  }

  return [
    changed,
    workspace.registerTextDocumentContentProvider(scheme, { onDidChange: changed.event, provideTextDocumentContent }),
    command(editorCommands.previewApply, open),
    server.onStatus((status) => {
      for (const { uri } of workspace.textDocuments)
        if (uri.scheme === scheme && sideOf(uri).uri === status.uri) changed.fire(uri);
    }),
  ];
}

/** In a chart's files, the whole release. */
async function activeTarget(server: Server): Promise<PreviewTarget> {
  const status = server.activeStatus;
  return status?.release?.chosen ? { uri: status.uri } : objectAtCursor(server);
}

function ownSetName(server: Server, uri: string): string {
  const release = server.statusOf(uri)?.release?.chosen;
  return release ? releaseLabel(release) : (uri.split('/').at(-1) ?? '');
}
