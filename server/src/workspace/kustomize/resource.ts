import type { KubeObject } from '../../core/object';
import type { Cursor } from '../cursor';
import type { Setter } from './setters';
import type { Identity, Marks } from './targets';

/** An object that a kustomization declares, and what is done to it on the way out. */
export interface Resource extends Identity {
  declaration: Cursor;
  /** What kustomize's origin annotation calls its file: see `Routes`. Undefined for a remote one. */
  route: string | undefined;
  /** The kustomizations that it passes through, and the files that configure those. */
  files: string[];
  steps: Step[];
  /** As they are after the steps so far. Undefined once a step has changed them in a way that is not retraced. */
  marks: Marks | undefined;
  /** The `$patch: delete` that takes it out. */
  deletedBy?: Cursor;
}

/** One thing that may be done to a resource. */
export interface Step {
  /** The files whose text it consists of. */
  files: readonly string[];
  effect: Effect;
  /** Whether it is done at all. Without this, it is done where it sets anything. */
  applies?(rendered: KubeObject): boolean;
  setters(rendered: KubeObject): Setter[];
}

/** Which fields a step can write or read. */
export type Effect =
  /** A declaration or a strategic patch. Without `isCertain`, it may be meant for other resources only. */
  | { type: 'document'; document: Cursor; isCertain: boolean }
  /** All that lies on or below some paths. A number, `-`, `*` and `key=value` each stand for any item of a list. */
  | { type: 'paths'; paths: readonly (readonly string[])[] }
  /** The fields with one of these keys, wherever they are. */
  | { type: 'keys'; keys: readonly string[] }
  | { type: 'image'; name: string };

export const anyField: Effect = { type: 'paths', paths: [[]] };

/** In the order in which kustomize applies them. With `file`, only those that can lie in it. */
export function settersOf({ steps }: Resource, rendered: KubeObject, file?: string): Setter[] {
  return steps
    .filter((step) => (file === undefined || step.files.includes(file)) && step.applies?.(rendered) !== false)
    .flatMap((step) => step.setters(rendered));
}

export function isShapedBy(file: string, { files, steps }: Resource, rendered: KubeObject): boolean {
  const isDone = (step: Step) => step.applies?.(rendered) ?? step.setters(rendered).length > 0;
  return files.includes(file) || steps.some((step) => step.files.includes(file) && isDone(step));
}
