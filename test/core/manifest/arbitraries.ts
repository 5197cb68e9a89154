import fc from 'fast-check';
import { stringify } from 'yaml';

/** How many times the usual number of cases each property test tries. */
export const scale = Number(process.env.KUBE_OWNERSHIP_TEST_YAML_SCALE ?? 1);

const typedWords =
  `y N yes No on OFF oN true True tRUE null Null ~ 0 -0 +1 007 08 0644 0o644 0O17 0x1F -0x1f 0b101 1_000 _1
  1. .5 -.5 1e3 1E-3 1e 1.5e+300 1e999 0.1.2 1:30 2001-12-14 2001-12-14T21:59:43Z 500m 1Gi = < - -a ?a :a a:b a#b ._5 .5_0
  18446744073709551616 0xFFFFFFFFFFFFFFFFF http://a/b?c=d 한국어 🚀 __proto__ constructor`.split(/\s+/);

const punctuation = [
  ...`\n\n\n   \t:-?#&*!|>'"%@\`,[]{}\\`,
  ': ',
  '- ',
  ' #',
  '\n  ',
  '\r\n',
  '...',
  '<<',
  '\u0085',
  '\u2028',
];

export const awkwardText = fc.oneof(
  fc.constantFrom(...typedWords),
  fc.string({ unit: fc.constantFrom(...punctuation, ...typedWords, 'word', 'two words'), maxLength: 8 }),
  fc.string({ unit: 'grapheme', maxLength: 5 }),
  fc.string({ unit: 'binary-ascii', maxLength: 5 }),
);

/** Of two keys that differ in type but not in name, such as `on` and `"true"`, kubectl keeps one at random. */
function hasDistinctKeys(map) {
  const keys = Object.keys(map);
  return keys.filter((key) => /^([-+.\d]|(y|n|yes|no|on|off|true|false)$)/i.test(key)).length <= 1;
}

export const json = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4, depthSize: 'medium' },
    fc.oneof(awkwardText, awkwardText, fc.constantFrom(null, true, false, 0.5, 1e21, 1e-7), fc.integer()),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(awkwardText, tie('value'), { maxKeys: 4, noNullPrototype: true }).filter(hasDistinctKeys),
  ),
})).value;

/** A `spec`, written by a YAML 1.2 library in one of its styles: it leaves unquoted much that kubectl takes as typed. */
const styled = fc
  .tuple(
    json,
    fc.record({
      indent: fc.integer({ min: 1, max: 4 }),
      indentSeq: fc.boolean(),
      lineWidth: fc.constantFrom(0, 10, 80),
      minContentWidth: fc.constant(0),
      collectionStyle: fc.constantFrom('any', 'any', 'flow'),
      defaultKeyType: fc.constant('PLAIN'),
      defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_FOLDED', 'BLOCK_LITERAL'),
    }),
  )
  .map(([value, style]) => stringify({ spec: value }, style));

export const handWritten = [
  'spec:\n  a: &a {x: 1, z: 2}\n  b: &b\n    x: 3\n    w: 4\n  c:\n    x: 0\n    <<: [*a, *b]\n    z: 5\n  d: *a\n',
  'spec:\n  <<: {a: 1}\n  "<<": 2\n  a: 3\n  a: 4\n  &k key: &v value\n  other: *k\n  *v : 1\n',
  'spec:\n  args: [\n  "a", b,\nc\n  ]\n  text: "one\ntwo \\\n  three\n\n  four"\n  more: \'it\'\'s\nso\'\n',
  'spec:\n- |+\n  kept\n\n- >-\n  folded\n  text\n\n    indented\n  again\n- |2 # comment\n    two\n- |\n- end\n',
  'spec:\n  - !!str 1\n  - !!int "2"\n  - !!float 3\n  - !!binary aGk=\n  - !local yes\n  - ! 4\n  - !!null\n  - !!map {a: 1}\n',
  'spec:\n  ? a\n  : - 1\n    - 2\n  ? |\n    b\n  c: {? d, e, f: , "g":h, i:j}\n  k: [l: 1, {m}, ? o]\n',
  'spec:\n  - - a\n    - b\n  -\n    c: 1 # one\n    # alone\n\n    d:\n    - e\n  - &x\n    f: plain\n      continued\n\n      text\n  - *x\n',
  'spec:\n  1: a\n  1.5: b\n  1e6: c\n  on: d\n  0x10: e\n  2001-01-01: f\n  tab:\tvalue\t# comment\n  e: "\\x41\\u00e9\\U0001F680\\_\\0"\n...\nrest: 1\n',
];

/** What kubectl reads, and a YAML 1.2 library refuses or reads otherwise. */
export const beyondYaml = [
  'spec: [kubectl, apply, -f, -]\n',
  'spec: {a: [done:, b:], c:}\n',
  'spec:\n  script:\n  |-\n    text\n  empty:\n  |-\n  next: 1\n',
  'spec:\n  a: "it\\\'s"# comment\n  b: "one\\\n\n    two"\n',
  'spec:\n  a: |2\n      deep\n     \n  b: 1\n',
  'spec:\r  a: 1\u0085  b: "c\r  d\u0085  e"\n',
  "spec:\n  a: 'b \u2028  c\n  \u2029\n  d' # e\u2028  f: |\n    g\u2028    h\n  i: j\u2028    k\n",
];

const raggedLine = fc
  .tuple(
    fc.constantFrom('', ' ', '  ', '    ', '    ', '    ', '      ', '\t', '  \t', '    \t'),
    fc.constantFrom('', '', '', 'a', 'b c ', '# c', '- d', 'e: f', 'k:', '"q"', '[x,', 'y]'),
  )
  .map((parts) => parts.join(''));

/** The start of a value, and then lines of any indentation. */
export const raggedSpec = fc
  .noBias(
    fc.tuple(
      fc.constantFrom(...'k: |,k: |+,k: >-,k: |2,k: a,k:,k: "a,k: [a,- |,- a,-,k: a # c,k: "a",- k: |'.split(',')),
      fc.array(raggedLine, { maxLength: 4 }),
      fc.constantFrom('', '\n', '\n  z: 1\n', '"\n', ']\n'),
    ),
  )
  .map(([head, lines, tail]) => `spec:\n  ${[head, ...lines].join('\n')}${tail}`);

/** Text as it is while someone types: valid YAML with a few characters added or dropped. */
export function mistyped(valid: fc.Arbitrary<string>) {
  const slip = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom('', '', 'a', ...punctuation));
  return fc.tuple(valid, fc.array(fc.noBias(slip), { minLength: 1, maxLength: 2 })).map(([text, slips]) =>
    slips.reduce((edited, [at, dropped, added]) => {
      const characters = [...edited];
      return characters.toSpliced(at % (characters.length + 1), dropped, added).join('');
    }, text),
  );
}

export const validSpec = fc.oneof(styled, styled, fc.constantFrom(...handWritten));
