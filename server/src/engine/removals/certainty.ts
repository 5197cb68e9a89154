import path from 'node:path';
import { Failure } from '../../core/failure';
import { withHighest } from '../../core/maps';
import { idOf, type ObjectId } from '../../core/object';
import { isClaim } from '../../core/owners/fallout';
import type { Inputs } from '../../core/revisions';
import { declares, identityOf, setKey, setTitle } from '../../core/sets/identity';
import type { Inventory } from '../../core/sets/inventory';
import type { RenderedObject } from '../../core/sets/rendered';
import { listOf } from '../../core/text/phrases';
import { isPlain } from '../../workspace/apply-set';
import { isBelow } from '../../workspace/disk';
import type { FileReader } from '../../workspace/files';
import { isKustomizationName } from '../../workspace/kustomize/kustomization';
import { formerObjectsOf } from '../former-objects';
import type { Match } from '../match';
import type { ObservedSet } from '../observe-set';
import type { Peers } from '../peers';
import type { Services } from '../services';
import { declarationsNear } from './declarations';

// A guess never announces a deletion. This file decides which of the members that the files lack have surely left.

export interface Departed {
  id: ObjectId;
  /** The file that used to declare it. */
  formerFile?: string;
}

interface Question {
  observed: ObservedSet;
  inventory: Inventory;
  match: Match;
  peers: Peers;
}

/** Files that account for less of an inventory are more likely a part of the set than all that is left of it. */
const leastShare = 1 / 3;

/** Where a member that the files lack is declared. */
interface Missing extends Departed {
  filesNow: string[];
}

/** The members of an inventory that have left the files, and a note on those of which that cannot be said. */
export async function departedFrom(
  question: Question,
  services: Services,
  inputs: Inputs,
): Promise<{ departed: Departed[]; note?: string }> {
  const { observed, inventory } = question;
  const { set, members } = observed;
  const applied =
    isPlain(set) && !set.isPartial ? members.filter(({ rendered }) => isReadFromFolder(rendered.file)) : members;
  const held = new Set(
    applied.filter(({ manifest }) => inventory.admits?.(manifest) ?? true).map(({ identity }) => identity),
  );
  const lacking = inventory.members.filter((id) => !held.has(identityOf(id)));
  if (lacking.length === 0) return { departed: [] };

  if (inventory.doubtAbout) {
    const { departed, note } = departedFromWhole(lacking, inventory.doubtAbout, question);
    const former = departed.length > 0 ? await formerObjectsOf(observed, services, inputs) : [];
    return { departed: departed.map(({ id }) => ({ id, formerFile: likeliestOf(former, id)?.file })), note };
  }

  const doubt = await doubtAboutFiles(question, services.workspace.files.reader(inputs));
  const before = doubt ? [] : await formerObjectsOf(observed, services, inputs);
  const formerFileOf = (id: ObjectId): string | undefined =>
    before.find(({ object }) => declares(idOf(object), id))?.file;
  // What a partner holds needs no word, unless it has only just moved there.
  const unexplained = lacking.filter((id) => formerFileOf(id) !== undefined || !isHeldByPartner(id, question));
  if (unexplained.length === 0) return { departed: [] };
  if (doubt) return { departed: [], note: noteOn(unexplained, doubt, question) };

  const now = await declarationsNear(lacking, set.path, services, inputs);
  const missing = lacking.map((id): Missing => {
    const filesNow = now.objects.filter(({ object }) => declares(idOf(object), id)).map(({ file }) => file);
    return { id, formerFile: formerFileOf(id), filesNow };
  });
  const departed = isPlain(set)
    ? await departedFromFolder(missing, now.unread, question, services, inputs)
    : departedFromRender(missing, question);
  const partners = partnerFolders(missing);
  const isSettled = ({ id, filesNow }: Missing): boolean =>
    departed.some((each) => each.id === id) ||
    (isHeldByPartner(id, question) && filesNow.some((file) => partners.has(path.dirname(file))));
  const unsure = missing.filter((each) => unexplained.includes(each.id) && !isSettled(each)).map(({ id }) => id);
  return {
    departed,
    note: unsure.length > 0 ? noteOn(unsure, 'other files may be applied with these', question) : undefined,
  };
}

/** Where the tool's own record says which set this is, nothing has to be inferred from other files. */
function departedFromWhole(
  lacking: readonly ObjectId[],
  doubtAbout: (id: ObjectId) => string | undefined,
  question: Question,
): { departed: Departed[]; note?: string } {
  const isRead = question.observed.rendered.problems.length === 0;
  const verdicts = lacking.map((id) => ({ id, doubt: isRead ? doubtAbout(id) : 'not all of them could be read' }));
  const unsure = verdicts.filter(({ doubt }) => doubt !== undefined);
  const reason = unsure[0]?.doubt;
  return {
    departed: verdicts.filter(({ doubt }) => doubt === undefined).map(({ id }) => ({ id })),
    note:
      reason &&
      noteOn(
        unsure.map(({ id }) => id),
        reason,
        question,
      ),
  };
}

/** A controller can give a name a prefix and a suffix. This only decides where a finding goes. */
function likeliestOf(former: readonly RenderedObject[], { kind, name }: ObjectId): RenderedObject | undefined {
  const lengthOf = ({ object }: RenderedObject): number =>
    object.kind === kind && name.includes(idOf(object).name) ? idOf(object).name.length : 0;
  return withHighest(former.filter(lengthOf), lengthOf)[0];
}

/** In a folder, kubectl passes over `.YAML`. */
function isReadFromFolder(file: string): boolean {
  return /\.(ya?ml|json)$/.test(file);
}

/** A folder is applied together with whatever else is the same live set. Overlays that are the same one are variants. */
function isHeldByPartner(id: ObjectId, { observed, inventory, peers }: Question): boolean {
  const isPartner = (other: ObservedSet): boolean =>
    other !== observed && peers.mainSetOf(other) === setKey(inventory.id);
  return isPlain(observed.set) && setsHolding(id, peers).some(isPartner);
}

function noteOn(ids: readonly ObjectId[], reason: string, { observed, inventory }: Question): string {
  const names = [...ids.filter(isClaim), ...ids.filter((id) => !isClaim(id))].map(
    ({ kind, name }) => `${kind} ${name}`,
  );
  const lack = `which ${setTitle(inventory.id)} holds and the files checked in ${observed.label.name} lack`;
  return `No prune is predicted for ${listOf(names, 3)}, ${lack}: ${reason}.`;
}

async function doubtAboutFiles({ observed, inventory }: Question, files: FileReader): Promise<string | undefined> {
  const { set, rendered, members } = observed;
  const kustomizations = isPlain(set) ? await files.filesIn(set.path, isKustomizationName) : [];
  if (set.isPartial || kustomizations.length > 0) return "they may be only some of the set's files";
  if (rendered.problems.length > 0 || members.some(({ home }) => home instanceof Failure))
    return 'not all of them could be read';
  const namespaces = new Set(members.flatMap(({ manifest }) => manifest.metadata.namespace ?? []));
  const hasMoved =
    namespaces.size > 0 && !inventory.members.some(({ namespace }) => namespace && namespaces.has(namespace));
  const isNamespaced = inventory.members.some(({ namespace }) => namespace);
  return hasMoved && isNamespaced ? 'they now go to another namespace, where they are another set' : undefined;
}

/** A render is all that is applied, and a file that it no longer lists can stay where it was. */
function departedFromRender(missing: readonly Missing[], { observed, inventory, match, peers }: Question): Departed[] {
  const { set, rendered } = observed;
  const folders = new Set([set.path, ...rendered.objects.map(({ file }) => path.dirname(file))]);
  const isSole = match.shares.size === 1 && (match.shares.get(inventory) ?? 0) >= leastShare;
  return missing.flatMap(({ id, formerFile, filesNow }) => {
    if (formerFile) return { id, formerFile };
    const unlisted = filesNow.find((file) => folders.has(path.dirname(file)));
    const isHeld = setsHolding(id, peers).some((other) => unlisted === undefined || !isPlain(other.set));
    return !isHeld && (unlisted !== undefined || isSole) ? { id, formerFile: unlisted } : [];
  });
}

/** `kubectl apply -R`, or a second `-f`, takes in other folders. One that declares a member that was never here is such. */
function partnerFolders(missing: readonly Missing[]): Set<string> {
  const neverHere = missing.filter(({ formerFile }) => !formerFile);
  return new Set(neverHere.flatMap(({ filesNow }) => filesNow.map((file) => path.dirname(file))));
}

async function departedFromFolder(
  missing: readonly Missing[],
  unread: readonly string[],
  { observed: { set }, inventory, match }: Question,
  { workspace, policy }: Services,
  inputs: Inputs,
): Promise<Departed[]> {
  const partners = partnerFolders(missing);
  const isApplied = (file: string): boolean => isBelow(file, set.path) || partners.has(path.dirname(file));
  // A file that mentions a missing member, and cannot be read, may well declare it.
  if (unread.some(isApplied)) return [];
  const gone = missing.filter(({ filesNow }) => !filesNow.some(isApplied));
  const kept = inventory.members.length - gone.length;
  if (match.shares.size === 1 && kept / inventory.members.length >= leastShare) return gone;

  const isTraced = gone.every(({ formerFile }) => formerFile);
  const history = isTraced || !policy.isTrusted ? [] : await workspace.formerObjects.inHistory(set.path, inputs);
  return gone.flatMap(({ id, formerFile = history.find(({ object }) => declares(idOf(object), id))?.file }) =>
    formerFile ? { id, formerFile } : [],
  );
}

function setsHolding(id: ObjectId, peers: Peers): ObservedSet[] {
  return peers.membershipsOf(identityOf(id)).map(({ set }) => set);
}
