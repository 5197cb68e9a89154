import { outlineAt } from './json-outline';
import type { Span } from './manifest';

export interface Piece extends Span {
  json: boolean;
}

/** A file's documents, cut as kubectl cuts them: JSON values in a row, or else at each line that starts with `---`. */
export function splitDocuments(text: string): Piece[] {
  return [...piecesOf(text, isJson)];
}

/** The same, one at a time. `accepts` decides whether text in braces is JSON. */
export function* piecesOf(text: string, accepts: (braced: string) => boolean): Generator<Piece> {
  let start = text.startsWith('\ufeff') ? 1 : 0;
  for (let value = bracesAt(text, start); value; value = bracesAt(text, start)) {
    if (!accepts(text.slice(value.start, value.end))) break;
    yield { start: value.start, end: value.end, json: true };
    start = value.end;
  }
  for (let from = start; ;) {
    const lineBreak = text.indexOf('\n---', from);
    const end = lineBreak < 0 ? text.length : lineBreak + 1;
    if (end > start) yield { start, end, json: false };
    if (lineBreak < 0) return;
    start = from = end;
  }
}

/** A copy of a slice. Strings cut from the slice itself would keep each past version of the whole file in memory. */
export function detached(slice: string): string {
  return ` ${slice}`.slice(1);
}

function bracesAt(text: string, from: number): Span | undefined {
  const opening = /[ \t\r\n]*(?=\{\s*["}])/y;
  opening.lastIndex = from;
  return opening.test(text) ? outlineAt(text, opening.lastIndex) : undefined;
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
