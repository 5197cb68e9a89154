import type { Span } from './manifest';

export interface TextEdit {
  span: Span;
  text: string;
}

export function splice(start: number, end: number, text = ''): TextEdit {
  return { span: { start, end }, text };
}

/** The edits must be in order and must not overlap. */
export function applyTextEdits(text: string, edits: readonly TextEdit[]): string {
  const pieces = edits.map((edit, i) => text.slice(edits[i - 1]?.span.end ?? 0, edit.span.start) + edit.text);
  return pieces.join('') + text.slice(edits.at(-1)?.span.end ?? 0);
}

/** Folds in an edit of `edited`, which is the original text after `edits`. The result is in terms of the original. */
export function followedBy(edits: readonly TextEdit[], edited: string, next: TextEdit): TextEdit[] {
  const [before, after]: [TextEdit[], TextEdit[]] = [[], []];
  let { start, end } = next.span;
  let [growth, growthBefore, growthWithin] = [0, 0, 0];
  for (const edit of edits) {
    const from = edit.span.start + growth;
    const to = from + edit.text.length;
    const own = edit.text.length - (edit.span.end - edit.span.start);
    growth += own;
    if (to < next.span.start) {
      before.push(edit);
      growthBefore += own;
    } else if (from > next.span.end) after.push(edit);
    else [start, end, growthWithin] = [Math.min(start, from), Math.max(end, to), growthWithin + own];
  }
  const text = edited.slice(start, next.span.start) + next.text + edited.slice(next.span.end, end);
  return [...before, splice(start - growthBefore, end - growthBefore - growthWithin, text), ...after];
}
