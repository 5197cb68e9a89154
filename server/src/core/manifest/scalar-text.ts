import { CST, type Scalar } from 'yaml';
import { type LineFeedText, separators } from './line-breaks';
import type { Span } from './manifest';
import { YamlError } from './yaml-error';

/** The white space between two lines of a scalar. */
const gaps = /(?<![ \t])[ \t]*[\n\u2028\u2029][ \t\n\u2028\u2029]*/g;
const escapesAndGaps =
  /\\[\n\u2028\u2029][ \t\n\u2028\u2029]*|\\.|(?<![^\\][ \t])[ \t]*[\n\u2028\u2029][ \t\n\u2028\u2029]*/g;

/** A scalar's text with quotes, escapes and folding undone: the library's, but for the cases where kubectl differs. */
export function contentOf({ source, srcToken, type, range: [start, end] }: Scalar.Parsed, lines: LineFeedText): string {
  if (!CST.isScalar(srcToken)) return source;
  const separated = lines.withSeparators(start, end);
  if (srcToken.type === 'block-scalar') {
    if (isOnlySpaces(srcToken))
      throw new YamlError('it has a block of only spaces with a stated indentation', start, 'limit');
    if (separated === undefined) return source;
    if (type === 'BLOCK_LITERAL') return withBreaksOf(separated, source);
    throw new YamlError('it has the line separator U+2028 or U+2029 in text that is folded with >', start, 'limit');
  }
  const hasEscapes = srcToken.type === 'double-quoted-scalar';
  if (separated === undefined && !(hasEscapes && /\\('|\n[ \t]*\n)/.test(srcToken.source))) return source;
  const respelled = (separated ?? srcToken.source).replace(hasEscapes ? escapesAndGaps : gaps, (part) =>
    part.startsWith('\\') ? plainEscape(part) : keptSeparators(part),
  );
  return CST.resolveAsScalar({ ...srcToken, source: respelled, end: [] }).value;
}

/** A scalar without the white space that the library counts to it: before an empty one, and after a block. */
export function writtenSpan({ range: [start, end], source, srcToken }: Scalar.Parsed, text: string): Span {
  if (srcToken?.type === 'block-scalar') {
    if (source === '') return { start, end: start + text.slice(start, end).search(/[\s#]/) };
    let last = end - 1;
    while (text[last - 1] === '\n' && !source.endsWith('\n\n')) last--;
    return { start, end: last };
  }
  if (start < end) return { start, end };
  let at = start;
  while (text[at - 1] === ' ' || text[at - 1] === '\t') at--;
  return { start: at, end: at };
}

/** The library takes such a block for empty, although the spaces beyond its indentation are its text. */
function isOnlySpaces({ props: [header], source, indent }: CST.BlockScalar): boolean {
  const stated = header?.type === 'block-scalar-header' && /\d/.exec(header.source)?.[0];
  return Boolean(stated) && !/[^ \n]/.test(source) && source.includes(' '.repeat(indent + Number(stated) + 1));
}

/** A literal block keeps each break after its header, in order. */
function withBreaksOf(block: string, content: string): string {
  const breaks = block.match(/[\n\u2028\u2029]/g) ?? [];
  let next = 1;
  return content.replace(/\n/g, () => breaks[next++] ?? '\n');
}

/** Rewrites the gap between two lines, so that a reader to whom the separators are text folds it as kubectl does. */
function keptSeparators(gap: string): string {
  if (!separators.test(gap)) return gap;
  return gap
    .replace(/[ \t]/g, '')
    .replace(/^\n(?!\n)/, '')
    .replace(/[\u2028\u2029](?=\n)/g, '$&\n');
}

/** For kubectl, `\'` is a quote, and each empty line after an escaped line break is a line break. */
function plainEscape(escape: string): string {
  if (escape === "\\'") return "'";
  const breaks = escape.match(/[\n\u2028\u2029]/g);
  return breaks ? `${breaks.slice(1).join('').replaceAll('\n', '\\n')}\\\n` : escape;
}
