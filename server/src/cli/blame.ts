import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import type { Manager } from '../core/fields/managers';
import { idOf } from '../core/object';
import { plainText } from '../core/text/escape';
import { ageOf, truncate } from '../core/text/phrases';
import { writerLabel } from '../core/text/wording';
import { fieldsOf, legendOf, linesOf, type Sheet, sheetsOf } from '../engine';
import { checkPaths, withFileFlags } from './apply-options';
import { type ClusterFlags, withClusterFlags, withEngine } from './cluster-options';
import { ifAny, jsonFinding } from './formats/json';
import { entryLines, notDeployedSentence } from './formats/text';
import { referenceOf, withNameArgument } from './object-argument';
import { entriesOf, type Entry, subjectLabel } from './report';
import { colours, displayPath, exitStatus, printAll, printJson, sourceText, widthOf } from './terminal';

interface Blame {
  sheets: Sheet[];
  problems: Entry[];
  notDeployed?: string[];
}

const palette = [colours.cyan, colours.magenta, colours.green, colours.yellow, colours.blue, colours.red];

export function addBlameCommand(program: Command): void {
  const command = program
    .command('blame')
    .description("print a file or a live object with each field's owners")
    .argument('<target>', 'a file, a folder, - for standard input, or KIND/NAME');
  withFileFlags(withClusterFlags(withNameArgument(command))).action(
    async (first: string, name: string | undefined, flags: ClusterFlags) => {
      const target = referenceOf(first, name);
      const looksLikePath =
        target === '-' || existsSync(target) || !target.includes('/') || /\.(ya?ml|json)$/.test(target);
      const isPath = name === undefined && looksLikePath;
      const {
        sheets,
        problems,
        notDeployed = [],
      } = await (isPath ? fromFiles(target, flags) : fromCluster(target, flags));
      if (flags.format === 'json')
        printJson({
          objects: sheets.map(jsonSheet),
          findings: problems.map(jsonFinding),
          notDeployed: ifAny(notDeployed),
        });
      else
        printAll([
          ...sheets.flatMap(textSheet),
          ...entryLines(problems),
          ...(notDeployed.length > 0 ? [notDeployedSentence(notDeployed)] : []),
          ...(sheets.length + problems.length === 0 ? ['There are no manifests there.'] : []),
        ]);
      if (problems.length > 0) process.exitCode = exitStatus.unchecked;
    },
  );
}

async function fromCluster(reference: string, flags: ClusterFlags): Promise<Blame> {
  const comparison = await withEngine(flags, (engine) => engine.inspect(reference, flags.namespace));
  return { sheets: [{ object: comparison.live, comparison }], problems: [] };
}

async function fromFiles(target: string, flags: ClusterFlags): Promise<Blame> {
  const run = await checkPaths([target], { ...flags, dryRun: false });
  const sheets = await sheetsOf(run);
  const blamed = new Set(sheets.map(({ result }) => result));
  const problems = run.findings.filter(({ code, result }) => (result ? !blamed.has(result) : code === 'unchecked'));
  const asTyped = (file: string | undefined): string | undefined => file && displayPath(file);
  return {
    sheets: sheets.map((sheet) => ({ ...sheet, file: asTyped(sheet.file), overlay: asTyped(sheet.overlay) })),
    problems: entriesOf(problems, run.files),
    notDeployed: run.notDeployed.map(displayPath),
  };
}

function textSheet(sheet: Sheet): string[] {
  const { object, comparison, file, overlay } = sheet;
  const title =
    colours.bold(subjectLabel({ object: idOf(object), overlay })) + (file ? colours.dim(`  ${plainText(file)}`) : '');
  if (!comparison) return [title, '  No live object has this name, so no owner is on record.', ''];
  const lines = linesOf(sheet);
  if (!lines) return [title, '  It is too large to print.', ''];

  const managers = legendOf(sheet);
  const names = [...new Set(managers.map(({ manager }) => manager.name))];
  const label = (manager: Manager): string => plainText(truncate(writerLabel(manager), 40));
  const paint = (manager: Manager): string =>
    (palette[names.indexOf(manager.name) % palette.length] ?? String)(label(manager));
  const cells = (owners: readonly Manager[]): number => widthOf(owners.map(label).join(', '));
  const width = lines.reduce((widest, { owners }) => Math.max(widest, cells(owners)), 0);
  const numberWidth = String(lines.at(-1)?.number).length;

  const rows = lines.map(({ number, text, owners }) => {
    const gutter = number === undefined ? '' : ` ${String(number).padStart(numberWidth)}`;
    return `${owners.map(paint).join(', ')}${' '.repeat(width - cells(owners))}${colours.dim(`${gutter} |`)} ${sourceText(text)}`;
  });
  const legend = managers.map(({ manager, explanation }) => {
    const age = ageOf(manager.time, Date.now());
    return `${paint(manager)}: ${manager.operation}${age ? `, last wrote ${age} ago` : ''}. ${plainText(explanation)}`;
  });
  return [
    title,
    ...rows,
    '',
    ...(legend.length > 0 ? legend : ['It has no managedFields, so no owner is on record.']),
    '',
  ];
}

function jsonSheet(sheet: Sheet): object {
  const { object, comparison, file, overlay } = sheet;
  return {
    object: idOf(object),
    file,
    overlay,
    exists: comparison !== undefined,
    managers: legendOf(sheet).map(({ manager }) => jsonManager(manager)),
    fields: fieldsOf(sheet).map(({ path, line, owners }) => ({ path, line, managers: owners.map(jsonManager) })),
  };
}

function jsonManager({ name, operation, subresource, apiVersion, time }: Manager): object {
  return { name, operation, subresource, apiVersion, time };
}
