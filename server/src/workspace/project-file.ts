import path from 'node:path';
import picomatch from 'picomatch';
import { parseYaml } from '../core/manifest/parse';
import { YamlError } from '../core/manifest/yaml-error';
import { lineIndex, lineSpan } from '../core/manifest/positions';
import { splitDocuments } from '../core/manifest/split';
import type { ProjectFile, ReleaseSettings } from '../core/settings-schema';
import { Cursor, type Source } from './cursor';
import type { HelmRule, Project, ProjectProblem, Rules } from './project';
import { type Report, validSettings } from './project-validation';

export function readProject(source: Source): Project {
  const lines = lineIndex(source.text);
  const problems: ProjectProblem[] = [];
  const report: Report = (message, span) =>
    problems.push({ message, span, line: lines.positionAt(span.start).line + 1 });
  const root = onlyDocument(source, report);
  const { rules = [], ...defaults } = root ? validSettings(root, report) : {};
  const layers = rules.map(({ files, ...chosen }) => ({ matches: matcher([files].flat()), chosen }));
  const folder = path.dirname(source.file);

  return {
    ...source,
    problems,
    settingsFor(file) {
      const name = path.relative(folder, path.resolve(file)).replaceAll(path.sep, '/');
      const matched = layers.filter(({ matches }) => matches(name)).map(({ chosen }) => chosen);
      return [defaults, ...matched].reduce<Rules>(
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

/** A map changes the keys that it has of each earlier release. A list replaces them all. */
function helmOver(
  { helm = [{ values: [] }] }: Rules,
  later: NonNullable<ProjectFile['helm']>,
  folder: string,
): HelmRule[] {
  const over = (earlier: HelmRule, own: ReleaseSettings): HelmRule => ({
    ...earlier,
    ...own,
    values: own.values?.map((file) => path.resolve(folder, file)) ?? earlier.values,
  });
  return Array.isArray(later)
    ? later.map((own) => over({ values: [] }, own))
    : helm.map((earlier) => over(earlier, later));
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
