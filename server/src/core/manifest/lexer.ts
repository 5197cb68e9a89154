import { CST, Lexer, type Parser } from 'yaml';

/** The private parts of `Lexer` that we override. They are why package.json pins the version of `yaml`. */
interface LexerInternals extends Pick<Lexer, 'lex'> {
  indentNext: number;
  blockScalarKeep: boolean;
  parseQuotedScalar(): unknown;
  parseFlowCollection(): unknown;
}

/** kubectl lets quoted text and brackets continue at any indentation, and many real files do. */
class LooseLexer extends (Lexer as unknown as new () => LexerInternals) {
  override parseQuotedScalar(): unknown {
    this.indentNext = 0;
    return super.parseQuotedScalar();
  }

  override parseFlowCollection(): unknown {
    this.indentNext = 0;
    return super.parseFlowCollection();
  }
}

/** In `[cat, -]` and `[a:, b]`, the sign before the comma or bracket is text to kubectl, and syntax to the library. */
const signsInText = /-(?=[,\]}])|(?<=[^\s"',[\]{}]):(?=[,[\]{}])/g;

/** The library's lexemes, cut where kubectl would cut them. Each must go to `parser` before the next is asked for. */
export function* lexemesFor(parser: Parser, text: string): Generator<string> {
  const lexer = new LooseLexer();
  let previous = '';
  for (const lexeme of lexer.lex(text.replace(signsInText, '_'))) {
    const { offset } = parser;
    // kubectl reads no more of a document after a `...` line.
    if (lexeme === '...' && (offset === 0 || text[offset - 1] === '\n') && /\s/.test(text.charAt(offset + 3))) return;
    if (previous !== CST.SCALAR && (lexeme.startsWith('|') || lexeme.startsWith('>')))
      prepareBlockScalar(lexeme, lexer, parser);
    const isMarker = lexeme === CST.DOCUMENT || lexeme === CST.SCALAR || lexeme === CST.FLOW_END;
    yield isMarker ? lexeme : text.slice(offset, offset + lexeme.length);
    previous = lexeme;
  }
}

function prepareBlockScalar(header: string, lexer: LooseLexer, parser: Parser): void {
  // The lexer drops blank last lines by the first line's indentation, even where the header states another.
  lexer.blockScalarKeep ||= /\d/.test(header);
  const parent = parser.stack.at(-1);
  if (parent?.type !== 'block-map' && parent?.type !== 'block-seq') return;
  // kubectl lets `|` stand right below its key or dash, where Helm's `toYaml` and `indent` often put it.
  const position = parser as unknown as { indent: number };
  if (position.indent === parent.indent) position.indent++;
  lexer.indentNext = parent.indent + 1;
}
