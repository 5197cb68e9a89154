/**
 * Why a document cannot be read. The message never quotes the document. Thrown inside the parser and returned from it.
 */
export class YamlError extends Error {
  constructor(
    message: string,
    readonly offset: number,
    readonly reason: 'syntax' | 'limit' = 'syntax',
  ) {
    super(message);
  }
}

export function isBreak(character: string): boolean {
  return (
    character === '\n' ||
    character === '\r' ||
    (character > '~' && (character === '\u0085' || character === '\u2028' || character === '\u2029'))
  );
}

export function isBlank(character: string): boolean {
  return character === ' ' || character === '\t';
}

/** A position in a document, and the white space and comments between its tokens. */
export class Scanner {
  offset = 0;
  lineStart = 0;
  /** How many flow collections are open. */
  flowDepth = 0;
  /** Whether a block mapping or sequence may begin here: at the start of a line, or after `- ` or `? `. */
  mayOpenBlock = true;

  constructor(readonly text: string) {}

  get column(): number {
    return this.offset - this.lineStart;
  }

  /** The empty string at the end. */
  peek(ahead = 0): string {
    return this.text.charAt(this.offset + ahead);
  }

  isSpace(ahead = 0): boolean {
    const character = this.peek(ahead);
    return character === '' || isBlank(character) || isBreak(character);
  }

  /** `-`, `?` and `:` are indicators only before white space, except that in flow style the last two always are. */
  atIndicator(character: '-' | '?' | ':'): boolean {
    return this.peek() === character && (this.isSpace(1) || (this.flowDepth > 0 && character !== '-'));
  }

  /** The end of the text, or a `...` line, after which kubectl reads no more of the document. */
  atEnd(): boolean {
    const { text, offset } = this;
    return offset >= text.length || (offset === this.lineStart && text.startsWith('...', offset) && this.isSpace(3));
  }

  /** Moves past a sticky pattern that holds no line break. */
  skip(pattern: RegExp): void {
    pattern.lastIndex = this.offset;
    if (pattern.test(this.text)) this.offset = pattern.lastIndex;
  }

  take(pattern: RegExp): string {
    const start = this.offset;
    this.skip(pattern);
    return this.text.slice(start, this.offset);
  }

  takeLine(): string {
    return this.take(/[^\n\r\u0085\u2028\u2029]*/y);
  }

  /** Moves past a line break and gives what it means in a scalar. */
  takeBreak(): string {
    const character = this.peek();
    // kubectl turns CRLF into LF before it parses, so a file that was converted twice still has single breaks.
    if (character === '\r') this.skip(/\r\r?\n|\r/y);
    else this.offset++;
    this.lineStart = this.offset;
    return character >= '\u2028' ? character : '\n';
  }

  skipToToken(): void {
    for (;;) {
      const character = this.peek();
      if (character === ' ') this.offset++;
      else if (character === '#') this.takeLine();
      else if (isBreak(character)) {
        this.takeBreak();
        this.mayOpenBlock = true;
      } else if (character !== '\t') return;
      else if (this.flowDepth > 0 || !this.mayOpenBlock) this.offset++;
      else throw this.tabError();
    }
  }

  error(message: string, offset = this.offset): YamlError {
    return new YamlError(message, offset);
  }

  tabError(): YamlError {
    return this.error('a tab is used as indentation');
  }
}
