import { parseDocument } from 'yaml';
import { type Json, listAt } from '../../core/json';
import type { Splitter } from './dump';

/** Cuts YAML documents into their `items` and the rest, going by kubectl's layout: each item's dash begins a line. */
export class YamlSplitter implements Splitter {
  private unfinished = '';
  private lineNumber = 0;
  private inList = false;
  private envelope = { lines: [] as string[], firstLine: 1 };
  private item?: { lines: string[]; firstLine: number };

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
    if (/^---(\s|$)/.test(line)) {
      this.onDocument(parse(this.envelope));
      this.envelope = { lines: [], firstLine: this.lineNumber + 1 };
    } else this.envelope.lines.push(line);
  }
}

function parse({ lines, firstLine }: { lines: string[]; firstLine: number }): Json {
  const document = parseDocument(`${lines.join('\n')}\n`, { uniqueKeys: false });
  const [error] = document.errors;
  if (error) throw new SyntaxError(`it is not valid YAML near line ${firstLine - 1 + (error.linePos?.[0].line ?? 1)}`);
  return document.toJS() as Json;
}
