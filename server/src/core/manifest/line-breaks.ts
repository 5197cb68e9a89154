import { lastAtOrBefore } from './positions';

/** kubectl turns CRLF into LF before it parses, so a file that was converted twice still has single breaks. */
const otherBreaks = /\r\r?\n|[\r\u0085\u2028\u2029]/g;

/** kubectl ends a line at these too, but keeps them in a value, where it would fold or normalise other breaks. */
export const separators: RegExp = /[\u2028\u2029]/;

/** A document with LF for all that kubectl takes as a line break: `yaml` knows only LF and CRLF. */
export class LineFeedText {
  readonly text: string;
  /** One offset into `text` for each character that was dropped there. */
  private readonly dropped: number[] = [];
  private readonly separators = new Map<number, string>();

  constructor(
    original: string,
    isJson: boolean,
    private readonly start: number,
  ) {
    const text = original.replace(isJson ? /\r\n?/g : otherBreaks, (lineBreak, originalOffset: number) => {
      const offset = originalOffset - this.dropped.length;
      if (separators.test(lineBreak)) this.separators.set(offset, lineBreak);
      for (let extra = 1; extra < lineBreak.length; extra++) this.dropped.push(offset);
      return '\n';
    });
    this.text = original.endsWith('\n') ? text : `${text}\n`;
  }

  originalOffset(offset: number): number {
    return this.start + offset + lastAtOrBefore(this.dropped, offset - 1, Number) + 1;
  }

  /** A part of `text` with the separators that it had, or undefined if it had none. */
  withSeparators(start: number, end: number): string | undefined {
    if (this.separators.size === 0) return undefined;
    const part = this.text.slice(start, end).replace(/\n/g, (_, at: number) => this.separators.get(start + at) ?? '\n');
    return separators.test(part) ? part : undefined;
  }
}
