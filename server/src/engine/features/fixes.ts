import path from 'node:path';
import type { Fix, ObjectEdit } from '../../core/findings/fix';
import { type Json, listAt, type Pointer } from '../../core/json';
import { textEdits } from '../../core/manifest/edit';
import { silenceEdit } from '../../core/manifest/silence';
import { Inputs } from '../../core/revisions';
import type { RenderedObject } from '../../core/sets/rendered';
import { listOf } from '../../core/text/phrases';
import { valueLabel } from '../../core/text/wording';
import { releaseTitle } from '../../core/tools/helm/release';
import type { ApplierChoice } from '../../core/tools/plan';
import { valueName } from '../../core/values/leaves';
import { clusterOf, type DocumentResult } from '../check-document';
import type { ChartRelease } from '../helm/documents';
import { pathRuling } from '../scope';
import { failureOf, type PlacedFinding, planOf } from '../results';
import type { Services } from '../services';
import { type FileEdit, templatedEdit, valueEdit } from './template-edits';

/** One way out of a finding. */
export interface Remedy {
  title: string;
  finding: PlacedFinding;
  edit?: FileEdit;
  /** A command for the user to run, and what they should know. */
  handOver?: Pick<Fix, 'command' | 'note'>;
  /** A choice that would let the file be checked, or checked for certain. */
  pick?: Partial<ApplierChoice> & {
    file?: string;
    overlay?: string;
    release?: ChartRelease;
    context?: string;
    isSecondary?: boolean;
  };
}

/** Safest first. Without `isEditable`, only those that leave the document as it is. */
export async function remediesFor(
  findings: readonly PlacedFinding[],
  document: DocumentResult,
  isEditable: boolean,
  services: Services,
): Promise<Remedy[]> {
  const remedyOf = (finding: PlacedFinding, fix: Fix, rendered = finding.result?.rendered): Remedy[] => {
    const { title, edits = [], command, note } = fix;
    const edit = edits.length > 0 && rendered && isEditable ? fileEdit(rendered, edits) : undefined;
    if (edits.length > 0 && !edit) return [];
    const handOver = command || note ? { command, note } : undefined;
    return edit || handOver ? [{ title, finding, edit, handOver }] : [];
  };
  const own = findings.flatMap((finding) => [
    ...(isEditable ? putBack(finding) : []),
    ...(finding.fixes ?? []).flatMap((fix) => remedyOf(finding, fix)),
    ...picksFor(finding, document),
  ]);
  const byRules = findings.map(async (finding) =>
    (await ignoreRuleFixes(finding, document)).flatMap(({ inFile, handedOver }) => {
      const edited = inFile ? remedyOf(finding, inFile.fix, inFile.subject) : [];
      return edited.length > 0 ? edited : remedyOf(finding, handedOver);
    }),
  );
  const all = [
    ...(await Promise.all(own.map((remedy) => namingOtherOverlays(remedy, document, services)))),
    ...(await Promise.all(byRules)).flat(),
    ...(isEditable ? findings.flatMap((finding) => silencer(finding, document)) : []),
  ];
  return [...new Map(all.map((remedy) => [remedy.title, remedy])).values()];
}

/** For a finding on a value that has changed since the release was last upgraded. */
function putBack(finding: PlacedFinding): Remedy[] {
  const { inValues: place, code } = finding;
  const { pointer = [], former } = place?.value ?? {};
  const edit = place && former !== undefined && code !== 'unchecked' ? valueEdit(place, former) : undefined;
  return edit ? [{ title: `Put ${valueName(pointer)} back to ${valueLabel(former, 40)}`, finding, edit }] : [];
}

/** An edit of the object, made in the one file that sets those fields. */
function fileEdit(rendered: RenderedObject, edits: readonly ObjectEdit[]): FileEdit | undefined {
  if (!edits.every((edit) => rendered.allows?.(edit) ?? true)) return undefined;
  if (rendered.isTemplated) return templatedEdit(rendered, edits);
  const places = edits.map((edit) => ({ edit, ...rendered.locate('set' in edit ? edit.set : edit.remove) }));
  const [first] = places;
  if (!first?.manifest) return undefined;
  const { file, text, manifest } = first;
  const local = places.flatMap(({ edit, pointer, manifest: own }): ObjectEdit[] => {
    if (!pointer || own !== manifest) return [];
    if ('remove' in edit) return [{ remove: pointer }];
    // Where a list is merged from several files, a place in one of them does not decide the order.
    const sizeIn = (object: Json, item: Pointer): number => listAt(object, ...item.slice(0, -1)).length;
    if (edit.isInsertion && sizeIn(manifest.object, pointer) !== sizeIn(rendered.object, edit.set)) return [];
    return [{ ...edit, set: pointer }];
  });
  // Dropping a patch's line would only bring back the base's value.
  const uncoversBase = file !== rendered.file && edits.some((edit) => 'remove' in edit);
  if (local.length < edits.length || uncoversBase) return undefined;
  const changes = textEdits({ text, manifests: [manifest], unreadable: [] }, manifest, local);
  return changes && { file, text, changes };
}

/** A fix for one overlay that edits a shared base changes the others too, and must say so. */
async function namingOtherOverlays(
  remedy: Remedy,
  { overlay }: DocumentResult,
  { workspace }: Services,
): Promise<Remedy> {
  const file = overlay && remedy.edit?.file;
  const role = file ? await workspace.layoutAround(path.dirname(file), new Inputs()).roleOf(file) : undefined;
  const others = role?.kind === 'kustomize' ? role.overlays.filter((folder) => folder !== overlay?.chosen) : [];
  const names = others.map((folder) => workspace.nameOf(folder));
  return others.length > 0 ? { ...remedy, title: `${remedy.title} (this also changes ${listOf(names, 3)})` } : remedy;
}

async function ignoreRuleFixes(finding: PlacedFinding, document: DocumentResult) {
  const { result } = finding;
  if (result?.state !== 'predicted' || !result.plan.ignoring) return [];
  const { ruleFixes } = await import('../../core/tools/argocd/fixes');
  const destination = clusterOf(document)?.info.destination ?? {};
  return ruleFixes(finding, {
    manifest: result.manifest,
    shape: result.shape,
    ignoring: result.plan.ignoring,
    destination,
  });
}

function picksFor(finding: PlacedFinding, { name, loaded, link, overlay, release }: DocumentResult): Remedy[] {
  const plan = planOf(finding.result);
  if (finding.code === 'applier-ambiguous' && plan && loaded) {
    const file = pathRuling(loaded, name);
    const whole = file === name ? 'file' : overlay ? 'overlay' : 'chart';
    return [{ applier: plan.applier, fieldManager: plan.manager }, ...plan.alternatives].map((choice) => {
      const manager = choice.fieldManager ? ` as ${choice.fieldManager}` : '';
      return { title: `Check this ${whole} for ${choice.applier}${manager}`, finding, pick: { ...choice, file } };
    });
  }
  if (finding.code !== 'unchecked') return [];
  if (link?.offer) return [{ title: `Connect to ${link.offer.context}`, finding, pick: link.offer }];
  if (release && !release.chosen)
    return release.all.map((each) => ({
      title: `Check as the release ${releaseTitle(each)}`,
      finding,
      pick: { release: each },
    }));
  if (!overlay || overlay.chosen) return [];
  return overlay.all.map((folder) => ({
    title: `Check with the overlay ${overlay.names[folder] ?? folder}`,
    finding,
    pick: { overlay: folder },
  }));
}

function silencer(finding: PlacedFinding, { obstacle }: DocumentResult): Remedy[] {
  const { code, file, text, anchor, result } = finding;
  const isAboutConnection = code === 'unchecked' && (result ? failureOf(result) : obstacle);
  const change = isAboutConnection || anchor.end === 0 ? undefined : silenceEdit(text, anchor, code);
  if (!change) return [];
  return [{ title: `Silence ${code} here with a comment`, finding, edit: { file, text, changes: [change] } }];
}
