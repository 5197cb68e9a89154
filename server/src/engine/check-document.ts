import { Failure } from '../core/failure';
import { lineIndex } from '../core/manifest/positions';
import type { Inputs } from '../core/revisions';
import { Declared } from '../core/sets/declared';
import type { Problem, RenderedObject } from '../core/sets/rendered';
import { helmStepOf } from '../workspace/apply-set';
import { projectFileName } from '../workspace/project';
import type { ConnectedCluster } from './connected-cluster';
import type { Link } from './connections';
import { type Document, topOf } from './documents';
import type { Eagerness } from './dry-runs';
import type { LoadedSet } from './load-set';
import { observeSet } from './observe-set';
import { Peers } from './peers';
import { placeIn, placeProblem } from './placement';
import { predictObjects, predictSet, uncheckedSet } from './predict-set';
import { type ObjectResult, type PlacedFinding, type Removal, type SetResult, uncheckedResult } from './results';
import type { Services } from './services';

/** One version of a document, checked. */
export interface DocumentResult extends Document {
  /** The objects that the document declares or changes. */
  objects: readonly ObjectResult[];
  /** The objects that have left its set. */
  removals: readonly Removal[];
  hasInventory?: boolean;
  findings: readonly PlacedFinding[];
  notes: readonly string[];
  /** The results of `others`. Their findings and notes are among the document's own. */
  otherResults: readonly LoadedResult[];
}

export interface LoadedResult extends SetResult {
  loaded: LoadedSet;
}

/** The same path as for a command line, for one set. */
export async function checkDocument(
  document: Document,
  eagerness: Eagerness,
  services: Services,
  inputs: Inputs,
): Promise<DocumentResult> {
  const { loaded, mistakes = [], isLive } = document;
  const nothing = {
    ...document,
    link: loaded?.link ?? document.link,
    objects: [],
    removals: [],
    findings: [],
    notes: [],
    otherResults: [],
  };
  if (!loaded) return { ...nothing, findings: mistakes.map(placeProblem) };
  if (isLive) return { ...nothing, objects: await observeLive(loaded, loaded.inFocus, services, inputs) };

  const check = async (set: LoadedSet): Promise<LoadedResult> => {
    const cluster = clusterOf(set);
    const declared = declaredAround(set, services, inputs);
    const observed = cluster && (await observeSet(set, cluster, declared, services, inputs));
    const result = await (observed
      ? predictSet(observed, { declared, peers: new Peers([observed]), eagerness, inputs }, services)
      : uncheckedSet(set, services, inputs));
    return { ...result, loaded: set };
  };
  const [own, ...otherResults] = await Promise.all([
    check({ ...loaded, problems: problemsSeenFrom(document, loaded) }),
    ...(document.others ?? []).map(check),
  ]);
  const { objects, removals, hasInventory } = own;
  const all = [own, ...otherResults];
  return {
    ...{ ...nothing, objects, removals, hasInventory, otherResults },
    notes: all.flatMap(({ notes }) => notes),
    findings: all.flatMap(({ findings }) => findings).map((each) => placeIn(document.name, each)),
  };
}

/** Only this object is predicted, so that a hover never waits for the rest of a large file. */
export async function checkObject(
  { loaded, isLive }: Document,
  rendered: RenderedObject,
  services: Services,
  inputs: Inputs,
): Promise<ObjectResult | undefined> {
  const cluster = loaded?.link?.cluster;
  if (!loaded || !cluster) return undefined;
  if (cluster instanceof Failure) return uncheckedResult({ rendered, manifest: rendered.object }, cluster);
  if (isLive) return (await observeLive(loaded, [rendered], services, inputs))[0];
  const declared = declaredAround(loaded, services, inputs);
  const observed = await observeSet({ ...loaded, inFocus: [rendered] }, cluster, declared, services, inputs);
  return (await predictObjects(observed, { declared, eagerness: 'recall', inputs }, services))[0];
}

export function clusterOf({ link }: { link?: Link }): ConnectedCluster | undefined {
  return link?.cluster instanceof Failure ? undefined : link?.cluster;
}

/** An editor names one file, but all of the workspace is the user's. */
export function declaredAround({ rendered }: LoadedSet, { workspace }: Services, inputs: Inputs): Declared {
  return new Declared(
    rendered.objects,
    async (search) => (await workspace.manifests.search(search, workspace.roots(inputs), inputs)).objects,
  );
}

async function observeLive(
  { link, settings }: LoadedSet,
  objects: readonly RenderedObject[],
  { refreshes }: Services,
  inputs: Inputs,
): Promise<ObjectResult[]> {
  inputs.add(refreshes.routine);
  const cluster = link?.cluster;
  if (!cluster) return [];
  if (cluster instanceof Failure)
    return objects.map((rendered) => uncheckedResult({ rendered, manifest: rendered.object }, cluster));
  const members = await cluster.members.of(objects, settings.namespace, new Declared([]), inputs);
  return Promise.all(members.map((member) => cluster.predictor.withoutApply(member, inputs)));
}

/** What goes wrong elsewhere, and leaves nothing to check, is said in the file that the user is looking at too. */
function problemsSeenFrom(document: Document, loaded: LoadedSet): readonly Problem[] {
  const { name, text } = document;
  const { hasMistakes, inFocus } = loaded;
  const anchor = topOf(document);
  const hasPlace = (problem: Problem): boolean => problem.anchor.end > 0;
  // What is about a whole release is about each of its files.
  const isOfRelease = (helmStepOf(loaded.set) ?? loaded.declaration) !== undefined && !hasMistakes;
  const problems = loaded.problems.map((each) =>
    isOfRelease && !hasPlace(each) ? { ...each, file: name, text, anchor } : each,
  );
  const [first] = problems;
  if (!first || inFocus.length > 0 || problems.some((each) => each.file === name && hasPlace(each))) return problems;
  const line = lineIndex(first.text).positionAt(first.anchor.start).line + 1;
  const message = hasMistakes
    ? `Not checked, because of a mistake in ${projectFileName}, line ${line}: ${first.message}`
    : first.message;
  return [{ message, file: name, text, anchor }, ...problems.filter(hasPlace)];
}
