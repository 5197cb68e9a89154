import path from 'node:path';
import { asFailure, Failure } from '../core/failure';
import { groupBy } from '../core/maps';
import type { Inputs } from '../core/revisions';
import { type Problem, wholeOf } from '../core/sets/rendered';
import { filesOf } from '../workspace/apply-set';
import { isAtOrBelow } from '../workspace/disk';
import { isKustomizationName, kustomizationNames } from '../workspace/kustomize/kustomization';
import type { FolderContents } from '../workspace/layout';
import { type Claims, claimsOn, declarationKey, foreignMessage, oneForEach } from './declared';
import { releaseCandidates } from './helm/candidates';
import { type ChartTarget, usesWithin, valuesUsesOf } from './helm/files';
import { overlayScope, plainScopes, type Scope, textScope, unusedComponent } from './scope';
import type { Services } from './services';

export const standardInput = '<stdin>';

/** A scope, and what decides whether it is checked. */
export interface Candidate extends Scope {
  /** The paths that have led to it. */
  targets: readonly string[];
  /** `found` is an overlay that counts if it is deployed; `base` is one that others build on. */
  ground: 'wanted' | 'found' | 'base';
  /** Why it has nothing to render. */
  obstacle?: Problem;
}

export interface Found {
  candidates: Candidate[];
  /** The plain files, in the order in which they were named. */
  files: string[];
  /** The paths that could be read, made absolute. */
  targets: string[];
  /** Those that could not, or that are for another cluster. */
  problems: Problem[];
  notes: string[];
  /** The files that each declared set reads, by its `declarationKey`. */
  reaches: ReadonlyMap<string, readonly string[]>;
  /** The files that only declarations for other clusters read, each with a noun phrase for one of those. */
  foreign: ReadonlyMap<string, string>;
}

/** What one path holds. `focus` limits its overlays to what the path contributes to them. */
interface Contents extends Omit<FolderContents, 'charts'> {
  uses: Omit<ChartTarget, 'target'>[];
  target: string;
  isFolder: boolean;
  focus: readonly string[];
}

/** The sets that use some files and folders. The path `-` stands for standard input. */
export async function setsOf(paths: readonly string[], services: Services, inputs: Inputs): Promise<Found> {
  const [root = ''] = services.workspace.roots(inputs);
  const all: Contents[] = [];
  const declared: Candidate[] = [];
  const notes: string[] = [];
  const problems: Problem[] = [];
  const allClaims: Claims[] = [];
  for (const given of new Set(paths.filter((each) => each !== '-'))) {
    const target = path.resolve(root, given);
    const contents = await contentsOf(given, target, services, inputs).catch(asFailure);
    if (contents instanceof Failure) {
      problems.push({ ...wholeOf(target), message: contents.message });
      continue;
    }
    const ruled = [...contents.files, ...contents.overlays];
    const claims = await claimsOn({ path: target, isFolder: contents.isFolder, ruled }, services, inputs);
    allClaims.push(claims);
    if (claims.unread) {
      const message = `The cluster's ${claims.unread}s could not be read. So this is checked as it stands, and no prune is predicted.`;
      problems.push({ ...wholeOf(target), message });
    }
    const rest = unclaimed(contents, claims);
    const foreign = [...new Set([...claims.foreign].flatMap(([file, why]) => (isAtOrBelow(file, target) ? why : [])))];
    const isBare = claims.scopes.length + rest.files.length + rest.overlays.length + rest.uses.length === 0;
    if (isBare && foreign[0]) problems.push({ ...wholeOf(target), message: foreignMessage(foreign[0]) });
    else {
      all.push(rest);
      declared.push(...claims.scopes.map((scope): Candidate => ({ ...scope, ground: 'wanted', targets: [target] })));
      const more = foreign.length > 1 ? `, and to ${foreign.length - 1} more like it` : '';
      if (foreign[0]) notes.push(`Not checked: what belongs to ${foreign[0]}${more}.`);
    }
  }

  const wanted = (scope: Scope, leadsTo: (contents: Contents) => boolean): Candidate => ({
    ...scope,
    ground: 'wanted',
    targets: all.filter(leadsTo).map(({ target }) => target),
  });
  const releases = await releaseCandidates(
    all.flatMap(({ target, uses }) => uses.map((use) => ({ ...use, target }))),
    services,
    inputs,
  );
  const components = [...new Set(all.flatMap((each) => each.unusedComponents))].map((file) => ({
    ...wanted({ set: { path: file, steps: [] }, ruledBy: file }, (each) => each.unusedComponents.includes(file)),
    obstacle: { ...wholeOf(file), message: unusedComponent },
  }));
  const piped = paths.includes('-') ? [wanted(textScope(standardInput, path.join(root, '-'), true), () => false)] : [];
  const plain = await plainCandidates(all, services, inputs);
  const targetsOf = groupBy(declared, declarationKey);
  const controlled = oneForEach(declared).map((each) => ({
    ...each,
    targets: (targetsOf.get(declarationKey(each)) ?? []).flatMap(({ targets }) => targets),
  }));
  const candidates = [...piped, ...plain, ...overlayCandidates(all), ...releases, ...components, ...controlled];
  return {
    candidates,
    files: all.flatMap(({ files }) => files),
    targets: [...new Set(all.map(({ target }) => target))],
    problems,
    notes,
    reaches: reachesOf(allClaims),
    foreign: new Map(allClaims.flatMap(({ foreign }) => [...foreign])),
  };
}

function reachesOf(claims: readonly Claims[]): Found['reaches'] {
  const byKey = groupBy(
    claims.flatMap(({ reaches }) => [...reaches]),
    ([scope]) => declarationKey(scope) ?? '',
  );
  return new Map([...byKey].map(([key, group]) => [key, group.flatMap(([, files]) => files)]));
}

/** What a controller renders is not also checked as it stands. */
function unclaimed(contents: Contents, { files, foreign }: Claims): Contents {
  if (files.size + foreign.size === 0) return contents;
  const isClaimed = (file: string): boolean => files.has(file) || foreign.has(file);
  const isFree = (...names: string[]): boolean => !isClaimed(contents.target) && !names.some(isClaimed);
  const isFreeFolder = (folder: string): boolean =>
    isFree(...kustomizationNames.map((name) => path.join(folder, name)));
  return {
    ...contents,
    files: contents.files.filter((file) => isFree(file)),
    overlays: contents.overlays.filter(isFreeFolder),
    bases: contents.bases.filter(isFreeFolder),
    uses: contents.uses.filter(({ chart, valuesFile }) => isFree(valuesFile ?? path.join(chart, 'Chart.yaml'))),
    unusedComponents: contents.unusedComponents.filter((file) => isFree(file)),
  };
}

async function plainCandidates(all: readonly Contents[], services: Services, inputs: Inputs): Promise<Candidate[]> {
  const finds = all.flatMap((contents) => contents.files.map((file) => ({ file, contents })));
  const byFile = groupBy(finds, ({ file }) => file);
  const named = new Set(all.flatMap(({ files, isFolder }) => (isFolder ? [] : files)));
  const isWhole = (file: string): boolean => byFile.get(file)?.some(({ contents }) => contents.isFolder) ?? false;
  const scopes = await plainScopes([...byFile.keys()], { named, isWhole }, services, inputs);
  return scopes.map((scope) => {
    const targets = filesOf(scope.set).flatMap(
      (file) => byFile.get(file)?.map(({ contents }) => contents.target) ?? [],
    );
    const isNamed = targets.some((target) => target === scope.set.path || named.has(target));
    return { ...scope, isNamed, ground: 'wanted', targets: [...new Set(targets)] };
  });
}

function overlayCandidates(all: readonly Contents[]): Candidate[] {
  const finds = all.flatMap((contents) => [
    ...contents.overlays.map((folder) => ({ folder, contents, isBase: false })),
    ...contents.bases.map((folder) => ({ folder, contents, isBase: true })),
  ]);
  return [...groupBy(finds, ({ folder }) => folder)].map(([folder, group]) => {
    const isAll = group.some(({ contents: { target } }) => isAtOrBelow(folder, target));
    const isNamed = group.some(({ contents }) => namesKustomization(contents, folder));
    const focus = isAll || isNamed ? undefined : group.flatMap(({ contents }) => contents.focus);
    const isBase = group.every((each) => each.isBase);
    const targets = group.map(({ contents }) => contents.target);
    return { ...overlayScope(folder, focus), isNamed, targets, ground: isBase ? 'base' : isNamed ? 'wanted' : 'found' };
  });
}

function namesKustomization({ target }: Contents, folder: string): boolean {
  return target === folder || (path.dirname(target) === folder && isKustomizationName(path.basename(target)));
}

async function contentsOf(given: string, target: string, services: Services, inputs: Inputs): Promise<Contents> {
  const { workspace } = services;
  if (given === '') throw new Failure('file', 'One of the paths is empty. See whether a variable is unset.');
  const reader = workspace.files.reader(inputs);
  const kind = await reader.kindOf(target);
  if (!kind) throw new Failure('file', `There is no file or folder at ${given}. Check the path.`);
  if (kind === 'folder') {
    const contents = await workspace.layoutAround(target, inputs).contentsOf(target);
    const focus = contents.overlays.length > 0 ? await reader.find(target, () => true) : [];
    return { ...contents, uses: await usesWithin(target, contents, services, inputs), target, isFolder: true, focus };
  }

  const layout = workspace.layoutAround(path.dirname(target), inputs);
  const role = await layout.roleOf(target);
  const none = {
    target,
    isFolder: false,
    focus: [target],
    files: [],
    overlays: [],
    bases: [],
    uses: [],
    unusedComponents: [],
  };
  const uses =
    role.kind === 'plain' || role.kind === 'helm-other' ? await valuesUsesOf(target, true, services, inputs) : [];
  if (uses.length > 0) return { ...none, uses };
  if (role.kind === 'plain') return { ...none, files: [target] };
  if (role.kind === 'kustomize') {
    const { overlays } = role;
    if (overlays.length === 0) return { ...none, unusedComponents: [target] };
    return { ...none, overlays, bases: await layout.basesOf(target, overlays) };
  }
  // A chart's crds/ and examples are no part of what it renders.
  const parsed = role.kind === 'helm-other' ? await workspace.manifests.in(target, inputs, true) : undefined;
  if (parsed instanceof Failure) throw parsed;
  return parsed?.rendered.objects.length ? { ...none, files: [target] } : { ...none, uses: [{ chart: role.chart }] };
}
