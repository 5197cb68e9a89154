import path from 'node:path';
import pLimit from 'p-limit';
import { asFailure, Failure } from '../core/failure';
import { readManifests } from '../core/manifest/read';
import { foldersAbove, readText, statOf } from '../workspace/files';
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
  /** The namespace that a chart's release is in. */
  namespaceOf(chart: string, rules: FileRules): Promise<string | undefined>;
}

/** What some files and folders amount to. What cannot be read is a source with a problem, and stops nothing else. */
export async function gather(paths: readonly string[], options: GatherOptions): Promise<Source[]> {
  const { root, unsaved, env, input } = options;
  const index = new FolderIndex(root, unsaved);
  const plans: FolderPlan[] = [];
  const missing: Source[] = [];
  for (const target of paths.filter((each) => each !== '-')) {
    const plan = await planPath(target, index, options).catch(asFailure);
    if (plan instanceof Failure) missing.push(failedSource([problem(plan.message, path.resolve(root, target))]));
    else plans.push(plan);
  }
  const all = (part: keyof FolderPlan): string[] => [...new Set(plans.flatMap((plan) => plan[part]))];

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
  const loadFile = async (file: string): Promise<Source[]> => {
    const source = await load(file, async (rules) =>
      plainSource(file, readManifests(await readText(file, unsaved)), rules),
    );
    return holdsNothing(source) && isSettings(file) ? [] : [source];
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
  return [...missing, ...loaded.flat()];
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
  if (input.trim() !== '') return plainSource(standardInput, readManifests(input), rules);
  const message = 'Standard input is empty. See whether the program that feeds it has failed.';
  return failedSource([problem(message, standardInput)]);
}

/** Nobody takes these for manifests, so they are not worth counting. */
function isSettings(file: string): boolean {
  return path.basename(file) === projectFileName || editorFolders.includes(path.basename(path.dirname(file)));
}
