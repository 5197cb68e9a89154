import type { Span } from './manifest';
import { isBlank, isBreak, type Scanner } from './scanner';

/** A scalar's text with its quotes, escapes and folding undone. */
export interface ScalarText extends Span {
  content: string;
  isPlain: boolean;
}

const blockWord = /(?:[^ \t\n\r\u0085\u2028\u2029:]+|:(?![ \t\n\r\u0085\u2028\u2029]))/y;
const flowWord = /(?:[^ \t\n\r\u0085\u2028\u2029:,?[\]{}]+|:(?![ \t\n\r\u0085\u2028\u2029]))/y;

/** `indent` is the column of the enclosing block collection. The white space after the scalar is consumed too. */
export function plainScalar(scanner: Scanner, indent: number): ScalarText {
  const start = scanner.offset;
  const inFlow = scanner.flowDepth > 0;
  let content = '';
  let gap = '';
  let end = start;
  for (;;) {
    const word = scanner.take(inFlow ? flowWord : blockWord);
    if (word === '') break;
    content += gap + word;
    end = scanner.offset;
    scanner.mayOpenBlock = false;
    if (scanner.peek() === ':' && scanner.isSpace(1)) break;
    gap = whiteSpace(scanner, indent);
    if (scanner.offset === end) continue;
    if (scanner.peek() === '#' || scanner.atEnd() || (!inFlow && scanner.column <= indent)) break;
  }
  return { start, end, content, isPlain: true };
}

/** Moves past white space inside a scalar and gives what it folds to. */
function whiteSpace(scanner: Scanner, indent = -1, isEscaped = false): string {
  const blanks = scanner.take(/[ \t]*/y);
  if (!isBreak(scanner.peek())) return blanks;
  const first = scanner.takeBreak();
  let further = '';
  for (let next = scanner.peek(); isBlank(next) || isBreak(next); next = scanner.peek()) {
    if (next === '\t' && scanner.column <= indent) throw scanner.tabError();
    if (isBlank(next)) scanner.skip(/ +|\t/y);
    else further += scanner.takeBreak();
  }
  scanner.mayOpenBlock = true;
  if (isEscaped) return further;
  return first === '\n' ? further || ' ' : first + further;
}

export function quotedScalar(scanner: Scanner): ScalarText {
  const start = scanner.offset++;
  const quote = scanner.text.charAt(start);
  const ordinary = quote === '"' ? /[^"\\ \t\n\r\u0085\u2028\u2029]*/y : /[^' \t\n\r\u0085\u2028\u2029]*/y;
  let content = '';
  for (;;) {
    if (scanner.atEnd()) throw scanner.error('a quote is not closed', start);
    content += scanner.take(ordinary);
    if (scanner.peek() === '\\') content += escape(scanner);
    else if (scanner.peek() !== quote) content += whiteSpace(scanner);
    else if (quote === "'" && scanner.peek(1) === "'") content += scanner.take(/''/y).slice(1);
    else break;
  }
  scanner.mayOpenBlock = false;
  return { start, end: ++scanner.offset, content, isPlain: false };
}

/** JSON allows characters and escapes that YAML does not. The document is known to be valid. */
export function jsonString(scanner: Scanner): ScalarText {
  const start = scanner.offset++;
  for (scanner.take(/[^"\\]*/y); scanner.peek() === '\\'; scanner.take(/[^"\\]*/y)) scanner.offset += 2;
  const end = ++scanner.offset;
  return { start, end, content: JSON.parse(scanner.text.slice(start, end)) as string, isPlain: false };
}

const escapeNames = '0abt\tnvfre "\'\\N_LP';
const escapeValues = '\0\x07\b\t\t\n\v\f\r\x1b "\'\\\u0085\u00a0\u2028\u2029';

function escape(scanner: Scanner): string {
  scanner.offset++;
  if (isBreak(scanner.peek())) return whiteSpace(scanner, -1, true);
  const digits = scanner.take(/x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}/y).slice(1);
  if (digits) {
    const code = parseInt(digits, 16);
    if (code <= 0x10ffff && (code < 0xd800 || code > 0xdfff)) return String.fromCodePoint(code);
  }
  const value = digits ? undefined : escapeValues[escapeNames.indexOf(scanner.peek())];
  if (value === undefined) throw scanner.error('a backslash in double quotes starts no valid escape');
  scanner.offset++;
  return value;
}

export function blockScalar(scanner: Scanner, parentIndent: number): ScalarText {
  const start = scanner.offset;
  const header = scanner.take(/[|>]([-+][1-9]?|[1-9][-+]?)?/y);
  let end = scanner.offset;
  if (!/^[ \t]*(#|$)/.test(scanner.takeLine())) throw scanner.error('text must start on the line after | or >', start);
  scanner.takeBreak();

  const stated = Number(/\d/.exec(header)?.[0] ?? 0);
  let indent = stated && Math.max(0, parentIndent) + stated;
  let blank = blankLines(scanner, indent);
  indent ||= Math.max(blank.widest, parentIndent + 1, 1);

  let [content, lineBreak, wasIndented] = ['', '', false];
  while (scanner.column === indent && scanner.peek() !== '') {
    const isIndented = isBlank(scanner.peek());
    const folds = header.startsWith('>') && lineBreak === '\n' && !wasIndented && !isIndented;
    content += (folds ? blank.breaks || ' ' : lineBreak + blank.breaks) + scanner.takeLine();
    [end, wasIndented] = [scanner.offset, isIndented];
    lineBreak = scanner.takeBreak();
    blank = blankLines(scanner, indent);
  }
  if (!header.includes('-')) content += lineBreak;
  if (header.includes('+')) [content, end] = [content + blank.breaks, blank.end ?? end];
  scanner.mayOpenBlock = true;
  return { start, end, content, isPlain: false };
}

/** Moves past empty lines and the next line's indentation: all of it while `indent` is 0, for not known yet. */
function blankLines(scanner: Scanner, indent: number): { breaks: string; widest: number; end: number | undefined } {
  let [breaks, widest] = ['', 0];
  let end: number | undefined;
  const inIndent = () => indent === 0 || scanner.column < indent;
  for (;;) {
    while (inIndent() && scanner.peek() === ' ') scanner.offset++;
    widest = Math.max(widest, scanner.column);
    if (inIndent() && scanner.peek() === '\t') throw scanner.tabError();
    if (!isBreak(scanner.peek())) return { breaks, widest, end };
    end = scanner.offset;
    breaks += scanner.takeBreak();
  }
}
