import {
  commands,
  type Disposable,
  EventEmitter,
  Range,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
} from 'vscode';
import {
  type ChangedObject,
  type ChangedSet,
  type ChangeFinding,
  type Changes,
  changesUri,
  editorCommands,
  type PreviewTarget,
} from '../../server/src/protocol';
import type { Server } from './server';
import { labelText } from './text';

const viewId = 'kubeOwnership.changes';

interface Row extends TreeItem {
  children: Row[];
}

/** Most harmful first. The colours are those that the Source Control view has for files. */
const actions: Record<string, { word: string; icon: string; colour: string }> = {
  refused: { word: 'refused', icon: 'error', colour: 'list.errorForeground' },
  delete: { word: 'deleted', icon: 'diff-removed', colour: 'gitDecoration.deletedResourceForeground' },
  recreate: { word: 'recreated', icon: 'sync', colour: 'list.warningForeground' },
  leave: { word: 'left behind', icon: 'diff-ignored', colour: 'descriptionForeground' },
  update: { word: 'updated', icon: 'diff-modified', colour: 'gitDecoration.modifiedResourceForeground' },
  create: { word: 'created', icon: 'diff-added', colour: 'gitDecoration.addedResourceForeground' },
  hook: { word: 'hook', icon: 'play', colour: 'descriptionForeground' },
  none: { word: 'unchanged', icon: 'dash', colour: 'descriptionForeground' },
  unchecked: { word: 'not checked', icon: 'question', colour: 'descriptionForeground' },
};

const severityIcons = {
  error: new ThemeIcon('error', new ThemeColor('problemsErrorIcon.foreground')),
  warning: new ThemeIcon('warning', new ThemeColor('problemsWarningIcon.foreground')),
  information: new ThemeIcon('info', new ThemeColor('problemsInfoIcon.foreground')),
};

/** The sidebar's list of what the uncommitted changes will do. */
export function registerChanges(server: Server): Disposable[] {
  const redrawn = new EventEmitter<void>();
  let rows: Row[] = [];
  const view = window.createTreeView<Row>(viewId, {
    treeDataProvider: {
      onDidChangeTreeData: redrawn.event,
      getTreeItem: (row) => row,
      getChildren: (row) => row?.children ?? rows,
    },
  });

  function show(changes: Changes | null): void {
    rows = changes?.sets.map(setRow) ?? [];
    view.description = changes?.source;
    // A message would hide the welcome text, which has the button to connect.
    const state = !changes ? 'checking' : changes.isDisconnected ? 'disconnected' : 'checked';
    view.message = state === 'checked' || rows.length > 0 ? changes?.notes.join(' ') : undefined;
    void commands.executeCommand('setContext', `${viewId}.state`, state);
    redrawn.fire();
  }
  function follow(): void {
    if (!view.visible && !server.isStarted) return;
    server.request('kubeOwnership/changes/follow', { isShown: view.visible }).catch(() => undefined);
  }

  server.on('kubeOwnership/changes', ({ changes }) => show(changes));
  show(null);
  follow();
  return [view, redrawn, view.onDidChangeVisibility(follow)];
}

function row(id: string, label: string, parts: Partial<Row>): Row {
  const { children = [] } = parts;
  const state = children.length > 0 ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.None;
  return Object.assign(new TreeItem(labelText(label), state), { id, children }, parts);
}

function setRow(set: ChangedSet): Row {
  const rank = (object: ChangedObject): number => Object.keys(actions).indexOf(actionOf(object));
  const objects = set.objects.toSorted((a, b) => rank(a) - rank(b));
  return row(set.key, set.name, {
    description: set.summary,
    tooltip: `${set.name}: ${set.summary}`,
    iconPath: new ThemeIcon('package'),
    children: [...findingRows(set.key, set.findings), ...objects.map((object, index) => objectRow(set, object, index))],
  });
}

function actionOf({ refused, action = 'unchecked' }: ChangedObject): string {
  return refused ? 'refused' : action;
}

function objectRow({ key, name }: ChangedSet, change: ChangedObject, index: number): Row {
  const { object, restarts, drift, findings } = change;
  const { word = '', icon = 'dash', colour = 'foreground' } = actions[actionOf(change)] ?? {};
  const words = [word, restarts && 'restarts', drift && 'drift'].filter(Boolean).join(', ');
  const id = JSON.stringify([key, object, index]);
  const target: PreviewTarget = { uri: changesUri, set: { key, name }, object };
  return row(id, object.name, {
    description: `${words} · ${object.kind}`,
    tooltip: `${object.kind} ${[object.namespace, object.name].filter(Boolean).join('/')}: ${words}`,
    iconPath: new ThemeIcon(icon, new ThemeColor(colour)),
    command: { title: 'Preview', command: editorCommands.previewApply, arguments: [target] },
    children: findingRows(id, findings),
  });
}

function findingRows(parent: string, findings: readonly ChangeFinding[]): Row[] {
  return findings.map(({ severity, message, uri, line }, index) =>
    row(`${parent} finding ${index}`, message, {
      tooltip: message,
      iconPath: severityIcons[severity],
      command: {
        title: 'Open',
        command: 'vscode.open',
        arguments: [Uri.parse(uri), { selection: new Range(line, 0, line, 0) }],
      },
    }),
  );
}
