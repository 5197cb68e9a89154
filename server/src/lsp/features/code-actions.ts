import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Command,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { lineIndex } from '../../core/manifest/positions';
import { plainText } from '../../core/text/escape';
import { type FileEdit, findingsToShow } from '../../engine';
import { editorCommands, type Pick } from '../../protocol';
import type { ServerContext } from '../context';
import { diagnosticMaker, textEditOf } from '../diagnostics';
import type { View } from '../open-file';
import { isEditable, uriOf } from '../uris';

export async function codeActions(
  { files, engine, hasOwnInterface }: ServerContext,
  { textDocument, range }: CodeActionParams,
): Promise<CodeAction[]> {
  const view = await files.get(textDocument.uri)?.view();
  if (!view) return [];
  const here = findingsToShow(view, hasOwnInterface).filter(({ file, anchor }) => {
    const { line } = view.lines.positionAt(anchor.start);
    return file === view.name && line >= range.start.line && line <= range.end.line;
  });
  const diagnosticOf = diagnosticMaker();
  return (await engine.remedies(here, view, isEditable(view.uri))).map(({ title, finding, edit, handOver, pick }) => ({
    title: plainText(title),
    kind: CodeActionKind.QuickFix,
    diagnostics: [diagnosticOf(finding)],
    edit: edit && workspaceEdit(edit, view),
    command: pick ? pickCommand(title, pick) : handOver && commandOf(title, editorCommands.offerFix, handOver),
  }));
}

export function pickCommand(title: string, pick: Pick): Command {
  return commandOf(title, editorCommands.pick, pick);
}

function commandOf(title: string, command: string, argument: object): Command {
  return { title: plainText(title), command, arguments: [argument] };
}

function workspaceEdit({ file, text, changes }: FileEdit, view: View): WorkspaceEdit {
  const lines = lineIndex(text);
  const uri = file === view.name ? view.uri : uriOf(file);
  return { changes: { [uri]: changes.map((change) => textEditOf(lines, change)) } };
}
