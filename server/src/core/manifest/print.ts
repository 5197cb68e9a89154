import { isEmpty, type Json } from '../json';
import { plainValue } from './scalars';

/** Block YAML, laid out as kubectl lays it out, which kubectl reads back equal. Ends with a line break. */
export function printYaml(value: Json): string {
  const lines: string[] = [];
  if (isCollection(value)) printCollection(value, '', '', lines);
  else lines.push(printInline(value));
  return `${lines.join('\n')}\n`;
}

/** A value on one line, fit for block and flow style alike when `inFlow` is set. */
export function printInline(value: Json, inFlow = false): string {
  if (typeof value === 'string') return isPlain(value) && !(inFlow && /[,[\]{}?:]/.test(value)) ? value : quoted(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map((item) => printInline(item, true)).join(', ')}]`;
  const entries = Object.entries(value).map(([key, item]) => `${printInline(key, true)}: ${printInline(item, true)}`);
  return `{${entries.join(', ')}}`;
}

/** Whether a value takes lines of its own in block style. */
export function isCollection(value: Json): value is Extract<Json, object> {
  return typeof value === 'object' && !isEmpty(value);
}

// YAML 1.1 takes some of these for line breaks and forbids the rest.
const unprintable = /[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/u;

/** YAML does not look further than this for the colon after a key. */
const longestSimpleKey = 1000;

function printCollection(value: Extract<Json, object>, lead: string, indent: string, lines: string[]): void {
  let prefix = lead;
  for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (typeof key === 'number') {
      if (isCollection(item)) printCollection(item, `${prefix}- `, `${indent}  `, lines);
      else printScalar(item, `${prefix}- `, indent, lines);
    } else {
      const name = printInline(key);
      const head = name.length > longestSimpleKey ? `${prefix}? ${name}\n${indent}:` : `${prefix}${name}:`;
      if (isCollection(item)) {
        const inner = Array.isArray(item) ? indent : `${indent}  `;
        lines.push(head);
        printCollection(item, inner, inner, lines);
      } else printScalar(item, `${head} `, indent, lines);
    }
    prefix = indent;
  }
}

function printScalar(value: Json, head: string, indent: string, lines: string[]): void {
  if (typeof value !== 'string' || !fitsLiteralBlock(value)) {
    lines.push(head + printInline(value));
    return;
  }
  lines.push(head + (value.endsWith('\n') ? '|' : '|-'));
  for (const line of value.replace(/\n$/, '').split('\n')) lines.push(line && `${indent}  ${line}`);
}

function fitsLiteralBlock(text: string): boolean {
  return text.includes('\n') && !/^\s|\n\n$/.test(text) && !unprintable.test(text.replace(/[\n\t]/g, ''));
}

function isPlain(text: string): boolean {
  const isSyntax = /^[\s,[\]{}#&*!|>'"%@`]|^[-?:](\s|$)|^(---|\.\.\.)|:(\s|$)|\s#|\s$|^(<<|=)$/.test(text);
  // Other YAML readers would take these for dates and base-60 numbers.
  const looksTyped = /^\d{4}-\d\d?-\d\d?([Tt ]|$)|^[-+]?\d[\d_]*:[\d:._]+$/.test(text);
  return !isSyntax && !looksTyped && !unprintable.test(text) && plainValue(text) === text;
}

function quoted(text: string): string {
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(new RegExp(unprintable, 'gu'), escape);
}
