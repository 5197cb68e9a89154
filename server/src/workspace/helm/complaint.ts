import { knownWording, type Wording } from '../../core/text/known-wording';
import { silentEnd, withheld, yamlWordings } from '../complaint';

const template = String.raw`[\w.-]+/((?:charts/[\w.-]+/)*templates/[\w./-]+)`;
const failedAt = new RegExp(String.raw`^(?:template: |(?:parse|execution) error at \()?${template}(:\d+)?`);
const includedAt = new RegExp(String.raw`error calling include:\s+(?:template: )?${template}(:\d+)`, 'g');
const badOutput = new RegExp(`^YAML parse error on ${template}`);

const templateWordings: Wording[] = [
  [/nil pointer evaluating/, 'nil pointer: a value on the way to this field is not set'],
  [/can't evaluate field/, "can't evaluate a field of a value that is not a map"],
  [/range can't iterate over/, "range can't iterate over a value that is neither a list nor a map"],
  [
    /wrong type for value; expected (string|int|bool|map)|invalid value; expected (string|int|bool|map)/,
    'a value is not set or has the wrong type: expected $1$2',
  ],
  [/no template "|template "[^"]*" not defined/, 'the named template is not defined'],
  [/function ".*" not defined/, 'the function is not defined'],
  /wrong number of args|undefined variable|incompatible types for comparison|index of (untyped nil|nil pointer)/,
  /index out of range|len of nil pointer|missing value for (if|range|with|command)/,
  /unexpected (EOF|\{\{(end|else)\}\})|unclosed (action|comment|left paren)|unterminated (raw )?quoted string/,
  [/bad character/, 'a name has a character that needs `index`, such as -'],
  [/unexpected .* in (operand|command)/, 'an action has a syntax error'],
  [/error calling (?!include)([a-z][A-Za-z0-9]*):/, 'the function $1 failed'],
];

const chartWordings: Wording[] = [
  [/missing in charts\/ directory: [\w.-]+(, [\w.-]+)*/, 'dependencies are $0. Run `helm dependency build`'],
  /Chart\.yaml file is missing|library charts are not installable/,
  /chart\.metadata\.(name|version|apiVersion|type) (is required|must be application or library)/,
  [/chart\.metadata\.(name|version) ".*" is (invalid|not allowed)/, 'the $1 in Chart.yaml is $2'],
  /chart requires kubeVersion: [\d\s.<>=~^|,xv*-]+ which is incompatible with Kubernetes v[\d.]+/,
  [/invalid release name/, 'the release name is invalid: it takes at most 53 lower-case letters, digits and dashes'],
  [/values don't meet the specifications of the schema/, 'the values do not fit values.schema.json'],
  /no such file or directory|permission denied/,
  silentEnd,
];

/** Where and why `helm template` failed, in words that hold no value: any of them can be meant for a Secret. */
export function explainHelm(output: string, actions: string, valuesFiles: readonly string[]): string {
  const complaint = output.slice(Math.max(0, output.search(/^Error: /m))).replace(/^Error: /, '');
  const unknown = withheld('helm template');
  const line = /yaml: line (\d+):/.exec(complaint)?.[1];

  const [, rendered] = badOutput.exec(complaint) ?? [];
  if (rendered) {
    const where = line ? `, near line ${line} of the rendered document` : '';
    return `${rendered} does not render as YAML${where}: ${knownWording(complaint, yamlWordings) ?? unknown}`;
  }
  const failed = failedAt.exec(complaint);
  if (failed) {
    const [, file = '', position = ''] = [...complaint.matchAll(includedAt)].at(-1) ?? failed;
    return `${file}${position}: ${templateCause(complaint, actions) ?? unknown}`;
  }
  const file = valuesFiles.find((name) => complaint.includes(name)) ?? chartFileIn(complaint);
  const cause = knownWording(complaint, [...chartWordings, ...yamlWordings]) ?? unknown;
  return file ? `${file}${line ? `:${line}` : ''}: ${cause}` : cause;
}

function chartFileIn(complaint: string): string | undefined {
  const file = /cannot load ((?:values|Chart|requirements)\.(?:yaml|lock))/.exec(complaint)?.[1];
  const subchart = /^error unpacking (?:subchart )?([\w.-]+) in /.exec(complaint)?.[1];
  return file && subchart ? `charts/${subchart}/${file}` : file;
}

/** `tpl` runs values as templates, so even a name is repeated only if the chart's own code has it. */
function templateCause(complaint: string, actions: string): string | undefined {
  const [, raised] = /^execution error at \(.*?\): (.*)/s.exec(complaint) ?? [];
  if (raised !== undefined) return authorsMessage(raised, actions);
  const cause = knownWording(complaint, templateWordings);
  const names = complaint.matchAll(/ at <([$.][\w.]*)>|(?:function|template|variable) "([\w.$-]+)"/g);
  const words = new Set(actions.match(/[\w.$-]+/g));
  const name = Array.from(names, ([, field, other = '']) => field ?? other).findLast((one) => words.has(one));
  return cause && name ? `${cause} (${name})` : cause;
}

/** The text that the chart gives to `required` or `fail`, as it is written there, so without what is filled in. */
function authorsMessage(raised: string, actions: string): string | undefined {
  const calls = actions.matchAll(/\b(?:required|fail)\s+(?:\(\s*printf?\s+)?(?:"((?:[^"\\]|\\.)*)"|`([^`]*)`)/g);
  const fixedPart = (literal: string): string => literal.replace(/[%\\].*/s, '');
  return Array.from(calls, ([, quoted, raw = '']) => quoted ?? raw)
    .filter((literal) => fixedPart(literal) !== '' && raised.startsWith(fixedPart(literal)))
    .sort((a, b) => fixedPart(b).length - fixedPart(a).length)[0]
    ?.replace(/\s+/g, ' ')
    .trim();
}
