import path from 'node:path';
import pLimit from 'p-limit';
import { asFailure, Failure } from '../core/failure';
import { whyNoManifests } from '../core/manifest/no-manifests';
import { readManifests } from '../core/manifest/read';
import { foldersAbove, readIfManifest, readText, statOf } from '../workspace/files';
import { projectFileName } from '../workspace/project';
import { FolderIndex, type FolderPlan } from '../workspace/roles';
import { releaseSource } from './release-source';
import {
  failedSource,
  type FileRules,
  kustomizeSource,
  plainSource,
  problem,
  rulesFor,
  type Source,
  type Unsaved,
} from './source';

export const standardInput = '<stdin>';

export const unusedComponent = 'No kustomization includes this Component, so there is nothing to render and check.';

const nothingFound = 'This holds or renders no Kubernetes object, so nothing was checked.';

const openFilesAtOnce = 32;
const rendersAtOnce = 4;
const editorFolders = ['.vscode', '.idea', '.zed', '.devcontainer'];

export interface GatherOptions {
  /** Where overlays that use a named file are looked for, and whose rules standard input follows. */
  root: string;
  unsaved: Unsaved;
  allowRemote: boolean;
  env: NodeJS.ProcessEnv;
  /** The text that the path `-` stands for. */
  input?: string;
  /** Set where the user has named the paths, so that one with nothing to check is a problem. */
  isNamed?: boolean;
  /** The namespace that a chart's release is in. */
  namespaceOf(chart: string, rules: FileRules): Promise<string | undefined>;
}

/** What some files and folders amount to. What cannot be read is a source with a problem, and stops nothing else. */
export async function gather(paths: readonly string[], options: GatherOptions): Promise<Source[]> {
  const { root, unsaved, env, input } = options;
  const index = new FolderIndex(root, unsaved);
  const plans = new Map<string, FolderPlan>();
  const missing: Source[] = [];
  for (const target of paths.filter((each) => each !== '-')) {
    const plan = await planPath(target, index, options).catch(asFailure);
    if (plan instanceof Failure) missing.push(failedSource([problem(plan.message, path.resolve(root, target))]));
    else plans.set(path.resolve(root, target), plan);
  }
  const all = (part: keyof FolderPlan): string[] => [...new Set([...plans.values()].flatMap((plan) => plan[part]))];

  const load = async (file: string, build: (rules: FileRules) => Promise<Source> | Source): Promise<Source> => {
    const rules = await rulesFor(file, unsaved);
    if ('mistakes' in rules) return failedSource(rules.mistakes);
    try {
      return await build(rules);
    } catch (error) {
      return failedSource([problem(asFailure(error).message, file)], rules);
    }
  };
  const [reading, rendering] = [pLimit(openFilesAtOnce), pLimit(rendersAtOnce)];
  const loadFile = (file: string): Promise<Source> => {
    const isNamed = options.isNamed === true && plans.has(file);
    const read = isNamed ? readText : readIfManifest;
    return load(file, async (rules) => fileSource(file, await read(file, unsaved), rules, isNamed));
  };
  const loadChart = (chart: string): Promise<Source> =>
    load(chart, async (rules) =>
      releaseSource(chart, { ...rules, namespace: await options.namespaceOf(chart, rules) }, env),
    );
  const loaded = await Promise.all([
    input === undefined ? [] : load(path.join(root, '-'), (rules) => inputSource(input, rules)),
    ...all('files').map((file) => reading(loadFile, file)),
    ...all('kustomizations').map((folder) =>
      rendering(load, folder, (rules) => kustomizeSource(folder, rules, options)),
    ),
    ...all('charts').map((chart) => rendering(loadChart, chart)),
    ...all('unusedComponents').map((file) =>
      load(file, (rules) => failedSource([problem(unusedComponent, file)], rules)),
    ),
  ]);
  const sources = [...missing, ...loaded.flat()];
  return [
    ...sources.filter((source) => !(holdsNothing(source) && isSettings(source.name ?? ''))),
    ...(options.isNamed ? emptyPaths(plans, sources) : []),
  ];
}

/** A file without manifests is passed over, and its text is let go, unless the user has named it. */
function fileSource(file: string, text: string, rules: FileRules, isNamed: boolean): Source {
  const source = plainSource(file, readManifests(text), rules);
  if (!holdsNothing(source)) return source;
  const refusal = isNamed ? whyNoManifests(text) : undefined;
  const problems = refusal ? [problem(refusal.message, file, text, refusal.span)] : [];
  return { ...failedSource(problems, rules), name: file };
}

/** The named paths that gave no object. Like kubectl, it lets a file of comments pass beside a path that gave one. */
function emptyPaths(plans: ReadonlyMap<string, FolderPlan>, sources: readonly Source[]): Source[] {
  const empty = new Set(sources.filter(holdsNothing).map(({ name }) => name));
  return [...plans].flatMap(([target, { files, kustomizations, charts, unusedComponents }]) => {
    const isEmpty = [...files, ...kustomizations, ...charts, ...unusedComponents].every((part) => empty.has(part));
    const isExcused = files.includes(target) && !sources.every(holdsNothing);
    return isEmpty && !isExcused ? [failedSource([problem(nothingFound, target)])] : [];
  });
}

/** Whether a source is a file without manifests. */
export function holdsNothing({ subjects, problems }: Source): boolean {
  return subjects.length + problems.length === 0;
}

async function planPath(given: string, index: FolderIndex, { root, unsaved }: GatherOptions): Promise<FolderPlan> {
  if (given === '') throw new Failure('file', 'One of the paths is empty. See whether a variable is unset.');
  const target = path.resolve(root, given);
  const found = await statOf(target);
  if (!found) throw new Failure('file', `There is no file or folder at ${given}. Check the path.`);
  const isInRoot = foldersAbove(target).includes(root);
  if (found.isDirectory()) return (isInRoot ? index : new FolderIndex(target, unsaved)).plan(target);
  const role = await (isInRoot ? index : new FolderIndex(path.dirname(target), unsaved)).roleOf(target);
  // A chart's crds/ and examples are no part of what it renders.
  const isPlain =
    role.kind === 'plain' ||
    (role.kind === 'helm-other' && readManifests(await readText(target, unsaved)).manifests.length > 0);
  return {
    files: isPlain ? [target] : [],
    kustomizations: role.kind === 'kustomize' ? role.overlays : [],
    charts: 'chart' in role && !isPlain ? [role.chart] : [],
    unusedComponents: role.kind === 'kustomize' && role.overlays.length === 0 ? [target] : [],
  };
}

/** A pipe is empty when the program before it has failed, which must not pass for a clean result. */
function inputSource(input: string, rules: FileRules): Source {
  const source = input.trim() === '' ? undefined : fileSource(standardInput, input, rules, true);
  if (source && !holdsNothing(source)) return source;
  const message = `Standard input ${source ? 'holds no object' : 'is empty'}. See whether the program that feeds it has failed.`;
  return failedSource([problem(message, standardInput)]);
}

/** Nobody takes these for manifests, so they are not worth counting. */
function isSettings(file: string): boolean {
  return path.basename(file) === projectFileName || editorFolders.includes(path.basename(path.dirname(file)));
}
