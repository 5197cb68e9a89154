import type { Json } from '../../core/json';
import type { Splitter } from './dump';

const [quote, backslash, openBrace, closeBrace, openBracket, closeBracket] = Array.from('"\\{}[]', (c) =>
  c.charCodeAt(0),
);

/** Cuts JSON documents into their `items` and the rest, so that a dump never has to fit in one string. */
export class JsonSplitter implements Splitter {
  private depth = 0;
  /** The depth directly inside the list of items, while in it. */
  private listDepth?: number;
  private inString = false;
  private escaped = false;
  private envelope = '';
  private item = '';

  constructor(
    private readonly onItem: (item: Json) => void,
    private readonly onDocument: (document: Json) => void,
  ) {}

  write(text: string): void {
    let start = 0;
    const take = (end: number) => text.slice(start, (start = end));
    for (let at = this.nextBracket(text, 0); at < text.length; at = this.nextBracket(text, at + 1)) {
      const code = text.charCodeAt(at);
      if (code === openBrace || code === openBracket) {
        if (this.depth === this.listDepth) take(at);
        else if (code === openBracket && this.depth <= 1) {
          this.envelope += take(at + 1);
          if (this.depth === 0 || /"items"\s*:\s*\[$/.test(this.envelope.slice(-64))) this.listDepth = this.depth + 1;
        }
        this.depth++;
      } else {
        if (this.depth === this.listDepth) {
          take(at);
          this.listDepth = undefined;
        }
        if (--this.depth === this.listDepth) {
          this.onItem(parse(this.item + take(at + 1)));
          this.item = '';
        } else if (this.depth <= 0) {
          this.onDocument(parse(this.envelope + take(at + 1)));
          this.envelope = '';
        }
      }
    }
    if (this.listDepth === undefined) this.envelope += take(text.length);
    else if (this.depth > this.listDepth) this.item += take(text.length);
  }

  end(): void {
    if (this.depth > 0 || this.envelope.trim()) throw new SyntaxError('it ends in the middle of its JSON');
  }

  private nextBracket(text: string, from: number): number {
    let { inString, escaped } = this;
    let at = from;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (escaped) escaped = false;
      else if (code === quote) inString = !inString;
      else if (inString) escaped = code === backslash;
      else if (code === openBrace || code === closeBrace || code === openBracket || code === closeBracket) break;
    }
    this.inString = inString;
    this.escaped = escaped;
    return at;
  }
}

/** The parser's own message quotes the text, which may be a Secret. */
function parse(text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    throw new SyntaxError('it is not valid JSON');
  }
}
