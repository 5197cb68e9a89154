import path from 'node:path';
import type { LimitFunction } from 'p-limit';
import { Cache } from '../../core/revisions';
import type { Rendered } from '../../core/sets/rendered';
import type { FileReader } from '../files';
import type { Amendment } from './amendment';
import { Overlay } from './overlay';
import { renderForReal } from './real-render';
import { SourceReader } from './sources';

export interface OverlayOptions {
  env: NodeJS.ProcessEnv;
  /** Bounds the programs that run at once, across all sets. */
  limit: LimitFunction;
  /** Called after advancing a revision of its own, when a render that it has given out turns out to be wrong. */
  onChange: () => void;
  /** For a view of the past: what has been built there from the same files is not built again. */
  present?: Overlays;
}

const keptWithoutResult = 4;

/** Renders kustomizations. An overlay is remembered while some result rests on it, or it is among the last few. */
export class Overlays {
  private readonly sources = new SourceReader();
  private readonly overlays = new Cache<Overlay>();
  private recent: Overlay[] = [];

  constructor(private readonly options: OverlayOptions) {}

  /**
   * A request that a newer one overtakes gets the newer result. Where Kustomize gives no output, the result is a
   * problem at the place of the cause. If no place is known, it rejects with a Failure.
   */
  render(
    folder: string,
    files: FileReader,
    { allowRemote }: { allowRemote: boolean },
    amendment?: Amendment,
  ): Promise<Rendered> {
    const absolute = path.resolve(folder);
    const key = JSON.stringify([absolute, allowRemote, amendment?.owner]);
    const overlay = this.overlays.get(key, files.inputs, () => this.create(key, absolute, allowRemote));
    this.recent = [overlay, ...this.recent.filter((other) => other !== overlay)].slice(0, keptWithoutResult);
    return overlay.render(files, amendment);
  }

  private create(key: string, folder: string, allowRemote: boolean): Overlay {
    const { env, limit, onChange, present } = this.options;
    return new Overlay({
      read: (files, amendment) => this.sources.read(folder, files, amendment),
      renderForReal: async (sources, last, signal) =>
        present?.overlays.peek(key)?.builtFrom(sources) ??
        limit(() => renderForReal(sources, last, { env, allowRemote, signal })),
      onChange,
    });
  }
}
