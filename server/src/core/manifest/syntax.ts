import { Composer, type CST, type ParsedNode, Parser } from 'yaml';
import type { Pausable } from '../pausable';
import { Dialect } from './dialect';
import { lexemesFor } from './lexer';
import { limits, nestedTooDeep } from './limits';
import { causes, firstFault } from './syntax-errors';
import { YamlError } from './yaml-error';

/** Every scalar stays text and every key stays in place: compose.ts gives them kubectl's meaning. */
const options = { schema: 'failsafe', resolveKnownTags: false, uniqueKeys: false, keepSourceTokens: true } as const;

const lexemesBetweenPauses = 1000;

/** The syntax tree of one document whose lines end in LF, or null for an empty one. Throws a `YamlError`. */
export function* syntaxOf(text: string, isJson: boolean): Pausable<ParsedNode | null> {
  const dialect = isJson ? undefined : new Dialect(text);
  const tokens = yield* tokensOf(text, dialect);
  const [document, second] = new Composer(options).compose(tokens, true, text.length);
  const fault = firstFault(document?.errors ?? [], dialect?.fault, text);
  if (fault) throw fault;
  if (second) throw new YamlError(causes.trailingText, second.range[0]);
  return document?.contents ?? null;
}

/** Feeds the parser lexeme by lexeme, to stop at a limit before the stack or the heap runs out. */
function* tokensOf(text: string, dialect: Dialect | undefined): Pausable<CST.Token[]> {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let count = 0;
  for (const lexeme of lexemesFor(parser, text)) {
    dialect?.inspect(lexeme, parser);
    for (const token of parser.next(lexeme)) tokens.push(token);
    // The stack also holds the document and a scalar.
    if (parser.stack.length > limits.nesting + 2) throw nestedTooDeep(parser.offset);
    if (++count > limits.tokens)
      throw new YamlError(`it is past the limit of ${limits.tokens.toLocaleString('en')} tokens`, 0, 'limit');
    if (count % lexemesBetweenPauses === 0) yield;
  }
  return [...tokens, ...parser.end()];
}
