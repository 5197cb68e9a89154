import pLimit from 'p-limit';
import type { Failure } from '../core/failure';
import { type Declared, declaredBy } from './argocd/files';
import { Companions } from './companions';
import type { Confirming } from './confirmations';
import type { Engine } from './engine';
import { preload, type Review, review, type ReviewOptions } from './review';
import type { FileRules, Source } from './source';

const sourcesAtOnce = 32;

export interface CheckOptions {
  engineFor(source: Source): Promise<Engine | Failure>;
  /** Combines a file's rules with the user's flags or settings. */
  settle(rules: FileRules): Pick<ReviewOptions, 'choice' | 'namespace'>;
  confirming: Confirming;
  onProgress?: (done: number, total: number) => void;
  signal?: AbortSignal;
}

/** Checks sources as one set of files. Once `signal` aborts, it gives the reviews made so far. */
export async function check(sources: readonly Source[], options: CheckOptions): Promise<Review[]> {
  const companionsByContext = new Map<string | undefined, Companions>();
  const declaredByContext = new Map<string | undefined, Declared>();
  for (const context of new Set(sources.map(({ rules }) => rules.context))) {
    const together = sources.filter(({ rules }) => rules.context === undefined || rules.context === context);
    declaredByContext.set(
      context,
      declaredBy(() => together.flatMap(({ subjects }) => subjects)),
    );
    companionsByContext.set(
      context,
      new Companions(together.flatMap(({ subjects }) => subjects.map(({ object }) => object))),
    );
  }

  const jobs = await Promise.all(
    sources.map(async (source) => {
      const companions = companionsByContext.get(source.rules.context) ?? new Companions([]);
      const declared = declaredByContext.get(source.rules.context) ?? declaredBy(() => []);
      const settings = { ...options.settle(source.rules), companions, declared, confirming: options.confirming };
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
