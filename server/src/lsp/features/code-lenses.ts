import path from 'node:path';
import type { CodeLens, CodeLensParams, Command } from 'vscode-languageserver';
import { managersOf } from '../../core/fields/managers';
import type { Code } from '../../core/findings/registry';
import { idOf } from '../../core/object';
import { plainText } from '../../core/text/escape';
import { countOf } from '../../core/text/phrases';
import type { Assessment } from '../../engine/assessment';
import { editorCommands, type PreviewTarget } from '../../protocol';
import type { ServerContext } from '../context';
import { rangeOf } from '../diagnostics';
import { deletionLens } from '../owners/references';
import { objectsIn, type View } from '../view';
import { pickCommand } from './code-actions';

const counted: [Code, string][] = [
  ['conflict', 'conflict'],
  ['rejected', 'rejection'],
  ['overwrite', 'overwrite'],
  ['reverts-to-default', 'revert'],
  ['field-deleted', 'deletion'],
  ['field-contested', 'contested field'],
];

export async function codeLenses(
  { files, session }: ServerContext,
  { textDocument }: CodeLensParams,
): Promise<CodeLens[]> {
  const view = await files.get(textDocument.uri)?.view();
  if (!view || session.settings.codeLens === false) return [];
  const { hasOwnInterface } = session.options;
  const at = (start: number, command: Command): CodeLens => ({
    range: rangeOf(view.document, { start, end: start }),
    command,
  });
  const objects = objectsIn(view);

  const summaries = objects.flatMap(({ start, assessment }) => {
    if (!assessment.live) return [];
    const target: PreviewTarget = { uri: textDocument.uri, object: idOf(assessment.manifest) };
    const canPreview = hasOwnInterface && assessment.outcome?.result;
    const action = canPreview
      ? { command: editorCommands.previewApply, arguments: [target], tooltip: 'Preview the apply' }
      : { command: '' };
    const deletion = hasOwnInterface ? deletionLens(assessment, view.link?.origin) : [];
    return [{ title: summary(assessment), ...action }, ...deletion].map((command) => at(start, command));
  });
  return [...fileCommands(view, hasOwnInterface).map((command) => at(objects[0]?.start ?? 0, command)), ...summaries];
}

/** What the file as a whole needs, or depends on. */
function fileCommands({ link, overlay, chart, obstacle }: View, hasOwnInterface: boolean): Command[] {
  const commands = link?.offer ? [pickCommand(`Connect to ${link.offer.context}`, link.offer)] : [];
  if (!hasOwnInterface) return commands;
  if (link?.offer && !link.offer.isSecondary)
    commands.push({ title: 'Other context or snapshot…', command: editorCommands.connect });
  if (chart && obstacle)
    commands.push({ title: 'Check this chart with a release', command: editorCommands.checkChart });
  if (overlay && overlay.all.length > 1) {
    const title = overlay.chosen
      ? plainText(`Overlay: ${path.basename(overlay.chosen)}`)
      : 'Pick an overlay to check this file';
    commands.push({ title, command: editorCommands.chooseOverlay });
  }
  return commands;
}

/** "3 managers, 1 conflict". */
function summary({ live, findings, outcome, plan }: Assessment): string {
  const names = new Set(managersOf(live?.object).map(({ name }) => name));
  const counts = counted.flatMap(([code, noun]) => {
    const count = findings.filter((finding) => finding.code === code).length;
    return count > 0 ? countOf(count, noun) : [];
  });
  const caveat = live?.stale
    ? ['out of date']
    : plan && (!outcome || findings.some(({ code }) => code === 'unchecked'))
      ? ['not fully checked']
      : [];
  return [live?.object ? countOf(names.size, 'manager') : 'New object', ...counts, ...caveat].join(', ');
}
