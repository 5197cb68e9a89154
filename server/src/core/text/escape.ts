import { quote } from 'shlex';

// Control characters move a terminal's cursor, and the bidirectional ones reorder what is shown.
const invisible = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** One line that is safe to print: whatever would act rather than show is spelled out. */
export function plainText(text: string): string {
  return text.replace(invisible, (character) => {
    if (character === '\n') return '\\n';
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

/** Text that Markdown shows as it is: no emphasis, link, autolink, HTML or icon. */
export function markdownText(text: string): string {
  return plainText(text).replace(/[\\`*_{}[\]()<>#+!|~&$@]|:(?=\/\/)|(?<=www)\.|^[-=]|(?<=^\d+)\./gi, '\\$&');
}

export function markdownCode(text: string): string {
  const line = plainText(text) || ' ';
  const longestRun = (line.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** A command for a POSIX shell, on one line, in which each word stays one word. */
export function shellCommand(...words: string[]): string {
  return words.map((word) => quote(plainText(word))).join(' ');
}
