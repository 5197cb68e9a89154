import { Failure } from '../core/failure';
import { Cache, Inputs } from '../core/revisions';
import { Declared } from '../core/sets/declared';
import { isDeployed, isDeployedBase, outdoes } from './deployed';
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

interface Survey {
  deployed: string[];
  /** Keeps the renders in their caches for the next survey, without outdating this one. */
  renders?: Inputs;
}

/** Picks the overlay for an open file: the user's latest pick, or else the only one, or the only one that is deployed. */
export class OverlayChooser {
  private readonly surveys = new Cache<Promise<Survey>>();

  constructor(private readonly services: Services) {}

  async choose(overlays: readonly string[], bases: readonly string[], inputs: Inputs): Promise<OverlayChoice> {
    const { policy, workspace } = this.services;
    const { overlays: picks = [] } = policy.settings(inputs);
    const isPicked = picks.some((folder) => overlays.includes(folder));
    const hasChoice = overlays.length + bases.length > 1;
    const { deployed }: Survey = hasChoice ? await this.survey(overlays, bases, isPicked, inputs) : { deployed: [] };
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

  /** It renders every one of them, so an edit is no reason to ask again. A save is, unless the user's pick decides. */
  private survey(
    overlays: readonly string[],
    bases: readonly string[],
    isPicked: boolean,
    inputs: Inputs,
  ): Promise<Survey> {
    const { workspace, connections, refreshes } = this.services;
    return this.surveys.get(JSON.stringify([overlays, bases]), inputs, async (own) => {
      const renders = new Inputs();
      const observe = async (folder: string): Promise<ObservedSet[]> => {
        const { cluster } = await connections.linkFor(folder, await workspace.rulesFor(folder, own), own);
        if (cluster instanceof Failure) return [];
        const loaded = await loadSet(overlayScope(folder), this.services, renders);
        return [await observeSet(loaded, cluster, new Declared(loaded.rendered.objects), this.services, new Inputs())];
      };
      if (!isPicked) own.add(refreshes.thorough);
      const outer = (await Promise.all(overlays.map(observe))).flat();
      const inner = (await Promise.all(bases.map(observe))).flat();
      const fitting = outer.filter((overlay) => isDeployed(overlay) && !outer.some((other) => outdoes(other, overlay)));
      const deployed = [...inner.filter((base) => isDeployedBase(base, outer, true)), ...fitting];
      if (deployed.length === 0 && outer.some(({ hasUnread }) => hasUnread)) own.add(refreshes.routine);
      return { deployed: deployed.map(({ set }) => set.path), renders };
    });
  }
}

function only(folders: readonly string[]): string | undefined {
  return folders.length === 1 ? folders[0] : undefined;
}
