import type { Code } from '../../core/findings/registry';
import { markdownCode, markdownText, plainText } from '../../core/text/escape';
import { countOf, listOf, truncate } from '../../core/text/phrases';
import { type Action, identityOf, isChanging, type ObjectChange, objectChangesIn, type SetResult } from '../../engine';
import { hunkLines } from '../hunks';
import type { Entry, Report } from '../report';
import { objectLabel, repositoryPath } from '../terminal';
import { notDeployedSentence, nothingDoneSentence } from './text';

/** GitHub takes 65,536 characters. Counting bytes, and leaving some for a workflow's own words, is on the safe side. */
const mostBytes = 62_000;
const longestMessage = 900;
const mostDiffLines = 300;

interface Danger {
  title: string;
  nouns: [singular: string, plural: string];
  codes: readonly Code[];
  /** The objects that belong here even without a finding. */
  covers?: (change: ObjectChange) => boolean;
}

/** In the order in which a reviewer should see them. */
const dangers: readonly Danger[] = [
  { title: 'Refused', nouns: ['refusal', 'refusals'], codes: ['conflict', 'rejected', 'owner-multiple-controllers'] },
  { title: 'Data loss', nouns: ['loss of data', 'losses of data'], codes: ['data-loss'] },
  {
    title: 'Deleted',
    nouns: ['deletion', 'deletions'],
    codes: ['object-deleted', 'owner-missing', 'owner-uid-mismatch', 'owner-cross-namespace'],
    covers: ({ action }) => action === 'delete',
  },
  {
    title: 'Recreated',
    nouns: ['recreation', 'recreations'],
    codes: [],
    covers: ({ action }) => action === 'recreate',
  },
  {
    title: 'Restarted',
    nouns: ['restart', 'restarts'],
    codes: [],
    covers: ({ preview, refused }) => !refused && preview?.restarts === true,
  },
];

const columns: readonly [Action, string][] = [
  ['create', 'Created'],
  ['update', 'Updated'],
  ['recreate', 'Recreated'],
  ['delete', 'Deleted'],
  ['leave', 'Left behind'],
];

/** A heading, and items of which as many are shown as fit. */
interface Section {
  head: string;
  items: string[];
  noun?: [singular: string, plural: string];
}

/** One comment for a pull request. */
export async function markdownReport(report: Report, sets: readonly SetResult[]): Promise<string> {
  const bySet = sets.map((set) => ({ set, changes: objectChangesIn(set) }));
  const changes = bySet.flatMap((each) => each.changes);
  const findings = findingSections(report.entries, changes);
  const rows = bySet
    .filter((each) => report.since ?? each.changes.some(isChanging))
    .map(({ set, changes: own }) => row(set, own));
  const diffs = await Promise.all(changes.filter(isChanging).map(foldedDiff));
  const header = ['Set', ...columns.map(([, title]) => title), 'Takes effect'];
  const sections = [
    ...findings,
    { head: `#### Sets\n\n| ${header.join(' | ')} |\n|${' --- |'.repeat(header.length)}`, items: rows },
    { head: '#### Diffs\n', items: diffs.filter(Boolean) },
  ];
  const title = `### Kube Ownership: ${headline(findings, changes, report)}`;
  const end = footer(report);
  const body = fitted(sections, mostBytes - Buffer.byteLength(title + end));
  return [title, ...body, end].filter(Boolean).join('\n\n');
}

function findingSections(entries: readonly Entry[], changes: readonly ObjectChange[]): Section[] {
  const rest = new Set(entries);
  const take = (isWanted: (entry: Entry) => boolean): Entry[] => {
    const taken = [...rest].filter(isWanted);
    for (const entry of taken) rest.delete(entry);
    return taken;
  };
  const told = new Set<string>();
  const ofDangers = dangers.map(({ title, nouns, codes, covers }): Section => {
    const covered = changes.filter((change) => covers?.(change) && !told.has(identityOf(change.object)));
    const identities = new Set(covered.map(({ object }) => identityOf(object)));
    const explains = ({ code, object }: Entry): boolean =>
      object !== undefined && identities.has(identityOf(object)) && explanations.includes(code);
    const taken = take((entry) => codes.includes(entry.code) || explains(entry));
    for (const { object } of taken) if (object && title !== 'Refused') told.add(identityOf(object));
    const silent = covered.filter(({ object }) => !told.has(identityOf(object)));
    const items = [
      ...taken.map(bullet),
      ...silent.map((change) => `- ${objectCode(change)}${change.isDrift ? ' (not from this change)' : ''}`),
    ];
    return { head: `#### ${title}\n`, items, noun: nouns };
  });
  const section = (title: string, noun: Section['noun'], isWanted: (entry: Entry) => boolean): Section => ({
    head: `#### ${title}\n`,
    items: take(isWanted).map(bullet),
    noun,
  });
  return [
    ...ofDangers,
    section(
      'Not checked',
      ['part not checked', 'parts not checked'],
      ({ code }) => code === 'unchecked' || code === 'not-in-snapshot',
    ),
    section('Warnings', ['warning', 'warnings'], ({ severity }) => severity !== 'information'),
    section('Notes', undefined, () => true),
  ];
}

/** The codes that say why an object is recreated or restarted. */
const explanations: readonly Code[] = ['applier-warning', 'restarts-pods'];

function headline(sections: readonly Section[], changes: readonly ObjectChange[], report: Report): string {
  const counts = sections.flatMap(({ items, noun }) =>
    noun && items.length > 0 ? countOf(items.length, ...noun) : [],
  );
  if (counts.length > 0) return listOf(counts);
  if (changes.length === 0) return text(nothingDoneSentence(report, 'checked'));
  const changing = changes.filter(isChanging).length;
  return changing > 0 ? `${countOf(changing, 'object')} to change, no danger found` : 'no change to the cluster';
}

function bullet(entry: Entry): string {
  const { object, file, line, isWholeFile, message } = entry;
  const place = markdownCode(repositoryPath(file) + (isWholeFile ? '' : `:${line}`));
  return `- ${object ? `${objectCode({ object })} at ${place}` : place}: ${text(truncate(message, longestMessage))}`;
}

function objectCode({ object }: Pick<ObjectChange, 'object'>): string {
  return `**${markdownCode(truncate(objectLabel(object), 400))}**`;
}

function row({ name, timing = '' }: SetResult, changes: readonly ObjectChange[]): string {
  const counts = columns.map(([wanted]) => changes.filter(({ action }) => action === wanted).length || '');
  return `| ${[text(name.replace(/^the /, '')), ...counts, text(timing)].join(' | ')} |`;
}

async function foldedDiff({ object, action = 'none', refused, preview, isDrift }: ObjectChange): Promise<string> {
  if (!preview || preview.before === preview.after) return '';
  const all = await hunkLines(preview);
  const more = all.length > mostDiffLines ? [`… and ${countOf(all.length - mostDiffLines, 'more line')}`] : [];
  const lines = [...all.slice(0, mostDiffLines).map((line) => truncate(line, 300)), ...more].join('\n');
  const longestRun = (lines.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  const marks = [
    action,
    refused && 'refused; shown as if forced',
    preview.restarts && 'restarts its Pods',
    isDrift && 'not from this change',
  ];
  const name = objectLabel(object).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<details><summary><code>${name}</code>: ${marks.filter(Boolean).join(', ')}</summary>\n\n${fence}diff\n${lines}\n${fence}\n\n</details>`;
}

function footer({ since, setting, notDeployed, notes }: Report): string {
  const sentences = [
    ...(setting.length > 0 ? [`Checked ${since ? `since ${since.ref} ` : ''}with ${setting.join('; ')}.`] : []),
    ...(notDeployed.length > 0 ? [notDeployedSentence(notDeployed)] : []),
    ...notes,
  ];
  return sentences.length > 0 ? `<sub>${text(truncate(sentences.join(' '), 2000))}</sub>` : '';
}

/** Earlier sections go first, but each keeps room for its heading and for a count of what is left out. */
function fitted(sections: readonly Section[], bytes: number): string[] {
  const filled = sections.filter(({ items }) => items.length > 0);
  const reserve = 250;
  let room = bytes - reserve * filled.length;
  return filled.map(({ head, items }, index) => {
    // No section may starve those after it.
    let share = index === filled.length - 1 ? room : room / 2;
    const shown = items.filter((item) => {
      const size = Buffer.byteLength(item) + 1;
      if (size > share) return false;
      share -= size;
      room -= size;
      return true;
    });
    const rest = items.length - shown.length;
    return [head, ...shown, ...(rest > 0 ? [`\n_${rest} more left out, to fit into one comment._`] : [])].join('\n');
  });
}

/** GitHub finds mentions, references and emoji after it has read the Markdown, so an escape does not stop it. */
function text(words: string): string {
  return markdownText(plainText(words)).replace(/[@#](?=\w)|:(?=[\w+-]+:)|\bGH-(?=\d)/gi, '$&&#8203;');
}
