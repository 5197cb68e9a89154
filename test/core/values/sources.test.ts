import { expect, it } from 'vitest';
import { keptValues, sourcesOf } from '../../../server/src/core/values/sources';

const file = (name: string, ...versions: object[]) => ({
  file: name,
  versions: versions.map((values) => () => values),
  hasHistory: true,
});
const matched = (stored, files, affinities = {}) => sourcesOf(stored, files, (name) => affinities[name] ?? 0);
const namesOf = (sources) => sources.map((source) => source.file);

it('puts a file after the one whose values it overrides, whichever is larger', () => {
  const [small, large] = [file('small', { a: 1, b: 1 }), file('large', { b: 2, c: 2, d: 2 })];
  expect(namesOf(matched({ a: 1, b: 2, c: 2, d: 2 }, [large, small]))).toEqual(['small', 'large']);
  expect(namesOf(matched({ a: 1, b: 1, c: 2, d: 2 }, [small, large]))).toEqual(['large', 'small']);
});

it('passes over a file that agrees by chance, or has a key that the release lacks', () => {
  const files = [file('subset', { a: 1 }), file('more', { a: 1, b: 2, c: 3 }), file('real', { a: 1, b: 2 })];
  expect(matched({ a: 1, b: 2 }, files)).toMatchObject([{ file: 'real', rivals: [] }]);
});

it('goes by the name among files that explain as much, and otherwise names the rivals', () => {
  const files = [file('staging', { a: 1 }), file('prod', { a: 1, tag: 'latest' })];
  expect(matched({ a: 1, tag: 'ci' }, files, { prod: 1 })).toMatchObject([{ file: 'prod', rivals: [] }]);
  expect(matched({ a: 1, tag: 'ci' }, files)).toMatchObject([{ rivals: [{ file: 'prod' }] }]);
});

it("takes another release's file for no base of this one", () => {
  const files = [file('prod', { size: 9 }), { ...file('staging', { size: 1, debug: true }), isAnothers: true }];
  expect(namesOf(matched({ size: 9, debug: true }, files))).toEqual(['prod']);
});

it('finds the version that was deployed, and keeps a --set until its line is edited', () => {
  const stored = { on: true, size: 3, tag: 'ci' };
  const sources = matched(stored, [
    file('prod', { on: false, size: 3, tag: 'latest' }, { on: true, size: 3, tag: 'latest' }),
  ]);
  expect(keptValues(stored, sources, { on: false, size: 3, tag: 'latest' })).toEqual({ tag: 'ci' });
  expect(keptValues(stored, sources, { size: 3, tag: 'pinned' })).toEqual({});
});
