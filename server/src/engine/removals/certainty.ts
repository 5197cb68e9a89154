import path from 'node:path';
import { Failure } from '../../core/failure';
import { groupKindOf, idOf, type ObjectId } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { identityOf, setKey, setTitle } from '../../core/sets/identity';
import type { Inventory } from '../../core/sets/inventory';
import type { RenderedObject } from '../../core/sets/rendered';
import { listOf } from '../../core/text/phrases';
import { isPlain } from '../../workspace/apply-set';
import { isBelow } from '../../workspace/disk';
import type { FileReader } from '../../workspace/files';
import { repositoryOf } from '../../workspace/git';
import { isKustomizationName } from '../../workspace/kustomize/kustomization';
import { formerObjectsOf } from '../former-objects';
import type { Match } from '../match';
import type { ObservedSet } from '../observe-set';
import type { Peers } from '../peers';
import type { Services } from '../services';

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

/** The members of an inventory that have left the files, and a note on those of which that cannot be said. */
export async function departedFrom(
  question: Question,
  services: Services,
  inputs: Inputs,
): Promise<{ departed: Departed[]; note?: string }> {
  const { observed, inventory, peers } = question;
  const held = new Set(observed.members.map(({ identity }) => identity));
  // A folder is applied together with whatever else has its inventory. Overlays that share one are variants.
  const isPartner = ({ inventories }: ObservedSet): boolean =>
    isPlain(observed.set) && [...inventories.values()].some(({ id }) => setKey(id) === setKey(inventory.id));
  const missing = inventory.members.filter(
    (id) => !held.has(identityOf(id)) && !setsHolding(id, peers).some(isPartner),
  );
  if (missing.length === 0) return { departed: [] };

  const noteOn = (ids: readonly ObjectId[], reason: string): string => {
    const some = listOf(
      ids.map(({ kind, name }) => `${kind} ${name}`),
      3,
    );
    return `No prune is predicted for ${some}, which ${setTitle(inventory.id)} holds and these files lack: ${reason}.`;
  };
  const doubt = await doubtAboutFiles(observed, services.workspace.files.reader(inputs));
  if (doubt) return { departed: [], note: noteOn(missing, doubt) };

  const departed = await surelyDeparted(missing, question, services, inputs);
  const unsure = missing.filter((id) => !departed.some((each) => each.id === id));
  return { departed, note: unsure.length > 0 ? noteOn(unsure, 'other files may be applied with them') : undefined };
}

async function doubtAboutFiles(
  { set, rendered, members }: ObservedSet,
  files: FileReader,
): Promise<string | undefined> {
  const kustomizations = isPlain(set) && (await files.find(set.path, isKustomizationName, 0).catch(() => []));
  const areLeftOver = kustomizations && kustomizations.length > 0;
  if (set.isPartial || areLeftOver) return "they may be only some of the set's files";
  const isIncomplete = rendered.problems.length > 0 || members.some(({ home }) => home instanceof Failure);
  return isIncomplete ? 'not all of them could be read' : undefined;
}

/** Where a missing member is declared. */
interface Whereabouts extends Departed {
  filesNow: string[];
}

async function surelyDeparted(
  missing: readonly ObjectId[],
  question: Question,
  services: Services,
  inputs: Inputs,
): Promise<Departed[]> {
  const { set } = question.observed;
  const [before, now] = await Promise.all([
    formerObjectsOf(question.observed, services, inputs),
    declarationsNear(missing, set.path, services, inputs),
  ]);
  const filesOf = (id: ObjectId, objects: readonly RenderedObject[]): string[] =>
    objects.filter((each) => declares(each, id)).map(({ file }) => file);
  const all = missing.map((id) => ({ id, formerFile: filesOf(id, before)[0], filesNow: filesOf(id, now) }));
  return isPlain(set) ? departedFromFolder(all, question) : departedFromRender(all, question);
}

/** A render is all that is applied, and a file that it no longer lists can stay where it was. */
function departedFromRender(all: readonly Whereabouts[], { observed, inventory, match, peers }: Question): Departed[] {
  const { set, rendered } = observed;
  const folders = new Set([set.path, ...rendered.objects.map(({ file }) => path.dirname(file))]);
  const isSole = match.shares.size === 1 && (match.shares.get(inventory) ?? 0) >= leastShare;
  return all.flatMap(({ id, formerFile, filesNow }) => {
    if (formerFile) return { id, formerFile };
    const unlisted = filesNow.find((file) => folders.has(path.dirname(file)));
    const isHeld = setsHolding(id, peers).some((other) => unlisted === undefined || !isPlain(other.set));
    return !isHeld && (unlisted !== undefined || isSole) ? { id, formerFile: unlisted } : [];
  });
}

/** `kubectl apply -R`, or a second `-f`, takes in other folders. One that declares a member that was never here is such. */
function departedFromFolder(all: readonly Whereabouts[], { observed, inventory, match }: Question): Departed[] {
  const neverHere = all.filter(({ formerFile }) => !formerFile);
  const partners = new Set(neverHere.flatMap(({ filesNow }) => filesNow.map((file) => path.dirname(file))));
  const isApplied = (file: string): boolean => isBelow(file, observed.set.path) || partners.has(path.dirname(file));
  const gone = all.filter(({ filesNow }) => !filesNow.some(isApplied));
  const kept = inventory.members.length - gone.length;
  const isSole = match.shares.size === 1 && kept / inventory.members.length >= leastShare;
  return gone.filter(({ formerFile }) => formerFile !== undefined || isSole);
}

/** The objects in the repository that may be the missing ones. */
async function declarationsNear(
  missing: readonly ObjectId[],
  folder: string,
  { workspace }: Services,
  inputs: Inputs,
): Promise<RenderedObject[]> {
  const repository = await repositoryOf(folder, workspace.files.reader(inputs));
  const words = missing.map(({ kind, name }) => [kind, name]);
  const mayMatch = (text: string): boolean => words.some((both) => both.every((word) => text.includes(word)));
  const top = repository ?? workspace.rootOf(folder, inputs) ?? folder;
  return workspace.manifests.search({ name: JSON.stringify(words), mayMatch }, [top], inputs);
}

function setsHolding(id: ObjectId, peers: Peers): ObservedSet[] {
  return peers.membershipsOf(identityOf(id)).map(({ set }) => set);
}

function declares({ object }: RenderedObject, id: ObjectId): boolean {
  const { name, namespace = id.namespace } = idOf(object);
  return name === id.name && groupKindOf(object) === groupKindOf(id) && (!id.namespace || namespace === id.namespace);
}
