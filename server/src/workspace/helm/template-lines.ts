import type { Span } from '../../core/manifest/manifest';
import { lastAtOrBefore } from '../../core/manifest/positions';
import { groupBy } from '../../core/maps';

/** A line of block YAML that starts with a key. */
interface KeyLine {
  key: Span;
  lineStart: number;
  value: string;
  /** Its key and those above it. Lines in the same place of an object have the same chain. */
  chain: string;
  parent?: KeyLine;
}

const keyLine = /^( *(?:- +)*)([\w./-]+|"[^"{\n]*"):(?:[ \t]+(.*))?$/gm;

/**
 * Helm keeps no record of which line wrote what. So a rendered line is traced only where the template spells out its
 * chain of keys as often as the output has it, with values that fit. What `toYaml`, `include`, a loop or an `else`
 * leaves in doubt goes to the nearest key above it that can be traced.
 */
export function traceLines(template: string, output: string): (offset: number) => Span | undefined {
  const rendered = keyLinesOf(output);
  const written = groupBy(keyLinesOf(template), ({ chain }) => chain);
  const origins = new Map<KeyLine, Span | undefined>();
  for (const [chain, lines] of groupBy(rendered, ({ chain }) => chain)) {
    const candidates = written.get(chain) ?? [];
    if (candidates.length === lines.length && candidates.every(({ value }, i) => fits(value, lines[i]?.value ?? '')))
      lines.forEach((line, i) => origins.set(line, candidates[i]?.key));
  }
  return (offset) => {
    let line = rendered[lastAtOrBefore(rendered, offset, ({ lineStart }) => lineStart)];
    // A line without a key, such as a list of words, belongs to the last key that opens a block.
    if (line?.value && output.slice(line.lineStart, offset).includes('\n')) line = line.parent;
    while (line && !origins.has(line)) line = line.parent;
    return line && origins.get(line);
  };
}

function keyLinesOf(text: string): KeyLine[] {
  const lines: KeyLine[] = [];
  const depthOf = ({ key, lineStart }: KeyLine): number => key.start - lineStart;
  for (const { index, 1: indent = '', 2: name = '', 3: value = '' } of text.matchAll(keyLine)) {
    let parent = lines.at(-1);
    while (parent && depthOf(parent) >= indent.length) parent = parent.parent;
    const start = index + indent.length;
    const chain = `${parent?.chain ?? ''}\n${name}`;
    lines.push({ key: { start, end: start + name.length }, lineStart: index, value: value.trim(), chain, parent });
  }
  return lines;
}

/** Whether a template's value can have rendered as this one. */
function fits(written: string, rendered: string): boolean {
  const action = written.indexOf('{{');
  return action < 0 ? written === rendered : rendered.startsWith(written.slice(0, action).trimEnd());
}
