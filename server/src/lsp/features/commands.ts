import { type ExecuteCommandParams, MessageType, ShowMessageNotification } from 'vscode-languageserver';
import { Failure } from '../../core/failure';
import type { Fix } from '../../core/findings/fix';
import { plainText } from '../../core/text/escape';
import { changesOf, editorCommands, type Pick, type Settings } from '../../protocol';
import type { ServerContext } from '../context';
import type { Session } from '../session';

/** For editors without an interface of their own. A pick lasts until the server ends. */
export function executeCommand(
  { connection, session, files }: ServerContext,
  { command, arguments: args }: ExecuteCommandParams,
): null {
  if (command === editorCommands.pick) {
    const pick = (args?.[0] ?? {}) as Pick;
    if (pick.context) session.disconnect();
    session.configure(settingsFor(pick, session));
    files.startOver();
  } else if (command === editorCommands.offerFix) {
    const fix = (args?.[0] ?? {}) as Partial<Fix>;
    const message = [fix.note, fix.command].flatMap((text) => (text ? plainText(text) : [])).join('\n');
    void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Info, message });
  }
  return null;
}

function settingsFor({ context, isSecondary, ...pick }: Pick, session: Session): Settings {
  if (!context) return changesOf(pick, session.settings);
  const known = session.contexts();
  const server = known instanceof Failure ? undefined : known.contexts.find(({ name }) => name === context)?.server;
  return {
    context: isSecondary ? undefined : context,
    acceptedContexts: { ...session.settings.acceptedContexts, [context]: server ?? '' },
  };
}
