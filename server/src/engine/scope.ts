import path from 'node:path';
import { groupBy } from '../core/maps';
import type { ObjectId } from '../core/object';
import type { Inputs } from '../core/revisions';
import type { ValuesSource } from '../core/values/sources';
import { type ApplySet, isPlain, overlaySet } from '../workspace/apply-set';
import type { Services } from './services';

/** A set, and how much of it the user has asked about. */
export interface Scope {
  set: ApplySet;
  /** The path whose rules and picked applier hold. */
  ruledBy: string;
  /** Only the objects that these files declare or change. Without it, all. */
  focus?: readonly string[];
  /** Set where the user has named the set or a file of it, and not just a folder above. */
  isNamed?: boolean;
  /** Set where the set itself is ruled into a context. */
  context?: string;
  release?: ReleaseBasis;
  /** Set where a controller renders the set. */
  declaredBy?: DeclaredBy;
}

/** A Kustomization, HelmRelease or Application. */
export interface DeclaredBy {
  id: ObjectId;
  /** The set that renders it. Without one, the cluster's version counts. */
  parent?: Scope;
}

/** How the scope of a Helm release came about. */
export interface ReleaseBasis {
  namedBy: 'flag' | 'rule' | 'cluster';
  /** Set where the user has said which values are passed, so that Helm reuses none. */
  areValuesGiven: boolean;
  /** Otherwise, if the record can be read: the files behind the stored values. */
  sources?: readonly ValuesSource[];
  /** Set where an edit may or may not be for this release, as a clause. */
  doubt?: string;
  /** Set where Git lacks the past of a file that may have given stored values. */
  lacksHistory?: boolean;
  notes?: readonly string[];
}

export const unusedComponent = 'No kustomization includes this Component, so there is nothing to render and check.';

export function overlayScope(folder: string, focus?: readonly string[]): Scope {
  return { set: overlaySet(folder), ruledBy: folder, focus };
}

/** A pipe, or a document that is no file. Nothing says that it is all of a set. */
export function textScope(name: string, ruledBy: string, isPipe = false): Scope {
  return { set: { path: name, steps: [{ type: 'text', name, isPipe }], isPartial: true }, ruledBy };
}

/** A file that is checked without the rest of its folder. */
export function loneFileScope(file: string): Scope {
  return {
    set: { path: path.dirname(file), steps: [{ type: 'files', files: [file] }], isPartial: true },
    ruledBy: file,
  };
}

/** The files of a folder are one set, unless rules or picks say that they are applied in different ways. */
export async function plainScopes(
  files: readonly string[],
  { named = new Set(), isWhole }: { named?: ReadonlySet<string>; isWhole: (file: string) => boolean },
  { workspace, policy }: Services,
  inputs: Inputs,
): Promise<Scope[]> {
  policy.settings(inputs);
  const ways = await Promise.all(
    files.map(async (file) => {
      const rules = await workspace.rulesFor(file, inputs);
      return { file, way: JSON.stringify([path.dirname(file), rules.context, policy.applySettings(file, rules)]) };
    }),
  );
  return [...groupBy(ways, ({ way }) => way).values()].map((group) => {
    const [{ file: first }] = group;
    const together = group.map(({ file }) => file);
    const step = { type: 'files', files: together, named: together.filter((file) => named.has(file)) } as const;
    return { set: { path: path.dirname(first), steps: [step], isPartial: !together.every(isWhole) }, ruledBy: first };
  });
}

/** The path whose rules and picked applier hold for what a file declares. */
export function pathRuling({ set, ruledBy }: Scope, file: string): string {
  return isPlain(set) ? file : ruledBy;
}
