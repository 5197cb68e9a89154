import type { Log, Result } from 'sarif';
import { version } from '../../../../package.json';
import { plainText } from '../../core/text/escape';
import { codes, meanings, severities } from '../../engine';
import { type Entry, type Report, subjectLabel } from '../report';
import { repositoryPath } from '../terminal';

const levels = { error: 'error', warning: 'warning', information: 'note' } as const;

export function sarifReport({ entries, notes }: Report): Log {
  const rules = codes.map((id) => ({
    id,
    shortDescription: { text: meanings[id] },
    defaultConfiguration: { level: levels[severities[id]] },
  }));
  const invocation = {
    executionSuccessful: !entries.some(({ code }) => code === 'unchecked'),
    toolExecutionNotifications: notes.map((note) => ({ level: 'note' as const, message: { text: literal(note) } })),
  };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'kube-ownership', version, rules } },
        invocations: [invocation],
        columnKind: 'utf16CodeUnits',
        results: entries.map(resultOf),
      },
    ],
  };
}

function resultOf(entry: Entry): Result {
  const { code, severity, message, file, line, column, endColumn } = entry;
  const uri = repositoryPath(file).split('/').map(encodeURIComponent).join('/');
  return {
    ruleId: code,
    ruleIndex: codes.indexOf(code),
    level: levels[severity],
    message: { text: literal([subjectLabel(entry), message].filter(Boolean).join(': ')) },
    locations: [
      { physicalLocation: { artifactLocation: { uri }, region: { startLine: line, startColumn: column, endColumn } } },
    ],
  };
}

/** In a SARIF message, `[text](target)` is a link and `{0}` a placeholder. */
function literal(text: string): string {
  return plainText(text)
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&');
}
