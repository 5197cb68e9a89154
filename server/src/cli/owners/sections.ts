import type { Coverage } from '../../core/owners/unsearched';
import { plainText } from '../../core/text/escape';
import { describeCoverage } from '../../engine';
import { colours } from '../terminal';

/** A report's lines: its sections, with a blank line between them, and last what was not searched. */
export function reportLines(coverage: Coverage, ...sections: string[][]): string[] {
  const gaps = describeCoverage(coverage).map((line) => colours.yellow(plainText(line)));
  return [...sections, gaps].flatMap((section) => (section.length > 0 ? ['', ...section] : [])).slice(1);
}
