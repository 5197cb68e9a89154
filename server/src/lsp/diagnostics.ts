import { type Diagnostic, DiagnosticSeverity, Range, type TextEdit } from 'vscode-languageserver';
import type { Span } from '../core/manifest/manifest';
import { type LineIndex, lineIndex } from '../core/manifest/positions';
import { entryOf } from '../core/maps';
import type { Shown } from '../core/sets/rendered';
import { plainText } from '../core/text/escape';
import { formatPath, type PlacedFinding } from '../engine';
import { uriOf } from './uris';

type Lines = Pick<LineIndex, 'positionAt'>;

const severities = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
};

// The bundle lives in dist/, beside docs/.
const explanations = new URL('../docs/findings.md', import.meta.url).href;

export function rangeOf(lines: Lines, { start, end }: Span): Range {
  return { start: lines.positionAt(start), end: lines.positionAt(end) };
}

export function textEditOf(lines: Lines, { span, text }: { span: Span; text: string }): TextEdit {
  return { range: rangeOf(lines, span), newText: text };
}

/** Converts findings, and indexes each text once. In a rendered chart, each leads to the template of its object. */
export function diagnosticMaker(templates: Shown['templates'] = []): (finding: PlacedFinding) => Diagnostic {
  const indexes = new Map<string, LineIndex>();
  const rangeIn = ({ text, anchor }: { text: string; anchor: Span }): Range =>
    rangeOf(
      entryOf(indexes, text, () => lineIndex(text)),
      anchor,
    );
  return (finding) => {
    const { code, severity, message, anchor, path, managers, basis, set, related } = finding;
    const relation = code === 'claimed-twice' ? 'Also declared here' : 'Also set here';
    const template = templates.findLast(({ span }) => span.start <= anchor.start);
    const relatedInformation = template
      ? [
          {
            location: { uri: uriOf(template.file), range: Range.create(0, 0, 0, 0) },
            message: 'Rendered from this template',
          },
        ]
      : related.map((place) => ({ location: { uri: uriOf(place.file), range: rangeIn(place) }, message: relation }));
    return {
      range: rangeIn(finding),
      severity: severities[severity],
      code,
      codeDescription: { href: `${explanations}#${code}` },
      source: 'kube-ownership',
      message: plainText(message),
      relatedInformation: relatedInformation.length > 0 ? relatedInformation : undefined,
      data: { path: path && formatPath(path), managers, basis, set },
    };
  };
}
