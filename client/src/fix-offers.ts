import { type Disposable, env, window } from 'vscode';
import { editorCommands } from '../../server/src/protocol';
import { command } from './command';
import { noticeText } from './text';

/** A fix that needs a write to the cluster ends on the clipboard. */
export function registerFixOffers(): Disposable[] {
  return [
    command(editorCommands.offerFix, async (offer: { command?: string; note?: string }) => {
      if (offer.command) await env.clipboard.writeText(offer.command);
      const sentences = [offer.command && 'Copied to the clipboard. Nothing has been run.', offer.note];
      void window.showInformationMessage(noticeText(sentences.filter(Boolean).join(' ')));
    }),
  ];
}
