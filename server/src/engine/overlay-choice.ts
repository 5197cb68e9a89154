import { Failure } from '../core/failure';
import { Cache, Inputs } from '../core/revisions';
import { Declared } from '../core/sets/declared';
import { isDeployed, isDeployedBase } from './deployed';
import { loadSet } from './load-set';
import { type ObservedSet, observeSet } from './observe-set';
import { overlayScope } from './scope';
import type { Services } from './services';

/** The kustomizations that an open file can be checked with, by folder. */
export interface OverlayChoice {
  chosen?: string;
  /** Those that are deployed come first. */
  all: readonly string[];
  deployed: readonly string[];
  /** Each as a sentence names it. */
  names: Record<string, string>;
}

/** Picks the overlay for an open file: the user's latest pick, or else the only one, or the only one that is deployed. */
export class OverlayChooser {
  private readonly surveys = new Cache<Promise<string[]>>();

  constructor(private readonly services: Services) {}

  async choose(overlays: readonly string[], bases: readonly string[], inputs: Inputs): Promise<OverlayChoice> {
    const { policy, workspace } = this.services;
    const { overlays: picks = [] } = policy.settings(inputs);
    const deployed = overlays.length + bases.length > 1 ? await this.deployedAmong(overlays, bases, inputs) : [];
    const all = [...new Set([...deployed, ...overlays])];
    // A base that is deployed itself is nearer to the file than what builds on it.
    const base = only(deployed.filter((folder) => bases.includes(folder)));
    const chosen = picks.find((folder) => all.includes(folder)) ?? only(all) ?? only(deployed) ?? base;
    return {
      chosen,
      all,
      deployed,
      names: Object.fromEntries(all.map((folder) => [folder, workspace.nameOf(folder)])),
    };
  }

  /** It renders every one of them, so an edit is no reason to ask again. A save is, while none is deployed. */
  private deployedAmong(overlays: readonly string[], bases: readonly string[], inputs: Inputs): Promise<string[]> {
    const { workspace, connections, refreshes } = this.services;
    return this.surveys.get(JSON.stringify([overlays, bases]), inputs, async (own) => {
      const observe = async (folder: string): Promise<ObservedSet[]> => {
        const { cluster } = await connections.linkFor(folder, await workspace.rulesFor(folder, own), own);
        if (cluster instanceof Failure) return [];
        const unheeded = new Inputs();
        const loaded = await loadSet(overlayScope(folder), this.services, unheeded);
        return [await observeSet(loaded, cluster, new Declared(loaded.rendered.objects), this.services, unheeded)];
      };
      const outer = (await Promise.all(overlays.map(observe))).flat();
      const inner = (await Promise.all(bases.map(observe))).flat();
      const deployed = [...inner.filter((base) => isDeployedBase(base, outer, true)), ...outer.filter(isDeployed)];
      if (deployed.length === 0)
        own.add(outer.some(({ hasUnread }) => hasUnread) ? refreshes.routine : refreshes.thorough);
      return deployed.map(({ set }) => set.path);
    });
  }
}

function only(folders: readonly string[]): string | undefined {
  return folders.length === 1 ? folders[0] : undefined;
}
