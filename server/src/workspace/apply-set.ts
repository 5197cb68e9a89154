import type { SetId } from '../core/tools/plan';

/** What one tool renders, applies and prunes together. It is plain data: equal sets have the same render. */
export interface ApplySet {
  /** Its folder, or the name of the pipe or document that it comes from. */
  path: string;
  /** Set where the files say which set it is. Otherwise the live objects' marks tell. */
  id?: SetId;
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
  /** The document that shows the output. Findings go there, in place of the templates. */
  shownIn?: string;
}

/** Tells sets apart, whichever of their files are looked at. */
export function keyOf({ path, id, steps }: ApplySet): string {
  return JSON.stringify([path, id, steps.map(({ type }) => type)]);
}

export function isPlain({ steps }: ApplySet): boolean {
  return steps.every(({ type }) => type === 'files');
}

/** The folder of the kustomization that it is rendered from. */
export function overlayOf({ steps }: ApplySet): string | undefined {
  return steps.find((step) => step.type === 'kustomize')?.folder;
}

/** The path whose rules and picked applier hold for the objects that a file declares. */
export function pathRuling(set: ApplySet, file: string): string {
  return isPlain(set) ? file : set.path;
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
  return { path: chart, id: release ? { tool: 'helm', namespace, name: release } : undefined, steps: [step] };
}
