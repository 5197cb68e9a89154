import { groupBy } from '../../core/maps';
import { idOf } from '../../core/object';
import { outOfDate } from '../../core/provenance';
import type { RenderedObject } from '../../core/sets/rendered';
import { markdownCode, markdownText } from '../../core/text/escape';
import { countOf, listOf } from '../../core/text/phrases';
import { clusterOf, type DocumentResult, type LoadedResult } from '../check-document';
import { liveOf, type SetResult } from '../results';
import { type Action, actionsOf, isRefused, type Preview } from './preview';

// What an editor shows of a set as a whole.

/** One line on a set, for a lens. */
export interface SetSummary {
  title: string;
  /** Set where it is not the document's own set: its key, and its name. */
  set?: { key: string; name: string };
  /** The offset of its declaration, where the document has that. */
  start?: number;
}

type Outcomes = Pick<SetResult, 'objects' | 'removals' | 'findings'>;

const words: Partial<Record<Action, string>> = {
  update: 'change',
  recreate: 'change',
  create: 'new',
  delete: 'deleted',
  leave: 'left behind',
};
const mostListed = 15;

export function changesOf(set: Outcomes): Pick<Preview, 'object' | 'action'>[] {
  return actionsOf(set).filter(({ action }) => words[action]);
}

/** "shop in blog: 2 change, 1 deleted". There is none for plain files and overlays. */
export function setSummariesOf(document: DocumentResult): SetSummary[] {
  const { loaded, otherResults, name } = document;
  const ofOthers = new Set(otherResults.flatMap(({ findings }) => findings.map(({ message }) => message)));
  const own = { ...document, findings: document.findings.filter(({ message }) => !ofOthers.has(message)) };
  const timing = loaded?.label.timing;
  const ownTitle =
    loaded?.set.id && clusterOf(loaded) && `${withoutArticle(loaded.label.name)}: ${tallyOf(own, timing)}`;
  return [
    ...otherResults.map((result): SetSummary => {
      const set = { key: result.key, name: withoutArticle(result.name) };
      const written = result.loaded.declaration?.written;
      if (written?.file !== name) return { set, title: `${set.name}: ${tallyOf(result, result.timing)}` };
      const start = Math.min(...['apiVersion', 'kind'].map((key) => written.locate([key]).anchor.start));
      return { set: result.loaded.elsewhere ? undefined : set, start, title: deploymentOf(result) };
    }),
    ...(ownTitle ? [{ title: ownTitle }] : []),
  ];
}

/** For the hover on a declaration's name or kind. */
export function declarationSections({ otherResults }: DocumentResult, rendered: RenderedObject): string[] {
  const { kind, name } = idOf(rendered.object);
  const declared = otherResults.filter(
    ({ loaded: { declaration } }) => declaration?.id.kind === kind && declaration.id.name === name,
  );
  return declared.flatMap((result) => {
    const kinds = [...groupBy(result.objects, ({ manifest }) => manifest.kind)].map(
      ([each, group]) => `${each} (${group.length})`,
    );
    const changes = changesOf(result);
    const lines = changes
      .slice(0, mostListed)
      .map(({ action, object }) => `- ${action} ${markdownText(object.kind)} ${markdownCode(object.name)}`);
    return [
      `**${markdownText(deploymentOf(result))}**`,
      markdownText(listOf(kinds, 8)),
      [...lines, ...(changes.length > mostListed ? [`- and ${changes.length - mostListed} more`] : [])].join('\n'),
      ...result.notes.filter((note) => note !== result.loaded.elsewhere).map(markdownText),
    ].filter(Boolean);
  });
}

function deploymentOf(result: LoadedResult): string {
  const { objects, loaded, timing } = result;
  if (loaded.elsewhere) return loaded.elsewhere;
  const tally = tallyOf(result, timing);
  return objects.length > 0 ? `Deploys ${countOf(objects.length, 'object')}: ${tally}` : `What it deploys: ${tally}`;
}

/** "2 change, 1 deleted on merge". */
export function tallyOf(set: Outcomes, timing: string | undefined): string {
  const { objects, findings } = set;
  const counts = groupBy(changesOf(set), ({ action }) => words[action]);
  const changes = [...new Set(Object.values(words))].flatMap((word) => {
    const count = counts.get(word)?.length;
    return count ? `${count} ${word}` : [];
  });
  const parts = [
    ...(changes.length > 0 ? [[changes.join(', '), timing].filter(Boolean).join(' ')] : []),
    ...(isSetRefused(set) ? ['refused'] : []),
    ...(findings.some(({ code }) => code === 'unchecked') ? ['not fully checked'] : []),
    ...(objects.some((result) => liveOf(result)?.stale) ? [outOfDate] : []),
  ];
  return parts.join(', ') || 'no change';
}

export function isSetRefused({ objects, findings }: Outcomes): boolean {
  return objects.some(isRefused) || findings.some(({ code }) => code === 'rejected');
}

function withoutArticle(name: string): string {
  return name.replace(/^the /, '');
}
