import { commands, Disposable, TextEditorSelectionChangeKind, type TreeView, window } from 'vscode';
import type { OwnerItem } from '../../../server/src/protocol';
import type { Server } from '../server';
import { keyOf } from './tree-item';

const byUser = [TextEditorSelectionChangeKind.Keyboard, TextEditorSelectionChangeKind.Mouse];

/**
 * Tells which row a command from the palette is meant for. VS Code tells an extension neither where the focus is nor
 * which row has it, so this goes by what the user has touched last.
 */
export class Focus implements Disposable {
  private wasTouchedLast = false;
  private isProbing = false;
  private lastSeen?: string;
  private readonly listeners: Disposable;

  constructor(
    private readonly server: Server,
    private readonly view: TreeView<OwnerItem>,
  ) {
    const touched = (): void => void (this.wasTouchedLast ||= !this.isProbing);
    this.listeners = Disposable.from(
      view.onDidChangeSelection(({ selection: [row] }) => {
        if (!row || this.isProbing) return;
        this.lastSeen = keyOf(row.path);
        touched();
      }),
      view.onDidCollapseElement(touched),
      window.onDidChangeTextEditorSelection(({ kind }) => {
        if (kind !== undefined && byUser.includes(kind)) this.wasTouchedLast = false;
      }),
      window.onDidChangeActiveTextEditor((editor) => {
        if (editor?.document.uri.scheme === 'file') this.wasTouchedLast = false;
      }),
    );
  }

  /** None where the user is more likely to mean the object at the cursor. */
  async row(): Promise<OwnerItem | undefined> {
    const row = this.view.visible ? await this.probe() : undefined;
    if (!row) return undefined;
    // The arrow keys move the focus without any event.
    this.wasTouchedLast ||= keyOf(row.path) !== this.lastSeen;
    this.lastSeen = keyOf(row.path);
    return this.wasTouchedLast || !this.server.activeStatus?.objects.length ? row : undefined;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** Toggling the selection of the focused row shows which that is. Toggling it again leaves no trace. */
  private async probe(): Promise<OwnerItem | undefined> {
    const before = this.view.selection;
    this.isProbing = true;
    try {
      await commands.executeCommand('list.toggleSelection');
      const toggled = this.view.selection;
      await commands.executeCommand('list.toggleSelection');
      return toggled.find((row) => !before.includes(row)) ?? before[0];
    } finally {
      this.isProbing = false;
    }
  }
}
