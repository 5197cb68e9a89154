import type { StructuredPatchHunk } from 'diff';
import type { Preview } from '../engine';
import { sourceText } from './terminal';

/** Finding the shortest diff takes time by the square of this. Beyond it, the whole object is shown as replaced. */
const mostEdits = 2000;

/** The lines of a unified diff, after its two headers. They are safe to print. */
export async function hunkLines({ before, after }: Pick<Preview, 'before' | 'after'>): Promise<string[]> {
  const { structuredPatch } = await import('diff');
  const patch = structuredPatch('', '', before, after, undefined, undefined, { maxEditLength: mostEdits });
  return (patch?.hunks ?? [replacement(before, after)]).flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldLines === 0 ? 0 : oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.map(sourceText),
  ]);
}

function replacement(before: string, after: string): StructuredPatchHunk {
  const marked = (text: string, sign: string): string[] =>
    text
      .split('\n')
      .slice(0, -1)
      .map((line) => sign + line);
  const [removed, added] = [marked(before, '-'), marked(after, '+')];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: [...removed, ...added] };
}
