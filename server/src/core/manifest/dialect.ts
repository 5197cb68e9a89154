import { CST, type Parser } from 'yaml';
import { causes } from './syntax-errors';
import { YamlError } from './yaml-error';

const tagSyntax = /^(!<[^\s>]+>|(!!(?=.)|!)([\w;/?:@&=+$.~*'()-]|%[0-7][\da-fA-F])*)$/;

/** Watches the lexemes of a document for what YAML 1.2 allows, but kubectl refuses or reads otherwise. */
export class Dialect {
  /** The first one found. */
  fault?: YamlError;
  private flowDepth = 0;
  private isScalarNext = false;
  /** The last lexeme that was not white space. */
  private previous: CST.TokenType | 'block-scalar' | null = null;
  private previousStart = 0;
  /** Whether the line so far holds only indentation and the `- ` and `? ` that open blocks. */
  private isInIndentation = true;

  constructor(private readonly text: string) {}

  /** To be called before the parser gets the lexeme. */
  inspect(lexeme: string, parser: Parser): void {
    if (lexeme === CST.DOCUMENT) return;
    if (lexeme === CST.SCALAR) {
      this.isScalarNext = true;
      return;
    }
    const isBlockScalar = this.isScalarNext && parser.stack.at(-1)?.type === 'block-scalar';
    const type = isBlockScalar ? 'block-scalar' : this.isScalarNext ? 'scalar' : CST.tokenType(lexeme);
    const message = this.fault ? undefined : this.objection(type, lexeme, parser);
    if (message) this.fault = new YamlError(message, type === 'map-value-ind' ? this.previousStart : parser.offset);

    this.isScalarNext = false;
    if (type === 'space' || type === 'byte-order-mark') return;
    if (type === 'flow-map-start' || type === 'flow-seq-start') this.flowDepth++;
    if (type === 'flow-map-end' || type === 'flow-seq-end') this.flowDepth--;
    const opensBlock = type === 'seq-item-ind' || type === 'explicit-key-ind' || type === 'map-value-ind';
    this.isInIndentation = type === 'newline' || isBlockScalar || (this.isInIndentation && opensBlock);
    if (type !== 'newline') this.previous = type;
    if (type !== 'newline' && type !== 'comment') this.previousStart = parser.offset;
  }

  private objection(type: typeof this.previous, lexeme: string, parser: Parser): string | undefined {
    switch (type) {
      case 'space':
        return this.isIndentingTab(lexeme, parser) ? causes.tab : undefined;
      case 'block-scalar':
        return /^[ \n]*\t/.test(lexeme) && !statesIndentation(parser) ? causes.tab : undefined;
      case 'scalar':
        if (this.flowDepth === 0) return undefined;
        if (/^:|\?/.test(lexeme)) return 'in brackets, text with ? or a leading : needs quotes';
        return lexeme.match(/(?<=\n) *\t/g)?.some((lead) => lead.length - 1 <= blockColumn(parser))
          ? causes.tab
          : undefined;
      case 'double-quoted-scalar':
        return hasForeignEscape(lexeme) ? causes.badEscape : undefined;
      case 'anchor':
      case 'alias':
        return /^.[\w-]+$/.test(lexeme) ? undefined : 'a value that starts with * or & needs quotes';
      case 'tag':
        return tagSyntax.test(lexeme) && /\s/.test(this.text.charAt(parser.offset + lexeme.length))
          ? undefined
          : 'a value that starts with ! needs quotes';
      case 'map-value-ind':
        return this.isBelowItsKey(parser) ? causes.noColon : undefined;
      case 'directive-line':
        return 'it starts with a % directive, such as %YAML';
      default:
        return undefined;
    }
  }

  /** Only a key that starts with `? ` may have its colon on a later line. */
  private isBelowItsKey({ offset, stack }: Parser): boolean {
    if (!this.text.slice(this.previousStart, offset).includes('\n')) return false;
    const column = this.columnOf(offset);
    const isAligned = (token: CST.Token) =>
      token.type === 'flow-collection' || (token.type === 'block-map' && token.indent === column);
    return !stack.some((token) => isAligned(token) && hasExplicitKey(token));
  }

  /** After unquoted text, which a further line might continue, a tab may stand to the right of the block's column. */
  private isIndentingTab(space: string, parser: Parser): boolean {
    if (!this.isInIndentation || !space.includes('\t')) return false;
    if (this.previous !== 'scalar') return this.flowDepth === 0;
    return this.columnOf(parser.offset + space.indexOf('\t')) <= blockColumn(parser);
  }

  private columnOf(offset: number): number {
    return offset - this.text.lastIndexOf('\n', offset) - 1;
  }
}

function blockColumn({ stack }: Parser): number {
  return stack.findLast((token) => token.type === 'block-map' || token.type === 'block-seq')?.indent ?? -1;
}

function hasExplicitKey(token: CST.Token): boolean {
  const item = 'items' in token ? token.items.at(-1) : undefined;
  return item?.start.some(({ type }) => type === 'explicit-key-ind') ?? false;
}

function statesIndentation({ stack }: Parser): boolean {
  const scalar = stack.at(-1);
  const header = scalar?.type === 'block-scalar' ? scalar.props[0] : undefined;
  return header?.type === 'block-scalar-header' && /\d/.test(header.source);
}

/** JSON's `\/` and surrogate pairs. */
function hasForeignEscape(quoted: string): boolean {
  return quoted.includes('\\') && /\\(\/|(u|U0000)[dD][89a-fA-F])/.test(quoted.replaceAll('\\\\', ''));
}
