import { type CodeLens, type CodeLensParams, type Command, Range } from 'vscode-languageserver';
import { idOf, type ObjectId } from '../../core/object';
import { plainText } from '../../core/text/escape';
import {
  liveOf,
  objectsWrittenIn,
  outcomeOf,
  provenanceOf,
  setSummariesOf,
  summaryOf,
  type Written,
} from '../../engine';
import { editorCommands, type LiveTarget, previewDeletionCommand, type PreviewTarget } from '../../protocol';
import type { ServerContext } from '../context';
import { rangeOf } from '../diagnostics';
import type { View } from '../open-file';
import { pickCommand } from './code-actions';

const mostRemovals = 3;

export async function codeLenses(
  { files, engine, hasOwnInterface }: ServerContext,
  { textDocument }: CodeLensParams,
): Promise<CodeLens[]> {
  const view = await files.get(textDocument.uri)?.viewUnlessPending();
  if (!view || engine.settings.codeLens === false) return [];
  if (view === 'pending') return [{ range: Range.create(0, 0, 0, 0), command: { title: 'Checking…', command: '' } }];
  const at = (start: number, commands: Command[]): CodeLens[] =>
    commands.map((command) => ({ range: rangeOf(view.lines, { start, end: start }), command }));
  const objects = objectsWrittenIn(view);
  const top = view.chart ? 0 : (objects[0]?.start ?? 0);
  const summaries = setSummariesOf(view).flatMap(({ title, set, start = top }) => {
    const target: PreviewTarget = { uri: view.uri, set };
    const tooltip = view.release ? 'Preview the upgrade' : 'Preview the sync';
    const hasPreview = hasOwnInterface && (set !== undefined || start === top);
    const preview = { command: editorCommands.previewApply, arguments: [target], tooltip };
    return at(start, [{ title: plainText(title), ...(hasPreview ? preview : { command: '' }) }]);
  });
  const lenses = [
    ...summaries,
    ...at(top, [
      ...releaseCommands(view, hasOwnInterface),
      ...fileCommands(view, hasOwnInterface),
      ...removalCommands(view, hasOwnInterface),
    ]),
    ...objects.flatMap((written) => at(written.start, objectCommands(written, view, hasOwnInterface))),
  ];
  return [...lenses, ...at(top, provenanceCommands(view))];
}

function provenanceCommands(view: View): Command[] {
  const provenance = view.objects.some(liveOf) ? provenanceOf(view) : undefined;
  return provenance ? [{ title: plainText(`From ${provenance.label}`), command: '' }] : [];
}

function releaseCommands(view: View, hasOwnInterface: boolean): Command[] {
  const { chart, release, link, loaded } = view;
  if (!hasOwnInterface || !chart || link?.offer || loaded?.declaration) return [];
  if (!release) return [{ title: 'Not checked: no release found. Name one…', command: editorCommands.checkChart }];
  if (!release.chosen)
    return [
      { title: `Pick one of ${release.all.length} releases to check this file`, command: editorCommands.chooseRelease },
    ];
  const others = release.all.length > 1 ? [{ title: 'Other release…', command: editorCommands.chooseRelease }] : [];
  return [...others, { title: 'Rendered', command: editorCommands.checkChart, tooltip: 'Show the rendered chart' }];
}

/** What the file as a whole needs, or depends on. */
function fileCommands({ link, overlay }: View, hasOwnInterface: boolean): Command[] {
  const commands = link?.offer ? [pickCommand(`Connect to ${link.offer.context}`, link.offer)] : [];
  if (!hasOwnInterface) return commands;
  if (link?.offer && !link.offer.isSecondary)
    commands.push({ title: 'Other context or snapshot…', command: editorCommands.connect });
  if (overlay && overlay.all.length > 1) {
    const { chosen, names } = overlay;
    const title = chosen ? `Overlay: ${names[chosen] ?? chosen}` : 'Pick an overlay to check this file';
    commands.push({ title: plainText(title), command: editorCommands.chooseOverlay });
  }
  return commands;
}

/** What has left the set is in no file, so every file of the set tells of it. */
function removalCommands({ uri, removals }: View, hasOwnInterface: boolean): Command[] {
  const deleted = removals.filter(({ action }) => action === 'delete').map(({ live }) => idOf(live));
  const commands = deleted
    .slice(0, mostRemovals)
    .map((id) =>
      previewCommand(plainText(`The apply deletes ${id.kind} ${id.name}`), uri, hasOwnInterface ? id : undefined),
    );
  const more = deleted.length - mostRemovals;
  return more > 0 ? [...commands, { title: `and ${more} more`, command: '' }] : commands;
}

function objectCommands({ id, result }: Written, { uri, link }: View, hasOwnInterface: boolean): Command[] {
  const summary = summaryOf(result);
  if (!summary) return [];
  const commands = [previewCommand(summary, uri, hasOwnInterface && outcomeOf(result)?.result ? id : undefined)];
  const live = liveOf(result)?.object;
  if (hasOwnInterface && live && link?.origin) {
    const target: LiveTarget = { origin: link.origin, object: idOf(live) };
    commands.push({ title: 'Preview deletion', command: previewDeletionCommand, arguments: [target] });
  }
  return commands;
}

/** Without an object, it is only a text. */
function previewCommand(title: string, uri: string, object: ObjectId | undefined): Command {
  if (!object) return { title, command: '' };
  const target: PreviewTarget = { uri, object };
  return { title, command: editorCommands.previewApply, arguments: [target], tooltip: 'Preview the apply' };
}
