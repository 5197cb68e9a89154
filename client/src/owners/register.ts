import { commands, Disposable, env, type Memento, Range, Uri, window, workspace } from 'vscode';
import type { OwnerItem } from '../../../server/src/protocol';
import { command } from '../command';
import type { Server } from '../server';
import { openLiveYaml } from '../server-documents';
import { labelText } from '../text';
import { registerDeletionPanel } from './deletion-panel';
import { Focus } from './focus';
import { Navigator } from './navigator';
import { Places } from './places';
import { OwnerTree } from './tree';
import { openLiveCommand } from './tree-item';

const ageMilliseconds = 60_000;

/** The owner tree, its actions, and the deletion preview. */
export function registerOwners(server: Server, memory: Memento): Disposable[] {
  const tree = new OwnerTree(server);
  const focus = new Focus(server, tree.view);
  const places = new Places(server, memory);
  const ageing = setInterval(() => tree.redraw(), ageMilliseconds);
  server.on('kubeOwnership/owners/changed', ({ notice, isClosed }) => {
    if (isClosed) return navigator.connectionClosed();
    tree.showNotice(notice);
    tree.redraw();
  });
  const panel = registerDeletionPanel(server, () => focus.row());
  // It can start the server, which takes no listener after that.
  const navigator = new Navigator(server, tree, places);

  return [
    Disposable.from(tree, navigator, focus),
    new Disposable(() => clearInterval(ageing)),
    tree.view.onDidChangeVisibility(() => navigator.visibilityChanged()),
    window.onDidChangeActiveTextEditor(() => navigator.editorChanged()),
    server.onStatus(() => navigator.editorChanged()),

    command('kubeOwnership.owners.refresh', () => navigator.update(true)),
    command('kubeOwnership.owners.stop', () => tree.clear('The search was stopped. Refresh starts it again.')),
    command('kubeOwnership.owners.follow', () => navigator.browse()),
    command('kubeOwnership.owners.browse', () => browse(places, navigator)),
    command('kubeOwnership.owners.find', () => find(server, tree)),
    command(openLiveCommand, ({ target }: OwnerItem) => target && openLiveYaml(target, { preserveFocus: true })),
    command('kubeOwnership.owners.goToManifest', (item: OwnerItem) => goToManifest(server, tree, item)),
    command(
      'kubeOwnership.owners.copyName',
      ({ target }: OwnerItem) => target && env.clipboard.writeText(target.object.name),
    ),
    ...panel,
  ];
}

async function browse(places: Places, navigator: Navigator): Promise<void> {
  const place = await places.pick(navigator.file);
  if (!place) return;
  navigator.browse(place);
  await commands.executeCommand('kubeOwnership.owners.focus');
}

async function find(server: Server, tree: OwnerTree): Promise<void> {
  const objects = await server.request('kubeOwnership/owners/objects', {});
  const choices = objects.map(({ uid, label, namespace = '' }) => ({
    uid,
    label: labelText(label),
    description: labelText(namespace),
  }));
  const choice = await window.showQuickPick(choices, {
    placeHolder: 'Find an object in the tree',
    matchOnDescription: true,
  });
  if (choice) await tree.reveal(await server.request('kubeOwnership/owners/pathTo', { uid: choice.uid }));
}

async function goToManifest(server: Server, tree: OwnerTree, item: OwnerItem): Promise<void> {
  const objects = [];
  for (let row: OwnerItem | undefined = item; row; row = tree.getParent(row))
    if (row.target) objects.push(row.target.object);
  const places = await server.request('kubeOwnership/owners/manifests', { objects, origin: item.target?.origin });
  if (places.length === 0)
    throw new Error(`The workspace has no manifest for ${item.label}${objects.length > 1 ? ' or its owners' : ''}.`);

  const choices = places.map((place) => ({
    ...place,
    label: labelText(`${workspace.asRelativePath(Uri.parse(place.uri))}:${place.line + 1}`),
    description: labelText(place.isGuess ? `${place.title}, not a sure match` : place.title),
  }));
  const place =
    choices.length === 1 && !choices[0]?.isGuess
      ? choices[0]
      : await window.showQuickPick(choices, { placeHolder: 'The manifest to open' });
  if (place)
    await window.showTextDocument(Uri.parse(place.uri), { selection: new Range(place.line, 0, place.line, 0) });
}
