import path from 'node:path';
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Command,
  type Diagnostic,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { Fix, ObjectEdit } from '../../core/findings/fix';
import { textEdits } from '../../core/manifest/edit';
import type { Span } from '../../core/manifest/manifest';
import { lineIndex } from '../../core/manifest/positions';
import { silenceEdit } from '../../core/manifest/silence';
import { plainText } from '../../core/text/escape';
import { listOf } from '../../core/text/phrases';
import type { PlacedFinding, Subject } from '../../engine/source';
import type { Workbench } from '../../engine/workbench';
import { editorCommands, type Pick } from '../../protocol';
import type { ServerContext } from '../context';
import { diagnosticOf, rangeOf } from '../diagnostics';
import { nameOf, schemeOf, uriOf } from '../uris';
import { findingsToShow, type View } from '../view';

export async function codeActions(
  { files, session }: ServerContext,
  { textDocument, range }: CodeActionParams,
): Promise<CodeAction[]> {
  const view = await files.get(textDocument.uri)?.view();
  if (!view) return [];
  const { name, document } = view;
  const here = findingsToShow(view, session.options.hasOwnInterface).filter(({ file, anchor }) => {
    const { line } = document.positionAt(anchor.start);
    return file === name && line >= range.start.line && line <= range.end.line;
  });

  const fixes = here.flatMap((finding) => {
    const diagnostic = diagnosticOf(finding, document);
    return [
      ...(finding.fixes ?? []).flatMap((fix) => fixAction(view, finding, fix, diagnostic)),
      ...pickActions(view, finding, diagnostic),
    ];
  });
  const ruleFixes = (await Promise.all(here.map((finding) => ignoreRuleActions(view, finding)))).flat();
  const silencers = here.flatMap((finding) => silenceAction(view, finding));
  const named = await Promise.all(fixes.map((action) => namingOtherOverlays(action, view, files.workbench)));
  return [...new Map([...named, ...ruleFixes, ...silencers].map((action) => [action.title, action])).values()];
}

function fixAction(
  view: View,
  { subject }: PlacedFinding,
  { title, edits = [], command, note }: Fix,
  diagnostic: Diagnostic,
): CodeAction[] {
  const edit = edits.length > 0 && subject && isEditable(view) ? workspaceEdit(view, subject, edits) : undefined;
  if (edits.length > 0 && !edit) return [];
  const offer =
    command || note ? { title, command: editorCommands.offerFix, arguments: [{ command, note }] } : undefined;
  return edit || offer ? [quickFix(title, diagnostic, { edit, command: offer })] : [];
}

/** A fix for one overlay that edits a shared base changes the others too, and must say so. */
async function namingOtherOverlays(action: CodeAction, { overlay }: View, workbench: Workbench): Promise<CodeAction> {
  const [uri] = Object.keys(action.edit?.changes ?? {});
  const role = overlay && uri ? await workbench.roleOf(nameOf(uri)) : undefined;
  const others = role?.kind === 'kustomize' ? role.overlays.filter((folder) => folder !== overlay?.chosen) : [];
  const names = listOf(
    others.map((folder) => path.basename(folder)),
    3,
  );
  return others.length > 0 ? { ...action, title: plainText(`${action.title} (this also changes ${names})`) } : action;
}

async function ignoreRuleActions(view: View, finding: PlacedFinding): Promise<CodeAction[]> {
  const assessment = finding.subject && view.review.assessments.get(finding.subject);
  if (!assessment?.sync || !assessment.shape) return [];
  const { manifest, shape, sync: ignoring } = assessment;
  const { ruleFixes } = await import('../../core/tools/argocd/fixes');
  const engine = view.link?.engine;
  const destination = engine && 'source' in engine ? engine.source.destination : {};
  const diagnostic = diagnosticOf(finding, view.document);
  return ruleFixes(finding, { manifest, shape, ignoring, destination }).flatMap(({ inFile, handedOver }) => {
    const edited = inFile ? fixAction(view, { ...finding, subject: inFile.subject }, inFile.fix, diagnostic) : [];
    return edited.length > 0 ? edited : fixAction(view, finding, handedOver, diagnostic);
  });
}

/** An edit of the object, made in the one file that sets those fields. */
function workspaceEdit(view: View, subject: Subject, edits: readonly ObjectEdit[]): WorkspaceEdit | undefined {
  const places = edits.map((edit) => ({ edit, ...subject.locate('set' in edit ? edit.set : edit.remove) }));
  const [{ file, text, manifest } = { file: '', text: '', manifest: undefined }] = places;
  const local = places.flatMap(({ edit, pointer, manifest: own }): ObjectEdit[] => {
    if (!pointer || own !== manifest) return [];
    return ['set' in edit ? { set: pointer, value: edit.value } : { remove: pointer }];
  });
  // Dropping a patch's line would only bring back the base's value.
  const uncoversBase = file !== subject.file && edits.some((edit) => 'remove' in edit);
  if (!manifest || local.length < edits.length || uncoversBase) return undefined;
  const changes = textEdits({ text, manifests: [manifest], unreadable: [] }, manifest, local);
  return changes && editOf(view, file, text, changes);
}

function editOf(view: View, file: string, text: string, changes: { span: Span; text: string }[]): WorkspaceEdit {
  const lines = lineIndex(text);
  const uri = file === view.name ? view.document.uri : uriOf(file);
  return {
    changes: { [uri]: changes.map((change) => ({ range: rangeOf(lines, change.span), newText: change.text })) },
  };
}

/** The choices that would let a file be checked, or checked for certain. */
function pickActions(
  { name, source, link, overlay, review }: View,
  { code, subject }: PlacedFinding,
  diagnostic: Diagnostic,
): CodeAction[] {
  const action = (title: string, pick: Pick): CodeAction =>
    quickFix(title, diagnostic, { command: pickCommand(title, pick) });
  if (code === 'applier-ambiguous') {
    const plan = subject && review.assessments.get(subject)?.plan;
    const choices = plan ? [{ applier: plan.applier, fieldManager: plan.manager }, ...plan.alternatives] : [];
    const whole = source.name === name ? 'file' : source.overlay ? 'overlay' : 'chart';
    return choices.map((choice) =>
      action(`Check this ${whole} for ${choice.applier}${choice.fieldManager ? ` as ${choice.fieldManager}` : ''}`, {
        ...choice,
        file: source.name,
      }),
    );
  }
  if (code !== 'unchecked') return [];
  if (link?.offer) return [action(`Connect to ${link.offer.context}`, link.offer)];
  const unpicked = overlay && !overlay.chosen ? overlay.all : [];
  return unpicked.map((folder) =>
    action(`Check with the overlay ${path.join(path.basename(path.dirname(folder)), path.basename(folder))}`, {
      overlay: folder,
    }),
  );
}

export function pickCommand(title: string, pick: Pick): Command {
  return { title: plainText(title), command: editorCommands.pick, arguments: [pick] };
}

function silenceAction(view: View, finding: PlacedFinding): CodeAction[] {
  const { code, file, text, anchor, subject } = finding;
  const isAboutConnection =
    code === 'unchecked' && (subject ? view.review.assessments.get(subject)?.failure : view.obstacle);
  const change = isEditable(view) && !isAboutConnection ? silenceEdit(text, anchor, code) : undefined;
  if (!change) return [];
  return [
    quickFix(`Silence ${code} here with a comment`, diagnosticOf(finding, view.document), {
      edit: editOf(view, file, text, [change]),
    }),
  ];
}

function isEditable({ document }: View): boolean {
  return ['file', 'untitled'].includes(schemeOf(document.uri));
}

function quickFix(
  title: string,
  diagnostic: Diagnostic,
  effect: { edit?: WorkspaceEdit; command?: Command },
): CodeAction {
  return { title: plainText(title), kind: CodeActionKind.QuickFix, diagnostics: [diagnostic], ...effect };
}
