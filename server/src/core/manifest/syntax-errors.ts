import type { ErrorCode, YAMLError } from 'yaml';
import { YamlError } from './yaml-error';

// The library's messages can quote the file, which may be a Secret. They are matched here, and never shown.

/** The causes that more than one check finds. */
export const causes = {
  noColon: 'a key needs a colon and a space after it',
  badEscape: 'a backslash in double quotes starts no valid escape',
  tab: 'a tab is used as indentation',
  trailingText: 'text follows a finished value',
} as const;

const byMessage: [RegExp, string][] = [
  [/^Missing closing/, 'a quote is not closed'],
  [/^Flow (map|sequence) .*end with/, 'a bracket is not closed'],
  [/^Missing , |^Block collections are not allowed/, 'a comma or a closing bracket is missing'],
  [/^Implicit map keys|^Missing space after :/, causes.noColon],
  [/^Nested mappings/, 'a value holds ": " without quotes, or the next line is indented too far'],
  [/^Unexpected block-seq-ind/, 'a list cannot start on the line of its key'],
  [/^Block scalar header|^Not a YAML token/, 'text must start on the line after | or >'],
  [/^Unexpected \S+ at node end/, causes.trailingText],
  [/^Unexpected (,|empty item|flow-\w+-end)/, 'a comma or bracket is out of place'],
];

const byCode: Partial<Record<ErrorCode, string>> = {
  ALIAS_PROPS: 'an alias has an anchor or a tag',
  BAD_DQ_ESCAPE: causes.badEscape,
  BAD_SCALAR_START: 'a value that starts with punctuation needs quotes',
  KEY_OVER_1024_CHARS: 'a key is longer than 1,024 characters',
  MULTILINE_IMPLICIT_KEY: causes.noColon,
  MULTIPLE_ANCHORS: 'a value has two anchors',
  MULTIPLE_TAGS: 'a value has two tags',
  TAB_AS_INDENT: causes.tab,
};

/** The earliest of the library's errors and ours, in our words. */
export function firstFault(errors: YAMLError[], ours: YamlError | undefined, text: string): YamlError | undefined {
  const error = errors.find((each) => !isAllowed(each, text));
  if (!error || (ours && ours.offset <= error.pos[0])) return ours;
  const message = byMessage.find(([pattern]) => pattern.test(error.message))?.[1] ?? byCode[error.code];
  return new YamlError(message ?? 'a line is not indented like its neighbours', error.pos[0]);
}

/** kubectl takes any tag, a comment with no space before it, and `\'` for a quote. */
function isAllowed({ code, message, pos }: YAMLError, text: string): boolean {
  if (code === 'BAD_DQ_ESCAPE') return text[pos[0] + 1] === "'";
  return code === 'TAG_RESOLVE_FAILED' || message.startsWith('Comments must be separated');
}
