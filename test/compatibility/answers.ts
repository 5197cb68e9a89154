import { readFileSync } from 'node:fs';
import path from 'node:path';

/** Stands in an answer for text that is written for people, and may be reworded. */
const prose = '<prose>';
const proseKeys = new Set(
  'afterLabel guarantee message note notice place problem reason rule summary text title tooltip description'.split(
    ' ',
  ),
);
const proseListKeys = new Set(['sources', 'unread', 'warnings']);

export const answersFile = (topic: string) => path.join(import.meta.dirname, 'fixtures/answers', `${topic}.json`);

export const recorded = (topic: string) => JSON.parse(readFileSync(answersFile(topic), 'utf8'));

/** An answer as it is recorded: without prose, and with a name in place of each text that differs between runs. */
export function comparable(answer: unknown, names: Record<string, string>) {
  let json = JSON.stringify(answer, (key, value) => {
    if (proseKeys.has(key) && typeof value === 'string' && value !== '') return prose;
    if (proseListKeys.has(key) && Array.isArray(value)) return value.map(() => prose);
    if (key === 'href') return new URL(value).hash;
    // Notes may come and go.
    if (key === 'notes' && Array.isArray(value)) return [];
    return value;
  });
  for (const [name, text] of Object.entries(names))
    json = json.replaceAll(text, `<${name}>`).replaceAll(encodeURIComponent(text), `<${name}>`);
  return JSON.parse(json);
}

/** The codes of the first release. A finding with a later code is an addition, which a test passes over. */
export const firstCodes = `conflict rejected overwrite reverts-to-default field-deleted field-retained server-warning
  applier-warning applier-ambiguous autoscaled-replicas field-contested owner-missing owner-uid-mismatch
  owner-cross-namespace owner-multiple-controllers owner-scope owner-cycle controller-owned ignore-rule-unmatched
  ignored-but-synced not-in-snapshot unchecked`.split(/\s+/);

export const hasFirstCode = ({ code }: { code: string }) => firstCodes.includes(code);

/** For a list that may grow: its items under their names, so that a new one is only a new key. */
export const byName = <T>(items: T[], nameOf: (item: T) => string) =>
  Object.fromEntries(items.map((item) => [nameOf(item), item]));

export const setOf = (names: string[]) => Object.fromEntries(names.map((name) => [name, true]));
