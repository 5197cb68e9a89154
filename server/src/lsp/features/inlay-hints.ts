import type { InlayHint, InlayHintParams } from 'vscode-languageserver';
import { lineEnd } from '../../core/manifest/positions';
import { plainText } from '../../core/text/escape';
import { truncate } from '../../core/text/phrases';
import { ownerHints, provenanceOf } from '../../engine';
import type { ServerContext } from '../context';

export async function inlayHints(
  { files, engine, hasOwnInterface }: ServerContext,
  { textDocument, range }: InlayHintParams,
): Promise<InlayHint[]> {
  const { inlayHints: mode = 'others' } = engine.settings;
  if (mode === 'off') return [];
  const view = await files.get(textDocument.uri)?.viewUnlessPending();
  // Our own editor shows live YAML with a column of owners already.
  if (!view || view === 'pending' || (view.isLive && hasOwnInterface)) return [];
  const { lines, text } = view;
  const hints = await ownerHints(view, { start: lines.offsetAt(range.start), end: lines.offsetAt(range.end) }, mode);
  const provenance = provenanceOf(view);
  const caveat = provenance?.staleness ? ` (${provenance.label})` : '';
  return hints
    .filter(({ line }) => line >= range.start.line && line <= range.end.line)
    .map(({ line, label }) => ({
      position: lines.positionAt(lineEnd(text, lines.offsetAt({ line, character: 0 }))),
      label: plainText(truncate(label, 80) + caveat),
      tooltip: provenance && plainText(provenance.sentence),
      paddingLeft: true,
    }));
}
