import { CancellationError, commands, type Disposable, window } from 'vscode';
import { messageOf, noticeText } from './text';

/** Registers a command whose failure is told to the user in the server's own words. */
export function command(id: string, run: (...args: never[]) => unknown): Disposable {
  return commands.registerCommand(id, async (...args: never[]) => {
    try {
      await run(...args);
    } catch (error) {
      if (!(error instanceof CancellationError)) void window.showWarningMessage(noticeText(messageOf(error)));
    }
  });
}
