import type { Colors } from 'picocolors/types';
import { type Coverage, describeCoverage } from '../../core/owners/unsearched';
import { plainText } from '../../core/text/escape';

export function coverageLines(coverage: Coverage, colors: Colors): string[] {
  return describeCoverage(coverage).map((line) => colors.yellow(plainText(line)));
}
