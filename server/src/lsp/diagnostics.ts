import { type Diagnostic, DiagnosticSeverity, Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { formatPath } from '../core/fields/path';
import type { Span } from '../core/manifest/manifest';
import { type LineIndex, lineIndex } from '../core/manifest/positions';
import { plainText } from '../core/text/escape';
import type { ChartView } from '../engine/chart-view';
import type { PlacedFinding } from '../engine/source';
import { uriOf } from './uris';

const severities = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
};

// The bundle lives in dist/, beside docs/.
const explanations = new URL('../docs/findings.md', import.meta.url).href;

export function rangeOf(lines: Pick<LineIndex, 'positionAt'>, { start, end }: Span): Range {
  return { start: lines.positionAt(start), end: lines.positionAt(end) };
}

export function diagnosticOf(finding: PlacedFinding, lines: Pick<LineIndex, 'positionAt'>): Diagnostic {
  const { code, severity, message, anchor, path, managers, basis } = finding;
  return {
    range: rangeOf(lines, anchor),
    severity: severities[severity],
    code,
    codeDescription: { href: `${explanations}#${code}` },
    source: 'kube-ownership',
    message: plainText(message),
    data: { path: path && formatPath(path), managers, basis },
  };
}

/** Diagnostics by the name of the file that they are in. */
export function diagnosticsByFile(findings: readonly PlacedFinding[]): Map<string, Diagnostic[]> {
  const files = new Map<string, { lines: LineIndex; diagnostics: Diagnostic[] }>();
  for (const finding of findings) {
    const file = files.get(finding.file) ?? { lines: lineIndex(finding.text), diagnostics: [] };
    files.set(finding.file, file);
    file.diagnostics.push(diagnosticOf(finding, file.lines));
  }
  return new Map([...files].map(([name, { diagnostics }]) => [name, diagnostics]));
}

/** In a rendered chart, each diagnostic leads to the template that its object comes from. */
export function withTemplates(
  diagnostics: Diagnostic[],
  document: TextDocument,
  templates: ChartView['templates'],
): Diagnostic[] {
  return diagnostics.map((diagnostic) => {
    const template = templates.findLast(({ span }) => span.start <= document.offsetAt(diagnostic.range.start));
    if (!template) return diagnostic;
    const location = { uri: uriOf(template.file), range: Range.create(0, 0, 0, 0) };
    return { ...diagnostic, relatedInformation: [{ location, message: 'Rendered from this template' }] };
  });
}
