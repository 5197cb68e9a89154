// How the answers of the command line and the language server are read.
import { expect } from 'vitest';
import { eventually } from '../../support/eventually';
import type { Client } from '../../support/lsp';
import { hasFirstCode } from '../answers';
import type { Build } from '../build';

/** The exit status, and all of the JSON. */
export async function json({ run }: Build, line: string, options?: Parameters<Build['run']>[1]) {
  const { status, stdout, stderr } = await run(`${line} --format json`, options);
  if (!stdout) throw new Error(`${line} printed nothing, and exited with ${status}: ${stderr}`);
  const output = JSON.parse(stdout);
  if (output.findings) output.findings = output.findings.filter(hasFirstCode);
  return { status, output };
}

/** The exit status, and a line for each finding: enough to see a flag's effect. */
export async function brief(...args: Parameters<typeof json>) {
  const { status, output } = await json(...args);
  const findings = output.findings.map(({ file, line, severity, code, object, path, managers, basis }) =>
    [`${file}:${line}`, severity, code, object?.namespace, path, managers?.join(), basis].filter(Boolean).join(' '),
  );
  return { status, findings };
}

/** Opens a file in an editor with its own interface, and waits for its first result. */
export async function opened(client: Client, name: string, text?: string) {
  const file = await client.open(name, text);
  await eventually(() => expect(file.status()?.state ?? 'checking').not.toBe('checking'), {
    interval: 10,
    timeout: 15_000,
  });
  const diagnostics = (await file.diagnostics()).filter(hasFirstCode);
  const codes = diagnostics.map(({ range, code }) => `${range.start.line + 1}:${code}`);
  return { file, diagnostics, codes, status: file.status() };
}

/** Waits for the first notification of a kind that passes `test`. */
export function notified(client: Client, method: string, test: (params) => boolean = () => true) {
  return eventually(
    () => {
      const params = client.sent(method).find(test);
      if (!params) throw new Error(`No such ${method} came.`);
      return params;
    },
    { interval: 10, timeout: 15_000 },
  );
}

/** Waits for a diagnostic with that code, and gives it. */
export async function diagnosed(client: Client, wanted: string, version?: number) {
  const isWanted = ({ code }) => code === wanted;
  const { diagnostics } = await notified(
    client,
    'textDocument/publishDiagnostics',
    (params) => params.diagnostics.some(isWanted) && (!version || params.version === version),
  );
  return diagnostics.find(isWanted);
}
