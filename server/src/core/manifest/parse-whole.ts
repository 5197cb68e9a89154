import { type Pausable, withoutPause } from '../pausable';
import { compose } from './compose';
import { LineFeedText } from './line-breaks';
import { syntaxOf } from './syntax';
import type { Node } from './tree';
import { YamlError } from './yaml-error';

const forbidden = /[^\t\n -~\u00a0-\ufffd]/;

/** A document with the place of its every part. The offsets of its nodes count from `offset`. */
export function parseWhole(text: string, isJson: boolean, offset = 0): Node | YamlError {
  return withoutPause(parsingWhole(text, isJson, offset));
}

export function* parsingWhole(text: string, isJson: boolean, offset = 0): Pausable<Node | YamlError> {
  const lines = new LineFeedText(text, isJson, offset);
  try {
    if (!isJson) checkCharacters(lines.text);
    const syntax = yield* syntaxOf(withoutSeparator(lines.text), isJson);
    yield;
    return compose(syntax, lines);
  } catch (error) {
    if (error instanceof YamlError)
      return new YamlError(error.message, lines.originalOffset(error.offset), error.reason);
    throw error;
  }
}

function checkCharacters(text: string): void {
  const control = text.search(forbidden);
  if (control >= 0) throw new YamlError('it holds a control character', control);
  if (/^---(?![ \t]*[#\n])/.test(text)) throw new YamlError('only a comment may follow --- on its line', 0);
}

/** kubectl cuts the `---` off, so that a byte-order mark can follow it. As a comment, it keeps every offset. */
function withoutSeparator(text: string): string {
  return text.startsWith('---') ? `#${text.slice(1)}` : text;
}
