import path from 'node:path';
import { Failure } from '../core/failure';
import { groupBy } from '../core/maps';
import type { Inputs } from '../core/revisions';
import { type ApplySet, type HelmStep, isPlain, overlaySet, releaseSet } from '../workspace/apply-set';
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

/** A chart as the release that the rules name, unless `given` says otherwise. */
export async function chartScope(
  chart: string,
  { workspace, policy, connections }: Services,
  inputs: Inputs,
  given?: Omit<HelmStep, 'type' | 'chart'>,
): Promise<Scope> {
  const rules = await workspace.rulesFor(chart, inputs);
  const { release, values = [], shownIn } = { ...(given ?? rules.helm) } as Partial<HelmStep>;
  let namespace = given?.namespace ?? policy.applySettings(chart, rules).namespace;
  if (!namespace) {
    const { cluster } = await connections.linkFor(chart, rules, inputs);
    namespace = cluster instanceof Failure ? undefined : cluster.info.defaultNamespace;
  }
  return { set: releaseSet({ type: 'helm', chart, release, namespace, values, shownIn }), ruledBy: chart };
}

/** The path whose rules and picked applier hold for what a file declares. */
export function pathRuling({ set, ruledBy }: Scope, file: string): string {
  return isPlain(set) ? file : ruledBy;
}
