import type { Wording } from '../core/text/known-wording';

// A complaint is a renderer's error output. It can quote any part of the input in any encoding, so none is passed on.

export const repeatedKey = /key .* already (defined|set)/;

/** Go's YAML libraries, which both renderers use. */
export const yamlWordings: Wording[] = [
  /did not find expected (key|node content|'-' indicator|',' or '[\]}]'|comment or line break|alphabetic or numeric character|hexdecimal number|<document start>)/,
  /could not find expected ':'/,
  /(mapping values|mapping keys|block sequence entries) are not allowed in this context/,
  /found (character that cannot start any token|unexpected (end of stream|document indicator)|unknown escape character)/,
  /found a tab character (that violates indentation|where an indentation space is expected)/,
  /control characters are not allowed|(invalid (leading|trailing)|incomplete) UTF-8 octet/,
  [/unknown anchor /, 'a value starts with *, which names an unknown anchor. Quote it'],
  [repeatedKey, 'a key is repeated. See whether a --- is missing'],
  [/invalid map key/, 'a map or a list stands where a key should. See whether a value needs quotes'],
  [/cannot decode !!/, 'a value does not fit its tag'],
  [/cannot unmarshal/, 'a value has the wrong type, such as text where a map belongs'],
];

/** What `runProgram` says of a program that failed in silence. */
export const silentEnd = /^it ended with (SIG[A-Z]+|status \d+)/;

export function withheld(command: string): string {
  return `its message is not shown, because it may quote a Secret's values. Run \`${command}\` to read it`;
}
