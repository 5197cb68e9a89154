import path from 'node:path';
import type { Code } from '../core/findings/registry';
import type { Span } from '../core/manifest/manifest';
import type { ProjectFile } from '../core/settings-schema';
import { foldersAbove, isFile, readText, type Unsaved } from './files';

export const projectFileName = '.kube-ownership.yaml';

/** What the file says of one manifest, once its rules are laid over each other. */
export interface ProjectSettings extends Omit<ProjectFile, 'rules'> {
  /** `values` are absolute paths. */
  helm?: { release?: string; values: string[] };
  disable: Code[];
}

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
  settingsFor(file: string): ProjectSettings;
}

/** The nearest `.kube-ownership.yaml` above a file, or in or above a folder. */
export async function loadProject(file: string, unsaved?: Unsaved): Promise<Project | undefined> {
  for (const folder of foldersAbove(path.resolve(file, projectFileName))) {
    const candidate = path.join(folder, projectFileName);
    if (!(await isFile(candidate, unsaved))) continue;
    const { readProject } = await import('./project-file');
    return readProject({ file: candidate, text: await readText(candidate, unsaved) });
  }
  return undefined;
}
