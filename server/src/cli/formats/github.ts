import path from 'node:path';
import { plainText } from '../../core/text/escape';
import type { Report } from '../report';
import { objectLabel } from '../terminal';

const commands = { error: 'error', warning: 'warning', information: 'notice' } as const;

/** GitHub Actions workflow commands, which become annotations on a pull request's lines. */
export function githubReport({ entries, notes }: Report): string[] {
  const annotations = entries.map(({ severity, file, line, column, endColumn, code, object, message }) => {
    const title = object ? `${code}: ${objectLabel(object)}` : code;
    const properties = { file: file.replaceAll(path.sep, '/'), line, col: column, endColumn, title };
    const list = Object.entries(properties).map(([name, value]) => `${name}=${escapeProperty(String(value))}`);
    return `::${commands[severity]} ${list.join(',')}::${escapeData(message)}`;
  });
  return [...annotations, ...notes.map((note) => `::notice::${escapeData(note)}`)];
}

function escapeData(text: string): string {
  return plainText(text).replaceAll('%', '%25');
}

function escapeProperty(text: string): string {
  return escapeData(text).replaceAll(':', '%3A').replaceAll(',', '%2C');
}
