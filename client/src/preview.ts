import {
  commands,
  type Disposable,
  EventEmitter,
  type Tab,
  TabInputTextDiff,
  type Uri,
  window,
  workspace,
} from 'vscode';
import { editorCommands, type PreviewTarget } from '../../server/src/protocol';
import { command } from './command';
import { obstaclePage, type Page, pageOf, pendingPage } from './preview-page';
import type { Server } from './server';
import { documentUri, objectAtCursor } from './server-documents';
import { messageOf, releaseLabel } from './text';

const scheme = 'kube-ownership-preview';

/** A title waits this long for a pause, since a half-typed line or a quick switch would change it twice. */
const retitleMilliseconds = 400;

interface Side extends PreviewTarget {
  side: 'before' | 'after';
  name: string;
  /** A tab cannot be renamed, so each title has documents of its own. */
  title: string;
}

/** The diff of the live object and the predicted one, which follows the file and the cluster. */
export function registerPreview(server: Server): Disposable[] {
  const changed = new EventEmitter<Uri>();
  let timer: NodeJS.Timeout | undefined;
  let round = 0;

  async function provideTextDocumentContent(uri: Uri): Promise<string> {
    const side = sideOf(uri);
    return (await currentPage(server, side))[side.side];
  }

  async function open(given?: PreviewTarget | Uri): Promise<void> {
    const { uri, object, set } = given && 'uri' in given ? given : await activeTarget(server);
    const preview = await server.request('kubeOwnership/preview', { uri, object, set });
    const name = object ? object.name || object.kind : (set?.name ?? ownSetName(server, uri));
    await showDiff({ uri, object, set, name, title: pageOf({ name, object }, preview).title }, {});
  }

  async function retitle({ tab, side }: PreviewTab, startedIn: number): Promise<void> {
    const { title } = await currentPage(server, side);
    const isStillOpen = previewTabs().some((each) => each.tab === tab);
    if (title === side.title || startedIn !== round || !isStillOpen) return;
    const { group, isActive } = tab;
    const preserveFocus = !(isActive && group.isActive);
    await showDiff({ ...side, title }, { viewColumn: group.viewColumn, background: !isActive, preserveFocus });
    const outdated = previewTabs().filter((each) => JSON.stringify(each.side) === JSON.stringify(side));
    await window.tabGroups.close(
      outdated.map((each) => each.tab),
      true,
    );
  }

  function follow(file: string): void {
    const shown = workspace.textDocuments.filter(({ uri }) => uri.scheme === scheme && sideOf(uri).uri === file);
    for (const { uri } of shown) changed.fire(uri);
    if (!previewTabs().some(({ side }) => side.uri === file)) return;
    clearTimeout(timer);
    const startedIn = ++round;
    timer = setTimeout(() => previewTabs().forEach((each) => void retitle(each, startedIn)), retitleMilliseconds);
  }

  return [
    changed,
    { dispose: () => clearTimeout(timer) },
    workspace.registerTextDocumentContentProvider(scheme, { onDidChange: changed.event, provideTextDocumentContent }),
    command(editorCommands.previewApply, open),
    server.onStatus(({ uri }) => follow(uri)),
    // No status follows a file that is closed, and its preview must not go on looking current.
    workspace.onDidCloseTextDocument(({ uri }) => setTimeout(() => follow(uri.toString()), retitleMilliseconds)),
  ];
}

interface PreviewTab {
  tab: Tab;
  side: Side;
}

function previewTabs(): PreviewTab[] {
  return window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap((tab) => {
      const uri = tab.input instanceof TabInputTextDiff ? tab.input.modified : undefined;
      return uri?.scheme === scheme ? { tab, side: sideOf(uri) } : [];
    });
}

function sideOf(uri: Uri): Side {
  return JSON.parse(uri.query) as Side;
}

async function currentPage(server: Server, side: Side): Promise<Page> {
  const { uri, object, set } = side;
  const isPending = (): boolean => server.statusOf(uri)?.state === 'checking';
  // A request would wait for the new context, and leave the old one's diff in view meanwhile.
  if (isPending()) return pendingPage(side);
  const page = await server.request('kubeOwnership/preview', { uri, object, set }).then(
    (preview) => pageOf(side, preview),
    (error: unknown) => obstaclePage(side, messageOf(error), server.statusOf(uri)),
  );
  return isPending() ? pendingPage(side) : page;
}

async function showDiff({ uri, object, set, name, title }: Omit<Side, 'side'>, placement: object): Promise<void> {
  const sides = (['before', 'after'] as const).map((side) =>
    documentUri(scheme, [side, name], { uri, object, set, name, title, side } satisfies Side),
  );
  await commands.executeCommand('vscode.diff', ...sides, title, { preview: false, ...placement });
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
