import { plainText } from '../core/text/escape';
import { valueLabel } from '../core/text/wording';
import type { IgnoredFields, IgnoreEntry } from '../engine';
import { colours, displayPath, objectLabel } from './terminal';

export function ignoredJson({ verdict, ...ignored }: IgnoredFields): object {
  const rules = ignored.rules.flatMap(({ title, file, entries }) =>
    entries.map(({ type, text, fields, problem }) => ({
      rule: title,
      file: file && displayPath(file),
      type,
      entry: text,
      fields,
      problem,
    })),
  );
  return { ...ignored, rules, sources: ignored.sources.map(sourceLine) };
}

export function ignoredLines({ object, managed, rules, sources, verdict, warnings, unread }: IgnoredFields): string[] {
  if (!managed) return [`Argo CD does not manage ${objectLabel(object)}.`];
  const cautions = [...warnings, ...unread.map((gap) => `There may be more rules: ${gap}.`)];
  return [
    colours.bold(objectLabel(object)),
    ...sources.map((source) => colours.dim(plainText(sourceLine(source)))),
    ...rules.flatMap(({ title, entries }) => [
      '',
      plainText(title.charAt(0).toUpperCase() + title.slice(1)),
      ...entries.flatMap(entryLines),
    ]),
    '',
    ...(rules.length === 0 ? [`No ${unread.length > 0 ? 'rule that could be read' : 'ignore rule'} selects it.`] : []),
    ...(verdict ? [verdict] : []),
    ...cautions.map((line) => colours.yellow(plainText(line))),
  ];
}

function entryLines({ type, label, fields, problem }: IgnoreEntry): string[] {
  const isConditional = type === 'managedFieldsManagers' && fields.length > 0;
  const lines = fields.map(({ path, live }) => {
    const value = live === undefined ? '' : `  ${colours.dim(plainText(valueLabel(live)))}`;
    return `    ${plainText(path)}${value}`;
  });
  return [
    `  ${colours.cyan(plainText(label))}${isConditional ? ' (wherever Git sets another value)' : ''}`,
    ...(lines.length > 0 ? lines : [`    ${plainText(problem ? `nothing: ${problem}` : 'no live field')}`]),
  ];
}

function sourceLine({ title, file, namespace, isFound }: IgnoredFields['sources'][number]): string {
  if (!isFound) return `${title}: not found in namespace ${namespace}`;
  return `${title}: from ${file ? displayPath(file) : `namespace ${namespace}`}`;
}
