import type { ManifestFile } from '../../manifest/manifest';
import { lastAtOrBefore } from '../../manifest/positions';
import type { ChartObject } from './release';

/** Finds the `# Source:` line that Helm has put above an offset of its output. */
export function sourcesIn(text: string): (offset: number) => { chart: string; template: string } | undefined {
  const lines = Array.from(text.matchAll(/^---\r?\n# Source: ([^/\r\n]+)\/(.+)/gm), (match) => ({
    start: match.index,
    chart: match[1] ?? '',
    template: match[2] ?? '',
  }));
  return (offset) => lines[lastAtOrBefore(lines, offset, ({ start }) => start)];
}

export function chartObjectsIn({ text, manifests }: ManifestFile): ChartObject[] {
  const sourceAt = sourcesIn(text);
  return manifests.map(({ object, span }) => ({ object, template: sourceAt(span.start)?.template ?? '' }));
}
