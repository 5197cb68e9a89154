import type { ManifestFile } from '../../manifest/manifest';
import { lastAtOrBefore } from '../../manifest/positions';
import type { ChartObject } from './release';

/** Finds the `# Source:` line of the document at an offset of Helm's output. What a post-renderer has made has none. */
export function sourcesIn(text: string): (offset: number) => { chart: string; template: string } | undefined {
  const documents = Array.from(
    text.matchAll(/^---(?:\r?\n# Source: ([^/\r\n]+)\/(.+))?$/gm),
    ({ index, 1: chart, 2: template }) => ({
      start: index,
      source: chart && template ? { chart, template } : undefined,
    }),
  );
  return (offset) => documents[lastAtOrBefore(documents, offset, ({ start }) => start)]?.source;
}

export function chartObjectsIn({ text, manifests }: ManifestFile): ChartObject[] {
  const sourceAt = sourcesIn(text);
  return manifests.map(({ object, span }) => ({ object, template: sourceAt(span.start)?.template ?? '' }));
}
