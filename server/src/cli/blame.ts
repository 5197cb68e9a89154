import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { attribute, leavesOf } from '../core/blame/attribution';
import { displayForm, printed } from '../core/blame/display';
import type { Comparison } from '../core/blame/field-report';
import { explainManager } from '../core/blame/known-managers';
import { ownersByLine } from '../core/blame/lines';
import { type Manager, managersOf } from '../core/fields/managers';
import { formatPath } from '../core/fields/path';
import type { Manifest } from '../core/manifest/manifest';
import { type LineIndex, lineIndex } from '../core/manifest/positions';
import { entryOf } from '../core/maps';
import { idOf, type KubeObject } from '../core/object';
import { holdsSecrets } from '../core/secrets';
import { plainText } from '../core/text/escape';
import { ageOf, truncate } from '../core/text/phrases';
import { writerLabel } from '../core/text/wording';
import { comparisonOf } from '../engine/comparison';
import type { Subject } from '../engine/source';
import { reviewPaths, withFileFlags } from './apply-options';
import { type ClusterFlags, withClusterFlags, withEngine } from './cluster-options';
import { quotableText } from './comments';
import { jsonFinding } from './formats/json';
import { entryLines } from './formats/text';
import { type Entry, reportOf, subjectLabel } from './report';
import { colours, displayPath, exitStatus, printAll, printJson, sourceText, widthOf } from './terminal';

/** One object to print. It has no comparison if it is not in the cluster, and no `written` if it is to be printed afresh. */
interface Sheet {
  object: KubeObject;
  comparison?: Comparison;
  file?: string;
  overlay?: string;
  written?: { text: string; index: LineIndex; manifest: Manifest };
}

const palette = [colours.cyan, colours.magenta, colours.green, colours.yellow, colours.blue, colours.red];

export function addBlameCommand(program: Command): void {
  const command = program
    .command('blame')
    .description("print a file or a live object with each field's owners")
    .argument('<target>', 'a file, a folder, - for standard input, or KIND/NAME');
  withFileFlags(withClusterFlags(command)).action(async (target: string, flags: ClusterFlags) => {
    const isPath = target === '-' || existsSync(target) || !target.includes('/') || /\.(ya?ml|json)$/.test(target);
    const { sheets, problems } = await (isPath ? fromFiles(target, flags) : fromCluster(target, flags));
    if (flags.format === 'json') printJson({ objects: sheets.map(jsonSheet), findings: problems.map(jsonFinding) });
    else
      printAll([
        ...sheets.flatMap(textSheet),
        ...entryLines(problems),
        ...(sheets.length + problems.length === 0 ? ['There are no manifests there.'] : []),
      ]);
    if (problems.length > 0) process.exitCode = exitStatus.unchecked;
  });
}

async function fromCluster(reference: string, flags: ClusterFlags): Promise<{ sheets: Sheet[]; problems: Entry[] }> {
  const comparison = await withEngine(flags, async (engine) =>
    engine.inspect(await engine.find(reference, flags.namespace)),
  );
  return { sheets: [{ object: comparison.live, comparison }], problems: [] };
}

async function fromFiles(target: string, flags: ClusterFlags): Promise<{ sheets: Sheet[]; problems: Entry[] }> {
  const run = await reviewPaths([target], { ...flags, dryRun: false });
  const sheets: Sheet[] = [];
  const indexes = new Map<string, LineIndex>();
  const blamed = new Set<Subject | undefined>();
  const assessed = run.reviews.flatMap(({ assessments, source }) =>
    Array.from(assessments, ([subject, assessment]) => ({ subject, assessment, overlay: source.overlay })),
  );
  for (const { subject, assessment, overlay } of assessed) {
    const comparison = await comparisonOf(assessment);
    if (!comparison && assessment.failure) continue;
    const { file, text, manifest } = subject.locate([]);
    const isQuotable = manifest?.object === subject.object && !holdsSecrets(subject.object);
    const index = entryOf(indexes, text, () => lineIndex(text));
    sheets.push({
      object: assessment.manifest,
      comparison,
      file: displayPath(file),
      overlay: overlay && displayPath(overlay),
      written: isQuotable ? { text, index, manifest } : undefined,
    });
    blamed.add(subject);
  }
  const reviews = run.reviews.map((review) => ({
    ...review,
    findings: review.findings.filter(({ subject }) => !blamed.has(subject)),
  }));
  return { sheets, problems: reportOf({ ...run, reviews }).entries };
}

function textSheet({ object, comparison, file, overlay, written }: Sheet): string[] {
  const title =
    colours.bold(subjectLabel({ object: idOf(object), overlay })) + (file ? colours.dim(`  ${plainText(file)}`) : '');
  if (!comparison) return [title, '  No live object has this name, so no owner is on record.', ''];
  const { text, manifest } = written ?? printed(displayForm(object));
  if (!manifest) return [title, '  It is too large to print.', ''];

  const managers = managersOf(comparison.live);
  const names = [...new Set(managers.map(({ name }) => name))];
  const paint = (manager: Manager): string =>
    (palette[names.indexOf(manager.name) % palette.length] ?? String)(label(manager));
  const label = (manager: Manager): string => plainText(truncate(writerLabel(manager), 40));

  const index = written?.index ?? lineIndex(text);
  const owners = ownersByLine(attribute({ ...comparison, manifest: manifest.object }), manifest, index);
  const cells = (list: Manager[]): number => widthOf(list.map(label).join(', '));
  const width = [...owners.values()].reduce((widest, list) => Math.max(widest, cells(list)), 0);
  const start = index.positionAt(manifest.span.start);
  // Only the object's own text: a neighbour on the same line can be a Secret.
  const lines = (' '.repeat(Math.min(start.character, 80)) + quotableText(text, manifest.span, manifest))
    .trimEnd()
    .split(/\r\n?|\n/);
  const numberWidth = String(start.line + lines.length).length;

  const rows = lines.map((line, offset) => {
    const list = owners.get(start.line + offset) ?? [];
    const number = written ? ` ${String(start.line + offset + 1).padStart(numberWidth)}` : '';
    return `${list.map(paint).join(', ')}${' '.repeat(width - cells(list))}${colours.dim(`${number} |`)} ${sourceText(line)}`;
  });
  const legend = managers.map((manager) => {
    const age = ageOf(manager.time, Date.now());
    return `${paint(manager)}: ${manager.operation}${age ? `, last wrote ${age} ago` : ''}. ${plainText(explainManager(manager))}`;
  });
  return [
    title,
    ...rows,
    '',
    ...(legend.length > 0 ? legend : ['It has no managedFields, so no owner is on record.']),
    '',
  ];
}

function jsonSheet({ object, comparison, file, overlay, written }: Sheet): object {
  const fields = (comparison ? leavesOf(attribute(comparison)) : []).map(({ path, pointer, owners }) => ({
    path: formatPath(path),
    line: written && written.index.positionAt(written.manifest.locate(pointer).anchor.start).line + 1,
    managers: owners.map(jsonManager),
  }));
  return {
    object: idOf(object),
    file,
    overlay,
    exists: comparison !== undefined,
    managers: managersOf(comparison?.live).map(jsonManager),
    fields,
  };
}

function jsonManager({ name, operation, subresource, apiVersion, time }: Manager): object {
  return { name, operation, subresource, apiVersion, time };
}
