import { plainText } from '../../core/text/escape';
import { standardInput } from '../../engine';
import { type Entry, type Report, subjectLabel } from '../report';
import { repositoryPath } from '../terminal';
import { notDeployedSentence, summary } from './text';

const commands = { error: 'error', warning: 'warning', information: 'notice' } as const;

/** GitHub Actions workflow commands, which become annotations on a pull request's lines. */
export function githubReport(report: Report): string[] {
  return [
    ...report.entries.map(annotation),
    ...report.notes.map((note) => `::notice::${escapeData(note)}`),
    ...(report.notDeployed.length > 0 ? [`::notice::${escapeData(notDeployedSentence(report.notDeployed))}`] : []),
    // The runner looks for commands inside plain lines too, so this one holds no names.
    summary({ ...report, setting: [], notDeployed: [] }),
  ];
}

function annotation(entry: Entry): string {
  const { severity, file, line, column, endColumn, code, message } = entry;
  const place = file === standardInput ? {} : { file: repositoryPath(file), line, col: column, endColumn };
  const properties = { ...place, title: [code, subjectLabel(entry)].filter(Boolean).join(': ') };
  const list = Object.entries(properties).map(([name, value]) => `${name}=${escapeProperty(String(value))}`);
  return `::${commands[severity]} ${list.join(',')}::${escapeData(message)}`;
}

function escapeData(text: string): string {
  return plainText(text).replaceAll('%', '%25');
}

function escapeProperty(text: string): string {
  return escapeData(text).replaceAll(':', '%3A').replaceAll(',', '%2C');
}
