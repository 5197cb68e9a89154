import type { Span } from './manifest';
import { lineEnd, lineStart } from './positions';
import { splice, type TextEdit } from './splices';

const directive =
  /(?:(?:^|[ \t])#|\{\{-? ?\/\*)[ \t]*kube-ownership:[ \t]*ignore[ \t]+([a-z-]+(?:[ \t]*,[ \t]*[a-z-]+)*)/;

/** A quick way to rule out a whole file, which can be one very long line. */
export function mentionsSilence(text: string): boolean {
  return text.includes('kube-ownership:');
}

/** Whether a comment on the anchor's line, or alone on the line above it, lists the code. */
export function isSilenced(text: string, anchor: Span, code: string): boolean {
  return directivesFor(text, anchor).some(({ codes }) => codes.includes(code));
}

/** Adds the code to the comment that is there, or writes one above the line. JSON has no comments. */
export function silenceEdit(text: string, anchor: Span, code: string): TextEdit | undefined {
  if (/^\s*\{\s*"/.test(text)) return undefined;
  const [existing] = directivesFor(text, anchor);
  if (existing) return splice(existing.end, existing.end, `, ${code}`);
  const start = lineStart(text, anchor.start);
  const indent = /^ */.exec(text.slice(start, anchor.start))?.[0] ?? '';
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  const words = `kube-ownership: ignore ${code}`;
  // Beside an action that trims white space, a YAML comment would be joined to another line.
  const followsTrim = /-\}\}\s*$/.test(text.slice(Math.max(0, start - 200), start));
  const comment = followsTrim
    ? `{{- /* ${words} */ -}}`
    : text.startsWith('{{', start + indent.length)
      ? `{{- /* ${words} */}}`
      : `# ${words}`;
  return splice(start, start, `${indent}${comment}${lineBreak}`);
}

function directivesFor(text: string, anchor: Span): { codes: string[]; end: number }[] {
  const start = lineStart(text, anchor.start);
  const starts = [start];
  if (start > 0) {
    const above = lineStart(text, start - (text.startsWith('\r\n', start - 2) ? 2 : 1));
    if (/^\s*(#|\{\{-? ?\/\*)/.test(text.slice(above, start))) starts.push(above);
  }
  return starts.flatMap((from) => {
    const line = text.slice(from, lineEnd(text, from));
    const match = mentionsSilence(line) ? directive.exec(withoutQuoted(line)) : null;
    return match?.[1] ? [{ codes: match[1].split(/[\s,]+/), end: from + match.index + match[0].length }] : [];
  });
}

/** Blanks out quoted text, in which `#` starts no comment. */
function withoutQuoted(line: string): string {
  return line.replace(/(?<=^|[\s[{,:])("(?:[^"\\]|\\.)*"?|'[^']*'?|#.*)/g, (token) =>
    token.startsWith('#') ? token : ' '.repeat(token.length),
  );
}
