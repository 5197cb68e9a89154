import type { InlayHint, InlayHintParams } from 'vscode-languageserver';
import { type Manager, sameWriter } from '../../core/fields/managers';
import { isItemKey, type Path } from '../../core/fields/path';
import { lineEnd } from '../../core/manifest/positions';
import { plainText } from '../../core/text/escape';
import { truncate } from '../../core/text/phrases';
import { writersLabel } from '../../core/text/wording';
import type { Subject } from '../../engine/source';
import type { ServerContext } from '../context';
import { attributionsOf, partsInFile } from './attributions';

export async function inlayHints(
  { files, session }: ServerContext,
  { textDocument, range }: InlayHintParams,
): Promise<InlayHint[]> {
  const { inlayHints: mode = 'others' } = session.settings;
  const view = mode === 'off' ? undefined : await files.get(textDocument.uri)?.view();
  // Our own editor shows live YAML with a column of owners already.
  if (!view || (view.source.isLive && session.options.hasOwnInterface)) return [];
  const { document, parsed, overlay } = view;
  const [from, to] = [document.offsetAt(range.start), document.offsetAt(range.end)];
  const isInRange = (subject: Subject): boolean => {
    const span = overlay ? undefined : subject.locate([]).manifest?.span;
    return !span || (span.start <= to && span.end >= from);
  };

  const labels = new Map<number, Set<string>>();
  for (const attributed of await attributionsOf(view, isInRange)) {
    const own = mode === 'all' ? [] : (attributed.assessment.plan?.own ?? []);
    for (const { line, owners, path } of partsInFile(view, attributed)) {
      const label = line >= range.start.line && line <= range.end.line ? labelOf(path, owners, own) : undefined;
      if (label) labels.set(line, (labels.get(line) ?? new Set<string>()).add(label));
    }
  }
  return [...labels].map(([line, texts]) => ({
    position: document.positionAt(lineEnd(parsed.text, document.offsetAt({ line, character: 0 }))),
    label: plainText(truncate([...texts].join('; '), 80)),
    paddingLeft: true,
  }));
}

function labelOf(path: Path, owners: readonly Manager[], own: readonly Manager[]): string | undefined {
  const others = owners.filter((owner) => !own.some((entry) => sameWriter(entry, owner)));
  if (others.length === 0) return undefined;
  if (others.length === owners.length) return `owned by ${writersLabel(others)}`;
  // Whoever touches a list item shares its key, which says nothing.
  return isItemKey(path) ? undefined : `shared with ${writersLabel(others)}`;
}
