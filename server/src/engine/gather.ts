import { stat } from 'node:fs/promises';
import path from 'node:path';
import pLimit from 'p-limit';
import { asFailure, Failure } from '../core/failure';
import { readManifests } from '../core/manifest/read';
import { readText } from '../workspace/files';
import { FolderIndex, type FolderPlan, planFolder } from '../workspace/roles';
import {
  failedSource,
  type FileRules,
  kustomizeSource,
  plainSource,
  problem,
  renderRelease,
  rulesFor,
  type Source,
  type Unsaved,
} from './source';

const standardInput = '<stdin>';

export const unusedComponent = 'No kustomization includes this Component, so there is nothing to render and check.';

const openFilesAtOnce = 32;
const rendersAtOnce = 4;

export interface GatherOptions {
  /** Where overlays that use a named file are looked for, and whose rules standard input follows. */
  root: string;
  unsaved: Unsaved;
  allowRemote: boolean;
  env: NodeJS.ProcessEnv;
  /** The text that the path `-` stands for. */
  input?: string;
}

/** What some files and folders amount to. What cannot be read is a source with a problem, and stops nothing else. */
export async function gather(paths: readonly string[], options: GatherOptions): Promise<Source[]> {
  const { root, unsaved, env, input } = options;
  const [files, overlays, charts] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const sources: Source[] = [];
  const index = new FolderIndex(root, unsaved);

  for (const target of paths.filter((each) => each !== '-').map((each) => path.resolve(root, each))) {
    try {
      const plan = await planPath(target, index, options);
      for (const file of plan.files) files.add(file);
      for (const overlay of plan.kustomizations) overlays.add(overlay);
      for (const chart of plan.charts) charts.add(chart);
    } catch (error) {
      sources.push(failedSource([problem(asFailure(error).message, target)]));
    }
  }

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
  const loading = [
    ...(input === undefined
      ? []
      : [load(path.join(root, '-'), (rules) => plainSource(standardInput, readManifests(input), rules))]),
    ...[...files].map((file) =>
      reading(load, file, async (rules) => plainSource(file, readManifests(await readText(file, unsaved)), rules)),
    ),
    ...[...overlays].map((folder) => rendering(load, folder, (rules) => kustomizeSource(folder, rules, options))),
    ...[...charts].map((chart) => rendering(load, chart, (rules) => releaseSource(chart, rules, env))),
  ];
  return [...sources, ...(await Promise.all(loading))];
}

async function planPath(target: string, index: FolderIndex, { root, unsaved }: GatherOptions): Promise<FolderPlan> {
  const found = await stat(target).catch(() => undefined);
  if (!found) throw new Failure('file', 'There is no such file or folder.');
  if (found.isDirectory()) return planFolder(target, unsaved);
  const isInRoot = !path.relative(root, target).startsWith('..');
  const role = await (isInRoot ? index : new FolderIndex(path.dirname(target), unsaved)).roleOf(target);
  if (role.kind === 'kustomize' && role.overlays.length === 0) throw new Failure('render', unusedComponent);
  return {
    files: role.kind === 'plain' ? [target] : [],
    kustomizations: role.kind === 'kustomize' ? role.overlays : [],
    charts: 'chart' in role ? [role.chart] : [],
  };
}

/** A chart means nothing without its release's name and values, and guessing them would check the wrong objects. */
async function releaseSource(chart: string, rules: FileRules, env: NodeJS.ProcessEnv): Promise<Source> {
  if (!rules.helm?.release) {
    throw new Failure(
      'render',
      'This chart has no release to be checked against. Name one in .kube-ownership.yaml, or pipe `helm template` into `kube-ownership check -`.',
    );
  }
  const rendered = await renderRelease(chart, rules, env);
  const source = plainSource(chart, readManifests(rendered.text), rules);
  const inTemplate = <T extends { file: string; anchor: { start: number } }>(place: T): T => ({
    ...place,
    file: rendered.templateAt(place.anchor.start) ?? path.join(chart, 'Chart.yaml'),
  });
  return {
    ...source,
    isRendered: true,
    kubectlArguments: undefined,
    problems: source.problems.map(inTemplate),
    subjects: source.subjects.map((subject) => ({
      ...subject,
      locate: (pointer) => inTemplate(subject.locate(pointer)),
    })),
  };
}
