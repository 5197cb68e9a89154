import { ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState } from 'vscode';
import type { OwnerItem } from '../../../server/src/protocol';

export const openLiveCommand = 'kubeOwnership.owners.openLive';

const states = {
  none: TreeItemCollapsibleState.None,
  closed: TreeItemCollapsibleState.Collapsed,
  open: TreeItemCollapsibleState.Expanded,
};

const icon = (id: string, colour?: string) => new ThemeIcon(id, colour ? new ThemeColor(colour) : undefined);

const toneIcons: Record<OwnerItem['tone'], ThemeIcon> = {
  plain: icon('circle-outline'),
  guarded: icon('lock'),
  ready: icon('pass', 'testing.iconPassed'),
  'not-ready': icon('circle-large', 'editorWarning.foreground'),
  terminating: icon('trash', 'list.errorForeground'),
  broken: icon('debug-disconnect', 'list.errorForeground'),
};

const roleIcons: Record<Exclude<OwnerItem['role'], 'object'>, ThemeIcon> = {
  fold: icon('ellipsis'),
  why: icon('question'),
  hold: icon('lock', 'editorWarning.foreground'),
  absent: icon('circle-slash', 'disabledForeground'),
  unsearched: icon('warning', 'editorWarning.foreground'),
  kind: icon('eye-closed'),
};

export function keyOf(path: readonly string[]): string {
  return JSON.stringify(path);
}

/** VS Code keeps what is expanded and selected by `id`, which `subject` keeps apart between trees. */
export function treeItemOf(item: OwnerItem, subject: string): TreeItem {
  return Object.assign(new TreeItem(item.label, states[item.children]), {
    // A leaf that gains dependents starts afresh, or it would stay closed.
    id: `${subject}${keyOf(item.path)}${item.children === 'none' ? '.' : ''}`,
    description: item.description,
    tooltip: item.tooltip,
    iconPath: item.role === 'object' ? toneIcons[item.tone] : roleIcons[item.role],
    contextValue: item.target ? 'object' : item.role,
    command:
      item.target && item.children === 'none'
        ? { title: 'Open Live YAML', command: openLiveCommand, arguments: [item] }
        : undefined,
  });
}
