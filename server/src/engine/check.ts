import pLimit from 'p-limit';
import type { Failure } from '../core/failure';
import { entryOf } from '../core/maps';
import { declaredBy } from './argocd/files';
import { Companions } from './companions';
import type { Confirming } from './confirmations';
import type { Engine } from './engine';
import { preload, type Review, review, type ReviewOptions } from './review';
import type { Source } from './source';

const sourcesAtOnce = 32;

export interface CheckOptions {
  engineFor(source: Source): Promise<Engine | Failure>;
  /** Combines a source's rules with the user's flags or settings. */
  settle(source: Source): Pick<ReviewOptions, 'choice' | 'namespace'>;
  confirming: Confirming;
  onProgress?: (done: number, total: number) => void;
  signal?: AbortSignal;
}

/** Checks sources as one set of files. Once `signal` aborts, it gives the reviews made so far. */
export async function check(sources: readonly Source[], options: CheckOptions): Promise<Review[]> {
  const byContext = new Map<string | undefined, Pick<ReviewOptions, 'companions' | 'declared'>>();
  const neighboursIn = (context: string | undefined) =>
    entryOf(byContext, context, () => {
      const together = sources.filter(({ rules }) => rules.context === undefined || rules.context === context);
      const subjects = together.flatMap((source) => source.subjects);
      return { companions: new Companions(subjects.map(({ object }) => object)), declared: declaredBy(() => subjects) };
    });

  const jobs = await Promise.all(
    sources.map(async (source) => {
      const settings = {
        ...options.settle(source),
        ...neighboursIn(source.rules.context),
        confirming: options.confirming,
      };
      return { source, settings, engine: source.subjects.length > 0 ? await options.engineFor(source) : undefined };
    }),
  );
  await Promise.all(jobs.map(({ source, settings, engine }) => preload(source, engine, settings)));

  let done = 0;
  const limit = pLimit(sourcesAtOnce);
  const reviews = jobs.map(({ source, settings, engine }) =>
    limit(async () => {
      if (options.signal?.aborted) return [];
      const result = await review(source, engine, settings);
      options.onProgress?.(++done, jobs.length);
      return [result];
    }),
  );
  return (await Promise.all(reviews)).flat();
}
