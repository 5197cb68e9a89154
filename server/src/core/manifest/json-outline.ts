import type { Span } from './manifest';

/** A JSON object or array, as far as its brackets tell. It may still be invalid. */
export interface Outline extends Span {
  /** The objects and arrays directly inside it. */
  children: Span[];
  depth: number;
}

const [quote, backslash, openBrace, closeBrace, openBracket, closeBracket] = Array.from('"\\{}[]', (character) =>
  character.charCodeAt(0),
);

/** Finds the end of the bracket at `start` without parsing what it holds. Undefined if it is not closed. */
export function outlineAt(text: string, start: number): Outline | undefined {
  const children: Span[] = [];
  let [level, depth, childStart] = [0, 0, 0];
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) inString = !inString;
    else if (inString) at += code === backslash ? 1 : 0;
    else if (code === openBrace || code === openBracket) {
      depth = Math.max(depth, ++level);
      if (level === 2) childStart = at;
    } else if (code === closeBrace || code === closeBracket) {
      if (--level === 1) children.push({ start: childStart, end: at + 1 });
      if (level === 0) return { start, end: at + 1, children, depth };
    }
  }
  return undefined;
}
