import type { Span } from './manifest';

export interface LineIndex {
  /** Zero-based, in UTF-16 code units. */
  positionAt(offset: number): { line: number; character: number };
  /** Without its line break. */
  lineText(line: number): string;
}

export function lineIndex(text: string): LineIndex {
  const starts = [0];
  for (const { index, 0: lineBreak } of text.matchAll(/\r\n?|\n/g)) starts.push(index + lineBreak.length);
  return {
    positionAt(offset) {
      const within = Math.max(0, Math.min(offset, text.length));
      const line = lastAtOrBefore(starts, within, (start) => start);
      return { line, character: within - (starts[line] ?? 0) };
    },
    lineText: (line) => text.slice(starts[line] ?? text.length, starts[line + 1]).replace(/\r?\n$|\r$/, ''),
  };
}

/** In a list sorted by offset, the index of the last item that starts at or before one, or -1. */
export function lastAtOrBefore<T>(items: readonly T[], offset: number, startOf: (item: T) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (startOf(items[middle] as T) <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--;
  return start === 0 && offset > 0 && text.startsWith('\ufeff') ? 1 : start;
}

/** Where the line's break is, or the end of the text. */
export function lineEnd(text: string, offset: number): number {
  let end = offset;
  while (end < text.length && text[end] !== '\n' && text[end] !== '\r') end++;
  return end;
}

/** The line around an offset, without its indentation and trailing space. */
export function lineSpan(text: string, offset: number): Span {
  const from = lineStart(text, offset);
  const line = text.slice(from, lineEnd(text, offset));
  const start = from + line.length - line.trimStart().length;
  return { start, end: start + line.trim().length };
}

export function shifted({ start, end }: Span, by: number): Span {
  return { start: start + by, end: end + by };
}

export function firstLine(text: string, { start, end }: Span): Span {
  return { start, end: start + lineEnd(text.slice(start, end), 0) };
}
