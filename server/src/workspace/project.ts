import path from 'node:path';
import { asFailure, Failure } from '../core/failure';
import type { Code } from '../core/findings/registry';
import type { Span } from '../core/manifest/manifest';
import { type Problem, wholeOf } from '../core/sets/rendered';
import type { ProjectFile, ReleaseSettings } from '../core/settings-schema';
import { foldersAbove } from './disk';
import type { FileReader } from './files';

export const projectFileName = '.kube-ownership.yaml';

/** What the file says of one manifest, once its rules are laid over each other. */
export interface Rules extends Omit<ProjectFile, 'rules' | 'helm'> {
  helm?: HelmRule[];
  disable: Code[];
  /** What is wrong with the project's file. A check under the wrong rules would mislead, so none is made. */
  mistakes?: Problem[];
}

/** `values` are absolute paths. */
export type HelmRule = ReleaseSettings & { values: string[] };

export const noRules: Rules = { disable: [] };

export interface ProjectProblem {
  message: string;
  span: Span;
  /** Starts at 1. */
  line: number;
}

export interface Project {
  file: string;
  text: string;
  /** Mistakes in the file. A setting with a mistake is left out. */
  problems: readonly ProjectProblem[];
  /** For a file, or for the folder of a kustomization or chart. */
  settingsFor(file: string): Rules;
}

/** The nearest `.kube-ownership.yaml` above a file, or in or above a folder. */
export async function findProjectFile(target: string, files: FileReader): Promise<string | undefined> {
  const candidates = foldersAbove(path.resolve(target, projectFileName)).map((folder) =>
    path.join(folder, projectFileName),
  );
  for (const candidate of candidates) if (await files.isFile(candidate)) return candidate;
  return undefined;
}

export async function loadProject(file: string, files: FileReader): Promise<Project | Failure> {
  const [{ readProject }, text] = await Promise.all([import('./project-file'), files.text(file).catch(asFailure)]);
  return text instanceof Failure ? text : readProject({ file, text });
}

export function rulesIn(project: Project | Failure, target: string): Rules {
  if (project instanceof Failure) return { ...noRules, mistakes: [{ ...wholeOf(target), message: project.message }] };
  const { file, text, problems } = project;
  if (problems.length === 0) return project.settingsFor(target);
  return { ...noRules, mistakes: problems.map(({ message, span }) => ({ message, file, text, anchor: span })) };
}
