import type { Span } from './manifest';

interface Piece extends Span {
  json: boolean;
}

/** A file's documents, cut as kubectl cuts them: JSON values in a row, or else at each line that starts with `---`. */
export function splitDocuments(text: string): Piece[] {
  const pieces: Piece[] = [];
  let start = text.startsWith('\ufeff') ? 1 : 0;
  for (let value = jsonObjectAt(text, start); value; value = jsonObjectAt(text, start)) {
    pieces.push(value);
    start = value.end;
  }
  for (let from = start; ;) {
    const lineBreak = text.indexOf('\n---', from);
    const end = lineBreak < 0 ? text.length : lineBreak + 1;
    if (end > start) pieces.push({ start, end, json: false });
    if (lineBreak < 0) return pieces;
    start = from = end;
  }
}

function jsonObjectAt(text: string, from: number): Piece | undefined {
  const opening = /[ \t\r\n]*(?=\{\s*["}])/y;
  opening.lastIndex = from;
  if (!opening.test(text)) return undefined;
  const start = opening.lastIndex;
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0)
      return isJson(text.slice(start, at + 1)) ? { start, end: at + 1, json: true } : undefined;
  }
  return undefined;
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
