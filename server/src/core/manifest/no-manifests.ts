import type { Unreadable } from './manifest';
import { refusalsAmong } from './read';
import { longText } from './recognize';
import { isJson, piecesOf } from './split';

/** What is left where manifests were expected. Its syntax error or missing `kind` would mislead. */
const leftovers = [
  [/^\s*$/, 'This is empty. See whether the program that should have written it has failed.'],
  [/^version https:\/\/git-lfs\./, 'This is a Git LFS pointer, not the file itself. Run git lfs pull.'],
  [/^(\0[^\0]|[^\0]\0){4}/, 'This is UTF-16 without a byte-order mark, which kubectl cannot read. Save it as UTF-8.'],
  [/^\s*error\b/i, 'This is an error message, not a manifest. See why the program that wrote it has failed.'],
] as const;

/**
 * Why text without manifests will not do where the user has named it. Undefined if it holds only comments, separators
 * and empty lists, which kubectl takes as long as it is given an object elsewhere.
 */
export function whyNoManifests(text: string): Unreadable | undefined {
  const message = leftovers.find(([sign]) => sign.test(text))?.[1];
  if (message) return { reason: 'stray', message, span: { start: 0, end: 0 } };
  const pieces = piecesOf(text, (braced) => braced.length >= longText || isJson(braced));
  const [first] = refusalsAmong(pieces, text);
  return first;
}
