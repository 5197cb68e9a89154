import type { Json } from '../json';
import type { Span } from './manifest';
import { lineEnd, lineStart } from './positions';
import { isCollection, printInline, printYaml } from './print';
import { splice, type TextEdit } from './splices';
import type { ListNode, MapNode, Node } from './tree';

type Collection = MapNode | ListNode;

/** An entry or item, from its key or dash to the end of its value. */
interface Member extends Span {
  step: string | number | undefined;
  node: Node;
  /** Where its colon or dash is sought. */
  headEnd: number;
}

/** Proposes the text that adds, replaces or removes one member of a collection, in the style of its neighbours. */
export class Layout {
  constructor(
    private readonly text: string,
    private readonly lineBreak: string,
    private readonly style: 'block' | 'inline' | 'json',
  ) {}

  write(parent: Collection, step: string | number, value: Json): TextEdit[] {
    const members = membersOf(parent);
    const member = members.findLast((one) => one.step === step);
    if (member) return [this.replace(member, value, parent.flow)];
    return parent.flow ? this.addToFlow(members, step, value) : this.addToBlock(members, step, value);
  }

  /** A comment above the item that is at `index` now stays with that item. */
  insert(parent: ListNode, index: number, value: Json): TextEdit[] {
    const { text, lineBreak } = this;
    const next = membersOf(parent)[index];
    if (!next) return [];
    const inFlow = this.style === 'json' ? this.json(value, next.start) : printInline(value, true);
    const printed = parent.flow ? `${inFlow},` : this.block(index, value, next.start);
    const line = lineStart(text, next.start);
    if (this.startsLine(next.start)) {
      const start = this.aboveComments(line);
      return [splice(start, start, text.slice(line, next.start) + printed + lineBreak)];
    }
    return [splice(next.start, next.start, printed + (parent.flow ? ' ' : lineBreak + ' '.repeat(next.start - line)))];
  }

  /** A repeated key is removed every time, or an earlier value would come back. */
  remove(parent: Collection, step: string | number): TextEdit[] {
    const members = membersOf(parent);
    return members.flatMap((member, index) => {
      if (member.step !== step) return [];
      return parent.flow
        ? this.removeFromFlow(member, members[index - 1])
        : this.removeFromBlock(member, members[index + 1]);
    });
  }

  private replace(member: Member, value: Json, inFlow: boolean): TextEdit {
    const { text } = this;
    const { node } = member;
    const isBlock =
      !inFlow && (node.kind === 'scalar' ? /[|>]/.test(text.charAt(node.start)) : 'flow' in node && !node.flow);
    const staysFlow = inFlow || ('flow' in node && node.flow && isCollection(node.value));
    const printed = this.block(typeof member.step === 'number' ? 0 : 'k', value, member.start);
    if (staysFlow || (!isBlock && !printed.includes('\n') && !isCollection(value))) {
      const lead = node.start === node.end ? ' ' : '';
      return splice(node.start, node.end, lead + this.inPlaceOf(node, value, staysFlow));
    }
    const start = text.indexOf(typeof member.step === 'number' ? '-' : ':', member.headEnd) + 1;
    const head = text.slice(isBlock || node.end > lineEnd(text, start) ? start : node.end, lineEnd(text, start));
    const comment = /[ \t]+#.*/.exec(head)?.[0] ?? '';
    const body = printed.replace(/^(-|k:)/, '').replace(/(?=\r?\n|$)/, () => comment);
    return splice(start, lineEnd(text, node.end), body);
  }

  /** Text keeps the quotes that were there. */
  private inPlaceOf(node: Node, value: Json, inFlow: boolean): string {
    if (this.style === 'json') return this.json(value, node.start);
    const quote = this.text[node.start];
    if (typeof value === 'string' && /^[ -~]*$/.test(value)) {
      if (quote === '"') return JSON.stringify(value);
      if (quote === "'") return `'${value.replaceAll("'", "''")}'`;
    }
    return printInline(value, inFlow);
  }

  /** A scalar joins the scalars at the top of a map, where it is seen. Anything else goes last. */
  private addToBlock(members: Member[], step: string | number, value: Json): TextEdit[] {
    const { text, lineBreak } = this;
    const [first] = members;
    if (!first) return [];
    const indent = ' '.repeat(first.start - lineStart(text, first.start));
    const printed = this.block(step, value, first.start);
    const goesLast = typeof step === 'number' || isCollection(value) || members.some((one) => one.step === undefined);
    const firstNested = goesLast ? -1 : members.findIndex(({ node }) => isCollection(node.value));
    const previous = firstNested < 0 ? members.at(-1) : members[firstNested - 1];
    if (previous)
      return [splice(lineEnd(text, previous.end), lineEnd(text, previous.end), lineBreak + indent + printed)];
    if (!this.startsLine(first.start)) return [splice(first.start, first.start, printed + lineBreak + indent)];
    const start = this.aboveComments(lineStart(text, first.start));
    return [splice(start, start, indent + printed + lineBreak)];
  }

  private addToFlow(members: Member[], step: string | number, value: Json): TextEdit[] {
    const { text } = this;
    const last = members.at(-1);
    if (!last) return [];
    const print = (one: Json) => (this.style === 'json' ? this.json(one, last.start) : printInline(one, true));
    const printed = typeof step === 'number' ? print(value) : `${print(step)}: ${print(value)}`;
    if (!this.startsLine(last.start)) return [splice(last.end, last.end, `, ${printed}`)];
    const line = this.lineBreak + text.slice(lineStart(text, last.start), last.start) + printed;
    const end = lineEnd(text, last.end);
    const rest = text.slice(last.end, end);
    if (/^\s*,\s*(#|$)/.test(rest)) return [splice(end, end, `${line},`)];
    return /^\s*#/.test(rest) ? [splice(last.end, end, `,${rest}${line}`)] : [splice(last.end, last.end, `,${line}`)];
  }

  private removeFromBlock({ start, end }: Member, next: Member | undefined): TextEdit[] {
    if (this.startsLine(start)) return [this.removeLines(start, end)];
    // It shares its line with a dash, which the next member takes over unless comments lie between.
    const rest = lineEnd(this.text, end);
    return [
      next && this.text.slice(rest, next.start).trim() === '' ? splice(start, next.start) : splice(start - 1, rest),
    ];
  }

  private removeFromFlow({ start, end }: Member, previous: Member | undefined): TextEdit[] {
    const { text } = this;
    const comma = /^\s*,[ \t]*/.exec(text.slice(end))?.[0] ?? '';
    const after = end + comma.length;
    const isAlone = this.startsLine(start) && /^\s*(#|$)/.test(text.slice(after, lineEnd(text, after)));
    const own = isAlone ? this.removeLines(start, after) : splice(start, after);
    if (comma || !previous) return [own];
    const earlier = text.indexOf(',', previous.end);
    return isAlone || text.slice(earlier, start).includes('#')
      ? [splice(earlier, earlier + 1), own]
      : [splice(earlier, end)];
  }

  private removeLines(start: number, end: number): TextEdit {
    const { text } = this;
    const to = lineEnd(text, end);
    return splice(lineStart(text, start), Math.min(text.length, to + (text.startsWith('\r\n', to) ? 2 : 1)));
  }

  /** A member in block style, for the column of an offset, with its first line not indented. */
  private block(step: string | number, value: Json, at: number): string {
    const head = typeof step === 'number' ? '-' : `${printInline(step)}:`;
    if (this.style === 'inline') return `${head} ${printInline(value)}`;
    const indent = ' '.repeat(at - lineStart(this.text, at));
    const lines = printYaml(typeof step === 'number' ? [value] : { [step]: value })
      .slice(0, -1)
      .split('\n');
    return lines.map((line, index) => (index > 0 && line ? indent + line : line)).join(this.lineBreak);
  }

  private json(value: Json, at: number): string {
    const unit = /\n([ \t]+)/.exec(this.text)?.[1] ?? '';
    const indent = /^[ \t]*/.exec(this.text.slice(lineStart(this.text, at), at))?.[0] ?? '';
    return JSON.stringify(value, undefined, unit).replaceAll('\n', this.lineBreak + indent);
  }

  private startsLine(offset: number): boolean {
    return this.text.slice(lineStart(this.text, offset), offset).trim() === '';
  }

  private aboveComments(line: number): number {
    let top = line;
    while (top > 1) {
      const above = lineStart(this.text, top - this.lineBreak.length);
      if (!this.text.slice(above, top).trimStart().startsWith('#')) break;
      top = above;
    }
    return top;
  }
}

function membersOf(parent: Collection): Member[] {
  if (parent.kind === 'map')
    return parent.entries.map(({ start, end, name, node }) => ({
      start,
      end: node.end,
      step: name,
      node,
      headEnd: end,
    }));
  return parent.items.map((node, step) => {
    const start = parent.starts[step] ?? node.start;
    return { start, end: node.end, step, node, headEnd: start };
  });
}
