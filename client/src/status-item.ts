import {
  type Command,
  commands,
  type Disposable,
  MarkdownString,
  StatusBarAlignment,
  ThemeColor,
  window,
} from 'vscode';
import { editorCommands, type FileStatus } from '../../server/src/protocol';
import type { Server } from './server';
import { labelText, releaseLabel } from './text';

/** Says what the active file is checked against, or why it is not. It stays away from files that hold no manifest. */
export function registerStatusItem(server: Server): Disposable[] {
  const item = window.createStatusBarItem('kubeOwnership.status', StatusBarAlignment.Right, 110);
  item.name = 'Kube Ownership';
  const known = new Set<string>();

  const update = (): void => {
    const status = server.activeStatus;
    const isShown =
      status !== undefined && (status.state === 'checking' ? known.has(status.uri) : status.state !== 'idle');
    void commands.executeCommand('setContext', 'kubeOwnership.hasManifests', isShown && status.objects.length > 0);
    void commands.executeCommand('setContext', 'kubeOwnership.isInChart', status?.chart !== undefined);
    if (!isShown) return item.hide();
    known.add(status.uri);
    item.text = textOf(status);
    item.tooltip = tooltipOf(status);
    item.command = commandOf(status);
    item.backgroundColor =
      status.state === 'unchecked' && (!status.chart || status.release)
        ? new ThemeColor('statusBarItem.warningBackground')
        : undefined;
    item.show();
  };
  return [item, server.onStatus(update), window.onDidChangeActiveTextEditor(update)];
}

function textOf({ state, offer, provenance, objects, appliers, chart, release }: FileStatus): string {
  if (state === 'checking') return '$(loading~spin) Checking';
  if (offer) return `$(plug) Connect to ${labelText(offer.context)}`;
  if (state === 'disconnected') return '$(debug-disconnect) Not connected';
  if (chart && !release) return '$(circle-slash) No release: not checked';
  if (release && !release.chosen) return '$(warning) Pick a release';

  if (provenance?.staleness) return `$(warning) ${labelText(provenance.label)}`;
  const place = provenance?.place;
  if (state === 'unchecked')
    return `$(warning) ${place ? `${labelText(place)}: not` : 'Not'} ${appliers.length > 0 ? 'all ' : ''}checked`;
  const namespaces = objects.flatMap(({ namespace }) => namespace ?? []);
  const managers = appliers.map(({ manager, force }) => (force ? `${manager} (forced)` : manager));
  return `$(organization) ${labelText([place, release ? releaseLabel(release.chosen) : summary(namespaces, 'namespaces'), summary(managers, 'managers')].filter(Boolean).join(' · '))}`;
}

function summary(names: string[], plural: string): string | undefined {
  const distinct = [...new Set(names)];
  return distinct.length > 1 ? `${distinct.length} ${plural}` : distinct[0];
}

function tooltipOf({ problem, origin, appliers, overlay, notes, offer }: FileStatus): MarkdownString {
  const paragraphs = [
    problem,
    offer && 'Connecting reads objects and sends dry runs. It never writes to the cluster.',
    origin && ('context' in origin ? `Context: ${origin.context}` : `Snapshot: ${origin.snapshot}`),
    overlay?.chosen && `Overlay: ${overlay.names[overlay.chosen] ?? overlay.chosen}`,
    ...appliers.map(({ applier, manager, force }) => `Applied by ${applier} as ${manager}${force ? ', forced' : ''}`),
    ...notes,
  ];
  const tooltip = new MarkdownString('**Kube Ownership**');
  for (const paragraph of paragraphs) if (paragraph) tooltip.appendMarkdown('\n\n').appendText(paragraph);
  return tooltip;
}

function commandOf({ offer, chart, release, overlay }: FileStatus): Command | string {
  if (offer) return { title: 'Connect', command: editorCommands.pick, arguments: [offer] };
  if (chart && !release?.chosen) return editorCommands.checkChart;
  return overlay && !overlay.chosen ? editorCommands.chooseOverlay : 'kubeOwnership.showMenu';
}
