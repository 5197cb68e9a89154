import { expect, it } from 'vitest';
import { traceLines } from '../../server/src/workspace/helm/template-lines';

/** The template's line for the output's line that is marked with `^`. */
function lineFor(template: string, output: string) {
  const span = traceLines(template, output.replace('^', ''))(output.indexOf('^'));
  return span && template.slice(0, span.start).split('\n').length;
}

it.each([
  ['a key with a value filled in', 'a:\n{{- if .x }}\n  b: {{ .b }}\n{{- end }}', 'a:\n  ^b: 1', 3],
  ['the same key under another', 'a:\n  name: x\nb:\n  name: x', 'a:\n  name: x\nb:\n  ^name: x', 4],
  ['the second item', 'a:\n- b: {{ .x }}\n- b: {{ .y }}', 'a:\n- b: 1\n- ^b: 2', 3],
  ['CRLF', 'a:\r\n  b: {{ .b }}\r\n', 'a:\r\n  ^b: 1\r\n', 2],
  ['what toYaml wrote', 'x: 1\na:\n  {{- toYaml .a | nindent 2 }}', 'x: 1\na:\n  b:\n    ^c: 1', 2],
  ['one of two branches', 'a:\n{{ if .x }}\n  b: {{ .x }}\n{{ else }}\n  b: 2\n{{ end }}', 'a:\n  ^b: 2', 1],
  ['an included item', 'a:\n- b: {{ .x }}\n{{ include "more" . }}', 'a:\n- b: 1\n- ^b: 2', 1],
  ['a key whose written value differs', 'a:\n{{ if .x }}\n  b: 1\n{{ else }}{{ .a }}{{ end }}', 'a:\n  ^b: 2', 1],
  ['a word in a list', 'a: 1\nb:\n- {{ .x }}', 'a: 1\nb:\n- ^x', 2],
  ['a document that is all included', '{{ include "all" . }}', '^a: 1', undefined],
])('traces %s', (_, template, output, line) => {
  expect(lineFor(template, output)).toBe(line);
});
