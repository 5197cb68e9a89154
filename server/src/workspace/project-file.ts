import path from 'node:path';
import picomatch from 'picomatch';
import { applierNames } from '../core/appliers/plan';
import { codes } from '../core/findings/finding';
import { isMap } from '../core/json';
import type { Span } from '../core/manifest/manifest';
import { parseYaml } from '../core/manifest/parse';
import { YamlError } from '../core/manifest/scanner';
import { lineIndex, lineSpan } from '../core/manifest/positions';
import { splitDocuments } from '../core/manifest/split';
import { truncate } from '../core/text/phrases';
import { Cursor, type Source } from './cursor';
import type { Project, ProjectProblem, ProjectSettings } from './project';

type Settings = Partial<ProjectSettings>;
type Report = (message: string, span: Span) => void;

/** Reads one setting, or reports the mistake in it. */
type Reader<T> = (at: Cursor, name: string, report: Report) => T | undefined;

function scalar<T>(expected: string, accepts: (value: unknown) => value is T): Reader<T> {
  return (at, name, report) => {
    if (accepts(at.value)) return at.value;
    report(`${name} must be ${expected}.`, at.anchor);
    return undefined;
  };
}

function matching(expected: string, pattern: RegExp): Reader<string> {
  return scalar(expected, (value): value is string => typeof value === 'string' && pattern.test(value));
}

function oneOf<T extends string>(choices: readonly T[]): Reader<T> {
  return scalar(`one of ${choices.join(', ')}`, (value): value is T => choices.includes(value as T));
}

function listOf<T>(item: Reader<T>): Reader<T[]> {
  return (at, name, report) => {
    if (!Array.isArray(at.value)) report(`${name} must be a list.`, at.anchor);
    return at.items().flatMap((one) => item(one, `Each item of ${name}`, report) ?? []);
  };
}

function mapOf<T extends object>(readers: { [Key in keyof T]-?: Reader<T[Key]> }): Reader<Partial<T>> {
  const known = new Map<string, Reader<unknown>>(Object.entries(readers));
  return (at, name, report) => {
    if (!isMap(at.value)) report(`${name} must be a map of settings.`, at.anchor);
    const entries = at.entries().map(([key, one]) => {
      const reader = known.get(key);
      if (!reader) report(`${truncate(key, 60)} is not a setting. Use ${[...known.keys()].join(', ')}.`, one.anchor);
      return [key, reader?.(one, key, report)];
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Partial<T>;
  };
}

const text = matching('text that is not empty', /./);
const label = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
const glob = matching("a glob below this file's folder", /^(?!\/|\.\.(\/|$)|!$).{1,1000}$/);
const helm = mapOf({
  release: matching('a Helm release name', /^[a-z0-9]([-.a-z0-9]{0,51}[a-z0-9])?$/),
  values: listOf(matching('the path of a file, not a URL', /^(?![a-zA-Z][-+.\w]+:\/\/).+$/)),
});

const settings = {
  applier: oneOf(['auto', ...applierNames] as const),
  fieldManager: matching('a name of 1 to 128 characters', /^.{1,128}$/u),
  forceConflicts: scalar('true or false', (value) => typeof value === 'boolean'),
  namespace: matching('a namespace name', label),
  context: text,
  helm,
  disable: listOf(oneOf(codes)),
};

const ruleSettings = mapOf({
  files: (at, name, report) =>
    Array.isArray(at.value) ? listOf(glob)(at, name, report) : [glob(at, name, report) ?? []].flat(),
  ...settings,
});

const rule: typeof ruleSettings = (at, name, report) => {
  if (isMap(at.value) && !at.get('files')) report('This rule needs files: a glob, or a list of them.', at.anchor);
  return ruleSettings(at, name, report);
};

const projectSettings = mapOf({ ...settings, rules: listOf(rule) });

export function readProject(source: Source): Project {
  const lines = lineIndex(source.text);
  const problems: ProjectProblem[] = [];
  const report: Report = (message, span) =>
    problems.push({ message, span, line: lines.positionAt(span.start).line + 1 });
  const root = onlyDocument(source, report);
  const { rules = [], ...defaults } = (root && projectSettings(root, 'This file', report)) ?? {};
  const layers = rules.map(({ files = [], ...chosen }) => ({ matches: matcher(files), chosen }));
  const folder = path.dirname(source.file);

  return {
    ...source,
    problems,
    settingsFor(file) {
      const name = path.relative(folder, path.resolve(file)).replaceAll(path.sep, '/');
      const matched = layers.filter(({ matches }) => matches(name)).map(({ chosen }) => chosen);
      return [defaults, ...matched].reduce<ProjectSettings>(
        (earlier, { helm, disable = [], ...later }) => ({
          ...earlier,
          ...later,
          ...(helm && { helm: helmOver(earlier, helm, folder) }),
          disable: [...new Set([...earlier.disable, ...disable])],
        }),
        { disable: [] },
      );
    },
  };
}

function helmOver({ helm }: Settings, later: { release?: string; values?: string[] }, folder: string) {
  return { ...helm, ...later, values: later.values?.map((file) => path.resolve(folder, file)) ?? helm?.values ?? [] };
}

/** A glob that matches a folder matches all that is in it. One that starts with `!` excludes. */
function matcher(globs: readonly string[]): (name: string) => boolean {
  const compile = (some: string[]) =>
    picomatch(
      some.flatMap((one) => [one.replace(/(?<=.)\/$/, ''), path.posix.join(one, '**')]),
      { dot: true },
    );
  const wanted = globs.filter((one) => !one.startsWith('!'));
  const includes = compile(wanted);
  const excludes = compile(globs.filter((one) => one.startsWith('!')).map((one) => one.slice(1)));
  const includesAll = wanted.includes('**') || (wanted.length === 0 && globs.length > 0);
  return (name) => (includesAll || includes(name)) && !excludes(name);
}

function onlyDocument(source: Source, report: Report): Cursor | undefined {
  let first: Cursor | undefined;
  for (const { start, end } of splitDocuments(source.text)) {
    const root = parseYaml(source.text.slice(start, end));
    if (root instanceof YamlError)
      report(`This file cannot be read: ${root.message}.`, lineSpan(source.text, start + root.offset));
    else if (root.value === null) continue;
    else if (first) report('This file must hold one YAML document.', new Cursor(source, root, { start, end }).anchor);
    else first = new Cursor(source, root, { start, end });
  }
  return first;
}
