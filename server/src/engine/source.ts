import path from 'node:path';
import { asFailure } from '../core/failure';
import { type Finding, finding } from '../core/findings/registry';
import type { Pointer } from '../core/json';
import type { ManifestFile, Span } from '../core/manifest/manifest';
import { lastAtOrBefore } from '../core/manifest/positions';
import type { SetId } from '../core/tools/plan';
import type { Unsaved } from '../workspace/files';
import { renderChart, type RenderedChart } from '../workspace/helm';
import { loadProject, type ProjectSettings } from '../workspace/project';
import { type Subject, subjectsOf } from '../workspace/subject';

export type { Subject, Unsaved };

/** A finding, with the text that it points into. */
export interface PlacedFinding extends Finding {
  file: string;
  text: string;
  anchor: Span;
  subject?: Subject;
}

/** What `.kube-ownership.yaml` says about a file. */
export type FileRules = ProjectSettings;

/** What gets applied together: a file, a rendered overlay, a rendered chart. */
export interface Source {
  /** Its file, or the folder of its overlay or chart. Absent where that could not be read. */
  name?: string;
  subjects: readonly Subject[];
  /** What could not be read or rendered. */
  problems: readonly PlacedFinding[];
  rules: FileRules;
  /** kubectl's arguments for it. */
  kubectlArguments?: readonly string[];
  /** The folder of the kustomization that it was rendered from. */
  overlay?: string;
  /** The release that it was rendered for. */
  release?: SetId;
  /** Set where the text shows live objects, which nobody is going to apply. */
  isLive?: boolean;
  /** The fields that a place in a file stands for. */
  at(file: string, offset: number): { subject: Subject; pointer: Pointer; span: Span }[];
}

export const noRules: FileRules = { disable: [] };

export function plainSource(file: string, parsed: ManifestFile, rules: FileRules): Source {
  const all = subjectsOf(file, parsed);
  return {
    name: file,
    subjects: all,
    problems: parsed.unreadable.map(({ message, span }) => problem(message, file, parsed.text, span)),
    rules,
    kubectlArguments: path.isAbsolute(file) ? ['-f', file] : undefined,
    at(_file, offset) {
      const index = lastAtOrBefore(parsed.manifests, offset, ({ span }) => span.start);
      const [subject, place] = [all[index], parsed.manifests[index]?.pointerAt(offset)];
      return subject && place ? [{ subject, ...place }] : [];
    },
  };
}

/** A source with nothing to check, and the reason why. */
export function failedSource(problems: readonly PlacedFinding[], rules: FileRules = noRules): Source {
  return { subjects: [], problems, rules, at: () => [] };
}

export function problem(message: string, file: string, text = '', anchor: Span = { start: 0, end: 0 }): PlacedFinding {
  return { ...finding('unchecked', { message, pointer: [] }), file, text, anchor };
}

/** A file's rules, or else the mistakes in the project's configuration: a check under the wrong rules would mislead. */
export async function rulesFor(file: string, unsaved: Unsaved): Promise<FileRules | { mistakes: PlacedFinding[] }> {
  try {
    const project = await loadProject(file, unsaved);
    if (!project) return noRules;
    if (project.problems.length === 0) return project.settingsFor(file);
    return {
      mistakes: project.problems.map(({ message, span }) => problem(message, project.file, project.text, span)),
    };
  } catch (error) {
    return { mistakes: [problem(asFailure(error).message, file)] };
  }
}

export async function kustomizeSource(
  folder: string,
  rules: FileRules,
  options: { unsaved: Unsaved; allowRemote: boolean; env: NodeJS.ProcessEnv },
): Promise<Source> {
  const { renderKustomization } = await import('../workspace/kustomize');
  const rendering = await renderKustomization(folder, options);
  return {
    name: folder,
    subjects: rendering.subjects,
    problems: rendering.unreadable.map(({ message, file, text, span }) => problem(message, file, text, span)),
    rules,
    overlay: folder,
    kubectlArguments: ['-k', folder],
    at: (file, offset) => rendering.at(file, offset),
  };
}

export function releaseIn({ helm, namespace }: FileRules): SetId | undefined {
  return helm?.release ? { tool: 'helm', name: helm.release, namespace } : undefined;
}

export function renderRelease(
  chart: string,
  { helm, namespace }: FileRules,
  env: NodeJS.ProcessEnv,
): Promise<RenderedChart> {
  return renderChart(chart, { release: helm?.release, namespace, values: helm?.values, env });
}
