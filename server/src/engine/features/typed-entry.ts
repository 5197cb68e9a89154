import type { Span } from '../../core/manifest/manifest';
import { lineEnd, lineStart } from '../../core/manifest/positions';
import { printInline } from '../../core/manifest/print';

/** A `name` or `uid` whose value is being typed, in block style, flow style or JSON. */
export interface TypedEntry {
  key: string;
  keyStart: number;
  /** With its quotes. */
  value: Span;
  quote: string;
  typed: string;
  /** What to put in place of `value`. */
  spell(value: string): string;
  /** What to add to that for a further key of the same map. */
  sibling(key: string, value: string): string;
}

export function entryAt(text: string, cursor: number): TypedEntry | undefined {
  const start = lineStart(text, cursor);
  const before = /^([ -]*|.*[{,] *)(["']?)(name|uid)\2:( *)(["']?)([^\s#"',}]*)["']?$/.exec(text.slice(start, cursor));
  if (!before) return undefined;
  const [, lead = '', keyQuote = '', key = '', gap = '', opened = '', typed = ''] = before;
  const [rest = '', unopened = ''] = /^ *(["']?)[^\s#"',}]*["']?/.exec(text.slice(cursor, lineEnd(text, cursor))) ?? [];
  const keyStart = start + lead.length;
  const valueStart = keyStart + key.length + 2 * keyQuote.length + 1 + gap.length;
  const style = opened || unopened || keyQuote;
  const quoted = (value: string): string =>
    style === '"' ? JSON.stringify(value) : style ? `'${value.replaceAll("'", "''")}'` : printInline(value);
  const isFlow = /[{,]/.test(lead);
  const separator = isFlow ? ', ' : `${keyQuote && isInJson(text) ? ',' : ''}\n${' '.repeat(lead.length)}`;
  return {
    key,
    keyStart,
    value: { start: valueStart, end: cursor + rest.trimEnd().length },
    quote: opened,
    typed,
    spell: (value) => (gap ? '' : ' ') + quoted(value),
    sibling: (other, value) => `${separator}${keyQuote}${other}${keyQuote}: ${quoted(value)}`,
  };
}

function isInJson(text: string): boolean {
  return text.trimStart().startsWith('{');
}
