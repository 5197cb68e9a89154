import type { Inputs } from '../../core/revisions';
import { toolOf } from '../../core/tools/registry';
import { isAtOrBelow } from '../../workspace/disk';
import type { Scope } from '../scope';
import type { Services } from '../services';
import { directoryOf, type Entry } from './directory';
import { Finder } from './finder';
import { type Site, siteAt } from './site';

/** What Flux and Argo CD make of a file or folder. */
export interface Claims {
  scopes: Scope[];
  /** All that those sets read, inside the path or not. */
  files: ReadonlySet<string>;
  /** The same for each of the scopes. */
  reaches: ReadonlyMap<Scope, readonly string[]>;
  /** The files that only declarations for other clusters read, each with a noun phrase for one of those. */
  foreign: ReadonlyMap<string, string>;
  /** Set where a declaration that could not be read may have a claim: its kind. */
  unread?: string;
}

export interface Target {
  path: string;
  isFolder: boolean;
  /** Further paths in it, whose rules may send them to other contexts. */
  ruled?: readonly string[];
}

export async function claimsWithin(top: string, target: Target, services: Services, inputs: Inputs): Promise<Claims> {
  const { workspace } = services;
  const claims = {
    scopes: [] as Scope[],
    files: new Set<string>(),
    reaches: new Map<Scope, readonly string[]>(),
    foreign: new Map<string, string>(),
  };
  let unread: string | undefined;
  const rules = await Promise.all(
    [target.path, ...(target.ruled ?? [])].map((each) => workspace.rulesFor(each, inputs)),
  );
  for (const context of new Set(rules.map((each) => each.context))) {
    const site = await siteAt({ top, context }, services, inputs);
    const directory = site && (await directoryOf(site, inputs));
    if (!directory) continue;
    unread ??= directory.unread[0];
    const isInTarget = (each: string): boolean => isAtOrBelow(each, target.path);
    const entries = target.isFolder
      ? [...directory.live, ...directory.written].filter(({ reach }) =>
          [...reach.folders, ...reach.files].some(isInTarget),
        )
      : (directory.byFile.get(target.path) ?? []);
    const finder = new Finder(directory, site, inputs);
    const standings = entries.map(async (entry) => {
      const ruledBy = target.isFolder ? (entry.reach.folders[0] ?? top) : target.path;
      return (await isLeftToController(ruledBy, site, inputs)) ? [{ entry, ...(await finder.find(entry)) }] : [];
    });
    for (const { entry, scopes, foreign } of (await Promise.all(standings)).flat()) {
      const focus = focusOn(entry, isInTarget);
      for (const scope of scopes.map((each) => ({ ...each, focus, isNamed: !target.isFolder }))) {
        claims.scopes.push(scope);
        claims.reaches.set(scope, entry.reach.files);
      }
      for (const file of entry.reach.files) {
        if (scopes.length > 0) claims.files.add(file);
        else if (foreign) claims.foreign.set(file, foreign);
      }
    }
  }
  for (const file of claims.files) claims.foreign.delete(file);
  return { ...claims, unread: claims.scopes.length === 0 ? unread : undefined };
}

function focusOn({ reach }: Entry, isInTarget: (file: string) => boolean): string[] | undefined {
  return reach.hasChart || reach.folders.every(isInTarget) ? undefined : reach.files.filter(isInTarget);
}

/** Whoever says that a path is applied with kubectl or Helm, or in another context, is believed. */
async function isLeftToController(ruledBy: string, { services, context }: Site, inputs: Inputs): Promise<boolean> {
  const rules = await services.workspace.rulesFor(ruledBy, inputs);
  const { applier } = services.policy.applySettings(ruledBy, rules).choice;
  const isControlled = applier === 'auto' || (applier !== 'server-side' && toolOf(applier).isController);
  return isControlled && !rules.mistakes && (rules.context ?? context) === context;
}
