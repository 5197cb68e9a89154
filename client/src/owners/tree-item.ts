import { ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState } from 'vscode';
import type { OwnerItem } from '../../../server/src/protocol';
import { iconIdOf } from './icons';

export const openLiveCommand = 'kubeOwnership.owners.openLive';

/** An item, or a further line of the one before it. */
export type TreeRow = OwnerItem & { isLine?: boolean };

const states = {
  none: TreeItemCollapsibleState.None,
  closed: TreeItemCollapsibleState.Collapsed,
  open: TreeItemCollapsibleState.Expanded,
};

// Without a colour of ours, the symbol icons would bring their own.
const icon = (id: string, colour = 'icon.foreground') => new ThemeIcon(id, new ThemeColor(colour));

const toneColours: Partial<Record<OwnerItem['tone'], string>> = {
  'not-ready': 'editorWarning.foreground',
  terminating: 'list.errorForeground',
  broken: 'list.errorForeground',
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

/** A row cannot wrap, so an answer takes several. */
export function withLines(item: OwnerItem): TreeRow[] {
  const lines = (item.narrow?.lines ?? []).map((label, index) => ({
    ...item,
    path: [...item.path, String(index)],
    narrow: { label, description: '', lines: [] },
    isLine: true,
  }));
  return [item, ...lines];
}

/** VS Code keeps what is expanded and selected by `id`, which `subject` keeps apart between trees. */
export function treeItemOf(item: TreeRow, subject: string): TreeItem {
  const { label, description } = item.narrow ?? item;
  return Object.assign(new TreeItem(item.isMember ? `∊ ${label}` : label, states[item.children]), {
    // A leaf that gains dependents starts afresh, or it would stay closed.
    id: `${subject}${keyOf(item.path)}${item.children === 'none' ? '.' : ''}`,
    description,
    tooltip: item.tooltip,
    accessibilityInformation: {
      label: item.isLine ? label : [item.label, item.isMember && 'member', item.description].filter(Boolean).join(', '),
    },
    iconPath: iconOf(item),
    contextValue: contextOf(item),
    command:
      item.target && !item.isStandIn && item.children === 'none'
        ? { title: 'Open Live YAML', command: openLiveCommand, arguments: [item] }
        : undefined,
  });
}

function iconOf({ role, tone, target, isSet = false, isLine }: TreeRow): ThemeIcon {
  if (isLine) return icon('blank');
  return role === 'object' ? icon(iconIdOf(target?.object.kind ?? '', isSet), toneColours[tone]) : roleIcons[role];
}

/** What the menus of package.json go by. */
function contextOf({ target, role, isStandIn, isAbsent }: TreeRow): string {
  if (!target) return role;
  if (!isStandIn) return 'object';
  return isAbsent ? 'absentSet' : 'set';
}
