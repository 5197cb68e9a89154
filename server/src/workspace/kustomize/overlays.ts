import type { LimitFunction } from 'p-limit';
import type { Rendered } from '../../core/sets/rendered';
import type { FileReader } from '../files';
import { renderKustomization } from './index';

export interface OverlayOptions {
  env: NodeJS.ProcessEnv;
  /** Bounds the programs that run at once, across all sets. */
  limit: LimitFunction;
  /** Called after advancing a revision of its own, when a render that it has given out turns out to be wrong. */
  onChange: () => void;
}

/** Renders kustomizations. */
export class Overlays {
  constructor(private readonly options: OverlayOptions) {}

  /** Rejects with a Failure where Kustomize gives no output. */
  render(folder: string, files: FileReader, { allowRemote }: { allowRemote: boolean }): Promise<Rendered> {
    const { env, limit } = this.options;
    return limit(() => renderKustomization(folder, files, { env, allowRemote }));
  }
}
