import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { dig } from '../../../server/src/core/json';
import { textEdits } from '../../../server/src/core/manifest/edit';
import { printYaml } from '../../../server/src/core/manifest/print';
import { readManifests } from '../../../server/src/core/manifest/read';
import { isSilenced, silenceEdit } from '../../../server/src/core/manifest/silence';
import { applyTextEdits } from '../../../server/src/core/manifest/splices';
import { json, scale } from './arbitraries';

const header = 'apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n';
const pointer = (path) => path.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step));
const set = (path, value) => ({ set: pointer(path), value });
const remove = (path) => ({ remove: pointer(path) });

function edited(text, edits, index = 0) {
  const file = readManifests(text);
  const changes = textEdits(file, file.manifests[index], edits);
  return changes && applyTextEdits(text, changes);
}

describe.each(['\n', '\r\n'])('with %j', (lineBreak) => {
  test.each([
    ['a scalar', 'a:   1  # why\n', [set('a', 5)], 'a:   5  # why\n'],
    [
      'quotes',
      `a: 'x'\nb: "x"\nc: x\n`,
      [set('a', "i's"), set('b', 'z'), set('c', 'on')],
      `a: 'i''s'\nb: "z"\nc: "on"\n`,
    ],
    ['an empty value', 'a: # why\nb:\n', [set('a', 1), set('b.c', 2)], 'a: 1 # why\nb:\n  c: 2\n'],
    ['an empty map', 'a: {} # why\n', [set('a.b.c', 1)], 'a: # why\n  b:\n    c: 1\n'],
    ['lines of text', 'a: x # why\nb: 1\n', [set('a', 'one\ntwo\n')], 'a: | # why\n  one\n  two\nb: 1\n'],
    ['text above a comment', 'a: x\n    # c\n', [set('a', 'one\ntwo')], 'a: "one\\ntwo"\n    # c\n'],
    ['a block scalar', 'a: | # why\n  # text\n\nb: 1\n', [set('a', 2)], 'a: 2 # why\n\nb: 1\n'],
    ['a map, key by key', 'a:\n  b: 1 # b\n  c: 2\n', [set('a', { b: 2, d: 3 })], 'a:\n  b: 2 # b\n  d: 3\n'],
    ['a scalar before maps', 'a:\n    # b\n    b: {c: 1}\n', [set('a.r', 5)], 'a:\n    r: 5\n    # b\n    b: {c: 1}\n'],
    ['missing parents', 'a:\n  b: 1 # b', [set('a.c.0.d', 2)], 'a:\n  b: 1 # b\n  c:\n  - d: 2'],
    [
      'an appended item',
      'a:\n  - x # x\nb: 1\n',
      [set('a.1', { c: 1, d: 2 })],
      'a:\n  - x # x\n  - c: 1\n    d: 2\nb: 1\n',
    ],
    ['flow additions', 'a: { b: [1] }\n', [set('a.b.1', 'x,y'), set('a.c', {})], 'a: { b: [1, "x,y"], c: {} }\n'],
    ['flow over lines', 'a: [\n  1 # one\n]\n', [set('a.1', 2)], 'a: [\n  1, # one\n  2\n]\n'],
    ['a merged key', 'a: &a {b: 1}\nc:\n  <<: *a\n', [set('c.b', 2)], 'a: &a {b: 1}\nc:\n  <<: *a\n  b: 2\n'],
    ['removal', '# above\na: 1 # own\n# next\nb: 2\n', [remove('a')], '# above\n# next\nb: 2\n'],
    ['emptied parents', 'a:\n  b:\n  - c: 1\nd: 2\n', [remove('a.b.0.c')], 'd: 2\n'],
    ['a first key', 'a:\n- b: 1\n  c: 2 # c\n', [remove('a.0.b')], 'a:\n- c: 2 # c\n'],
    ['a first key above a comment', 'a:\n- b: 1\n  # c\n  c: 2\n', [remove('a.0.b')], 'a:\n-\n  # c\n  c: 2\n'],
    ['an item', 'a:\n- b: 1\n  c: 2\n- d\n', [remove('a.0')], 'a:\n- d\n'],
    ['a repeated key', 'a: 1\nb: 2\na: 3\n', [remove('a')], 'b: 2\n'],
    [
      'flow removals',
      'a: { b: 1, c: [2, 3], d: 4 }\n',
      [remove('a.b'), remove('a.c.1'), remove('a.d')],
      'a: { c: [2] }\n',
    ],
    ['what is not there', 'a: 1\n', [remove('b.c'), set('a', 1)], 'a: 1\n'],
    ['an alias itself', 'a: &a 1\nb: *a\nc: *a\n', [set('b', 2), remove('c')], 'a: &a 1\nb: 2\n'],
    ['through an alias', 'a: &a {b: 1, c: 2}\nd: *a\n', [set('d.b', 2)], undefined],
    ['what an alias repeats', 'a: &a {b: 1, c: 2}\nd: *a\n', [remove('a.b')], undefined],
    ['what a merge brings', 'a: &a {b: 1}\nc:\n  <<: *a\n  d: 1\n', [remove('c.b')], undefined],
    ['past the end of a list', 'a: [1]\n', [set('a.2', 1)], undefined],
  ])('%s', (_, before, edits, after) => {
    const whole = (body) => body && `${header}---\n${header}${body}`.replaceAll('\n', lineBreak);
    expect(edited(whole(before), edits, 1)).toBe(whole(after));
  });
});

test('JSON stays as its formatter would have it, inside a List', () => {
  const list = (spec) => {
    const item = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a' } };
    return JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [item, { ...item, spec }] }, undefined, 4);
  };
  const edits = [remove('spec.a'), remove('spec.c'), set('spec.b.1', 'on'), set('spec.d.e', [1])];
  expect(edited(list({ a: 1, b: [1], c: 2 }), edits, 1)).toBe(list({ b: [1, 'on'], d: { e: [1] } }));
});

test('an edit touches no more than the value', () => {
  const file = readManifests(`${header}a: 1\nb: 2\nc: 3\n`);
  const at = (word) => ({ start: file.text.lastIndexOf(word), end: file.text.lastIndexOf(word) + 1 });
  expect(textEdits(file, file.manifests[0], [set('c', 30), set('a', 10), set('c', 300)])).toEqual([
    { span: at('1'), text: '10' },
    { span: at('3'), text: '300' },
  ]);
});

test(
  'any field of any value can be set or removed, in every style',
  () => {
    const quoted = { defaultStringType: 'QUOTE_DOUBLE', doubleQuotedAsJSON: true };
    const styles = fc.constantFrom(
      printYaml,
      JSON.stringify,
      (value) => JSON.stringify(value, undefined, '\t'),
      (value) => stringify(value, { ...quoted, indent: 4 }).replace(/(?<=\S)$/gm, ' # comment'),
      (value) => stringify(value, { ...quoted, collectionStyle: 'flow', lineWidth: 30 }),
    );
    const property = fc.property(
      json,
      styles,
      fc.array(fc.nat(), { maxLength: 4 }),
      fc.option(json, { nil: undefined }),
      (spec, print, turns, value) => {
        const text = print({ apiVersion: 'example.com/v1', kind: 'Sample', metadata: { name: 'a' }, spec });
        const [manifest] = readManifests(text).manifests;
        fc.pre(manifest !== undefined && !/[\u0085\u2028\u2029]/.test(text));
        const path = ['spec'];
        for (const turn of turns) {
          const here = dig(manifest.object, ...path);
          if (typeof here !== 'object' || here === null) break;
          const steps = Array.isArray(here) ? [...here.keys(), here.length] : [...Object.keys(here), 'new'];
          path.push(steps[turn % steps.length]);
        }
        const result = edited(text, [value === undefined ? { remove: path } : { set: path, value }]);
        expect(result).toBeDefined();
        const [{ object }] = readManifests(result).manifests;
        if (value !== undefined) expect(dig(object, ...path)).toEqual(value);
        else if (dig(manifest.object, ...path) !== undefined)
          expect(JSON.stringify(object).length).toBeLessThan(JSON.stringify(manifest.object).length);
      },
    );
    fc.assert(property, { numRuns: 1500 * scale });
  },
  30_000 * scale,
);

describe('silencing', () => {
  const anchor = (text) => ({ start: text.indexOf('replicas'), end: text.indexOf('replicas') + 8 });
  const silenced = (text, code) => applyTextEdits(text, [silenceEdit(text, anchor(text), code)]);

  test.each([
    ['replicas: 1 # kube-ownership: ignore conflict', true],
    ['replicas: 1 #kube-ownership:ignore overwrite , conflict (the HPA)', true],
    ['  # kube-ownership: ignore conflict\r\n  replicas: 1', true],
    ["replicas: it's # scaled # kube-ownership: ignore conflict", true],
    ['replicas: 1 # kube-ownership: ignore overwrite', false],
    ['replicas: 1 # kube-ownership: ignore conflicts', false],
    ['a: 1 # kube-ownership: ignore conflict\nreplicas: 1', false],
    ['# kube-ownership: ignore conflict\n\nreplicas: 1', false],
    ['replicas: "a # kube-ownership: ignore conflict"', false],
  ])('%j', (text, expected) => {
    expect(isSilenced(text, anchor(text), 'conflict')).toBe(expected);
  });

  test('the edit writes one comment and then adds to it', () => {
    const once = silenced('spec:\r\n  - replicas: 1 # why\r\n', 'conflict');
    const twice = silenced(once, 'overwrite');
    expect(twice).toBe('spec:\r\n  # kube-ownership: ignore conflict, overwrite\r\n  - replicas: 1 # why\r\n');
    expect(isSilenced(twice, anchor(twice), 'overwrite')).toBe(true);
  });

  test('JSON has no comments', () => {
    expect(silenceEdit('{\n"replicas": 1}', { start: 2, end: 12 }, 'conflict')).toBeUndefined();
  });
});
