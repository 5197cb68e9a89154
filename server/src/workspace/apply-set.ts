import path from 'node:path';
import type { SetId, ToolName } from '../core/tools/plan';
import type { FileReader } from './files';
import { isKustomizationName } from './kustomize/kustomization';

/** What one tool renders, applies and prunes together. It is plain data: equal sets have the same render. */
export interface ApplySet {
  /** Its folder, or the name of the pipe or document that it comes from. */
  path: string;
  /** Set where the files say which set it is. Otherwise the live objects' marks tell. */
  id?: SetId;
  /** Set where only one tool can apply it, although its name may be unknown. */
  tool?: ToolName;
  /** For the objects that name none, where the set decides that. */
  namespace?: string;
  steps: readonly RenderStep[];
  /** Set where only some of its folder's files are applied, so that nothing can be said to have left it. */
  isPartial?: boolean;
}

export type RenderStep = FilesStep | TextStep | KustomizeStep | HelmStep;

/** Manifests that are applied as they are. */
export interface FilesStep {
  type: 'files';
  files: readonly string[];
  /** Those that the user has named. What kubectl would refuse of them is a problem, even if it is no manifest. */
  named?: readonly string[];
}

/** A pipe, or a document that is no file. */
export interface TextStep {
  type: 'text';
  name: string;
  /** Set where it must hold an object: a pipe is empty when the program before it has failed. */
  isPipe?: boolean;
}

export interface KustomizeStep {
  type: 'kustomize';
  folder: string;
}

export interface HelmStep {
  type: 'helm';
  chart: string;
  release?: string;
  namespace?: string;
  /** Paths of values files, later ones overriding earlier ones. */
  values: readonly string[];
  /** Arguments of Helm's `--set`. */
  assignments?: readonly string[];
  /** The document that shows the output. Findings go there, in place of the templates. */
  shownIn?: string;
}

/** Tells sets apart, whichever of their files are looked at. */
export function keyOf(set: ApplySet): string {
  return JSON.stringify([set.path, set.id, set.steps.map(({ type }) => type)]);
}

export function isPlain({ steps }: ApplySet): boolean {
  return steps.length > 0 && steps.every(({ type }) => type === 'files');
}

/** The files that it applies as they are. */
export function filesOf({ steps }: ApplySet): string[] {
  return steps.flatMap((step) => (step.type === 'files' ? step.files : []));
}

/** Those of them that the user has named. */
export function namedFilesOf({ steps }: ApplySet): string[] {
  return steps.flatMap((step) => (step.type === 'files' ? (step.named ?? []) : []));
}

/** The folder of the kustomization that it is rendered from. */
export function overlayOf({ steps }: ApplySet): string | undefined {
  return steps.find((step) => step.type === 'kustomize')?.folder;
}

export function helmStepOf({ steps }: ApplySet): HelmStep | undefined {
  return steps.find((step) => step.type === 'helm');
}

/** The file that stands for the whole set. */
export async function declarationOf(set: ApplySet, files: FileReader): Promise<string> {
  const [step] = set.steps;
  if (step?.type === 'files') return step.files[0] ?? set.path;
  if (step?.type === 'helm') return path.join(step.chart, 'Chart.yaml');
  if (step?.type !== 'kustomize') return set.path;
  const [kustomization] = await files.filesIn(step.folder, isKustomizationName);
  return kustomization ?? set.path;
}

/** kubectl's arguments for the objects that a file declares. */
export function kubectlArguments(set: ApplySet, file: string): string[] | undefined {
  const overlay = overlayOf(set);
  if (overlay) return ['-k', overlay];
  return isPlain(set) ? ['-f', file] : undefined;
}

export function overlaySet(folder: string): ApplySet {
  return { path: folder, steps: [{ type: 'kustomize', folder }] };
}

export function releaseSet(step: HelmStep): ApplySet {
  const { chart, release, namespace } = step;
  const id = release ? ({ tool: 'helm', namespace, name: release } as const) : undefined;
  return { path: chart, id, tool: 'helm', namespace, steps: [step] };
}
