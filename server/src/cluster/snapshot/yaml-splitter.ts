import { child, type Json, listAt } from '../../core/json';
import { dumpedValue } from '../../core/manifest/dumped';
import { YamlError } from '../../core/manifest/yaml-error';
import type { Splitter } from './dump';

interface Part {
  lines: string[];
  firstLine: number;
}

/** Cuts YAML documents into their `items` and the rest, going by kubectl's layout: each item's dash begins a line. */
export class YamlSplitter implements Splitter {
  private unfinished = '';
  private lineNumber = 0;
  private inList = false;
  private hasApiVersion = false;
  private envelope: Part = { lines: [], firstLine: 1 };
  private item?: Part;

  constructor(
    private readonly onItem: (item: Json) => void,
    private readonly onDocument: (document: Json) => void,
  ) {}

  write(text: string): void {
    const lines = text.split('\n');
    lines[0] = this.unfinished + (lines[0] ?? '');
    this.unfinished = lines.pop() ?? '';
    for (const line of lines) this.read(line.endsWith('\r') ? line.slice(0, -1) : line);
  }

  end(): void {
    if (this.unfinished) this.write('\n');
    this.read('---');
  }

  private read(line: string): void {
    this.lineNumber++;
    if (line === '' || line.startsWith(' ') || line.startsWith('#')) {
      (this.item ?? this.envelope).lines.push(line);
      return;
    }
    if (this.item) listAt(parse(this.item)).forEach((item) => this.onItem(item));
    this.item = undefined;
    if (this.inList && /^-( |$)/.test(line)) {
      this.item = { lines: [line], firstLine: this.lineNumber };
      return;
    }
    this.inList = line === 'items:';
    const isSeparator = /^---(\s|$)/.test(line);
    // kubectl prints no separator, so output appended with `>>` is known only by its first key.
    if (isSeparator || (line.startsWith('apiVersion:') && this.hasApiVersion)) this.endDocument();
    this.hasApiVersion ||= line.startsWith('apiVersion:');
    this.envelope.lines.push(isSeparator ? '' : line);
  }

  private endDocument(): void {
    const document = parse(this.envelope);
    // kubectl prints a list's kind after its items.
    if (child(document, 'items') === null && !child(document, 'kind'))
      throw new SyntaxError('it ends in the middle of its list');
    this.onDocument(document);
    this.envelope = { lines: [], firstLine: this.lineNumber };
    this.hasApiVersion = false;
  }
}

function parse({ lines, firstLine }: Part): Json {
  const text = `${lines.join('\n')}\n`;
  const value = dumpedValue(text);
  if (!(value instanceof YamlError)) return value;
  const line = firstLine + text.slice(0, value.offset).split('\n').length - 1;
  throw new SyntaxError(`it is not valid YAML near line ${line}`);
}
