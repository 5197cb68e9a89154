import { lineEnd } from '../core/manifest/positions';
import { hidden, holdsSecrets } from '../core/secrets';
import type { PlacedFinding } from '../engine/source';

/** A source line, in three parts. */
export interface Excerpt {
  before: string;
  marked: string;
  after: string;
}

/** A whole file can be one line, and reading it all for each finding would take quadratic time. */
const longestTail = 1000;

/** As much of a finding's line, which begins at `start`, as is sure to hold no secret value. */
export function excerptOf({ subject, pointer, text, anchor }: PlacedFinding, start: number): Excerpt | undefined {
  // What could not be read may be a Secret too.
  if (!subject || anchor.start === anchor.end) return undefined;
  const end = anchor.end + lineEnd(text.slice(anchor.end, anchor.end + longestTail), 0);
  const between = (from: number, to: number): Excerpt => ({
    before: text.slice(from, anchor.start),
    marked: text.slice(anchor.start, anchor.end),
    after: text.slice(anchor.end, to),
  });
  if (holdsSecrets(subject.object)) return keyOnly(between(start, end));

  const own = subject.locate(pointer).manifest?.span;
  if (!own) {
    const mayHaveNeighbours = /[{}[\],\\]/.test(text.slice(start, end).replace(/\{\{.*?\}\}/g, ''));
    return mayHaveNeighbours && /secret/i.test(text) ? keyOnly(between(start, end)) : between(start, end);
  }
  // In flow style and JSON, the next object on the line can be a Secret.
  const sharesStart = own.start > start && /[^\s-]/.test(text.slice(start, own.start));
  const sharesEnd = own.end < end && !/^\s*(#|$)/.test(text.slice(own.end, end));
  return between(sharesStart ? own.start : start, sharesEnd ? own.end : end);
}

function keyOnly({ before, marked, after }: Excerpt): Excerpt | undefined {
  if (before.trim() !== '' || !after.startsWith(':') || marked.includes('=')) return undefined;
  return { before, marked, after: after.trim() === ':' ? ':' : `: ${hidden}` };
}
