import { createHash } from 'node:crypto';
import { dig, type Pointer } from '../../core/json';
import type { KubeObject, ObjectId } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { type Location, type Rendered, type RenderedObject, wholeOf } from '../../core/sets/rendered';
import { declarationTitle } from '../../core/tools/declarations';
import { cursorOf, valueAtPlace } from '../../workspace/composed-cursor';
import type { Cursor } from '../../workspace/cursor';
import type { Loading } from '../load-set';
import type { Site } from './site';

/** A Kustomization, HelmRelease or Application. */
export interface Declaration {
  id: ObjectId;
  /** The version that counts: the one that the files render, or else the cluster's. */
  object: KubeObject;
  written?: RenderedObject;
  live?: KubeObject;
  /** Why the cluster's version is unknown, as a sentence. */
  unread?: string;
  /** The render that it is a part of. */
  around?: Rendered;
  /** The texts that have reached it from a Secret. */
  secrets: readonly string[];
  /** Tells it from the same declaration as another parent renders it. */
  lineage: string;
  site: Site;
}

/** The part of a checkout that a declaration reads. */
export interface Reach {
  /** Its sources, whether or not they exist. */
  folders: readonly string[];
  files: readonly string[];
  /** Set where any of the files can bear on any object. */
  hasChart?: boolean;
}

/** How one kind of declaration is turned into a set. */
export interface Controller {
  /** Empty where it reads nothing of this checkout. It runs no program. */
  reachOf(object: KubeObject, site: Site, inputs: Inputs): Promise<Reach>;
  deploysHere(object: KubeObject, site: Site): boolean;
  /** None where its source is another repository. `isNamed` is set where the user is looking at its lines. */
  load(declaration: Declaration, isNamed: boolean, inputs: Inputs): Promise<Loading | undefined>;
}

export const noReach: Reach = { folders: [], files: [] };

/** A part of its spec. One that only the cluster has lies in no file. */
export function specPart({ object, written }: Declaration, ...pointer: Pointer): Cursor | undefined {
  const value = dig(object, 'spec', ...pointer);
  if (value === undefined || value === null || value === '') return undefined;
  return written ? cursorOf(written, ['spec', ...pointer], value) : valueAtPlace(value, wholeOf(''));
}

/** The line of a part of it. Without a file, `fallback` stands for it. */
export function placeIn({ written }: Declaration, pointer: Pointer, fallback: string): Location {
  if (!written) return wholeOf(fallback);
  const { file, text, anchor } = written.locate(pointer);
  return { file, text, anchor };
}

/** Differs where some values do, or the text that their places point into. */
export function stampOf(values: unknown, places: readonly Pick<Location, 'file' | 'text'>[]): string {
  const hash = createHash('sha256').update(JSON.stringify(values));
  for (const [file, text] of new Map(places.map((each) => [each.file, each.text]))) hash.update(file).update(text);
  return hash.digest('base64');
}

/** To open a sentence. */
export function subjectOf({ id }: Pick<Declaration, 'id'>): string {
  return declarationTitle(id).replace(/^t/, 'T');
}

export function revisionNotes(declaration: Declaration, revision: string | undefined): string[] {
  const other = otherRevision(declaration, revision);
  return other
    ? [`${subjectOf(declaration)} tracks ${other}, so these files take effect only once they are there.`]
    : [];
}

/** None where it is a branch that the user's changes are likely to end up on. */
export function otherRevision({ site }: Declaration, revision: string | undefined): string | undefined {
  const branch = revision?.replace(/^refs\/heads\//, '');
  return !branch || branch === 'HEAD' || site.branches.includes(branch) ? undefined : branch;
}
