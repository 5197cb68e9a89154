import { type ExecuteCommandParams, MessageType, ShowMessageNotification } from 'vscode-languageserver';
import { Failure } from '../../core/failure';
import type { Fix } from '../../core/findings/fix';
import { plainText } from '../../core/text/escape';
import type { Engine } from '../../engine';
import { changesOf, editorCommands, type Pick, type Settings } from '../../protocol';
import type { ServerContext } from '../context';

/** For editors without an interface of their own. A pick lasts until the server ends. */
export function executeCommand(
  { connection, engine, files }: ServerContext,
  { command, arguments: args }: ExecuteCommandParams,
): null {
  if (command === editorCommands.pick) {
    const pick = (args?.[0] ?? {}) as Pick;
    if (pick.context) engine.disconnect();
    engine.configure(settingsFor(pick, engine));
    files.startOver();
  } else if (command === editorCommands.offerFix) {
    const fix = (args?.[0] ?? {}) as Partial<Fix>;
    const message = [fix.note, fix.command].flatMap((text) => (text ? plainText(text) : [])).join('\n');
    void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Info, message });
  }
  return null;
}

function settingsFor({ context, isSecondary, ...pick }: Pick, engine: Engine): Settings {
  if (!context) return changesOf(pick, engine.settings);
  const known = engine.contexts();
  const server = known instanceof Failure ? undefined : known.contexts.find(({ name }) => name === context)?.server;
  return {
    context: isSecondary ? undefined : context,
    acceptedContexts: { ...engine.settings.acceptedContexts, [context]: server ?? '' },
  };
}
