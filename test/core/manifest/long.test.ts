import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { textEdits } from '../../../server/src/core/manifest/edit';
import { printYaml } from '../../../server/src/core/manifest/print';
import { readManifests } from '../../../server/src/core/manifest/read';
import { applyTextEdits } from '../../../server/src/core/manifest/splices';

const slice = (text, { start, end }) => text.slice(start, end);

describe('a list as long as a dump', () => {
  const items = Array.from({ length: 600 }, (_, i) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `item-${i}` },
    data: { filler: 'x'.repeat(1000), on: 'yes', script: 'if true {\n- "a"\nitems:\n' },
  }));
  const list = { apiVersion: 'v1', items, kind: 'List' };

  test.each([
    ['as kubectl prints it', printYaml(list)],
    ['with CRLF', printYaml(list).replaceAll('\n', '\r\n')],
    ['indented', stringify(list, { version: '1.1' })],
    ['with comments', printYaml(list).replaceAll('\n- apiVersion', '\n# next\n- apiVersion')],
    ['with aliases across items', printYaml(list).replace('"yes"', '&a "yes"').replaceAll(': "yes"', ': *a')],
    ['in JSON', JSON.stringify(list, undefined, 4)],
    ['in JSON on one line', JSON.stringify(list)],
  ])('%s has its objects, places and edits', (_, text) => {
    const file = readManifests(text);
    expect([file.manifests.map(({ object }) => object), file.unreadable]).toEqual([items, []]);
    const manifest = file.manifests[400];
    const { value } = manifest.locate(['metadata', 'name']);
    expect(slice(text, value)).toMatch(/^"?item-400"?$/);
    expect(manifest.pointerAt(value.start + 1).pointer).toEqual(['metadata', 'name']);
    const edits = textEdits(file, manifest, [{ set: ['metadata', 'name'], value: 'renamed' }]);
    expect(applyTextEdits(text, edits)).toBe(text.replace('item-400', 'renamed'));
  });

  test('a broken item is reported at its line', () => {
    const text = printYaml(list).replace('name: item-400', 'name: a: b');
    expect(readManifests(text).unreadable.map(({ span }) => slice(text, span))).toEqual(['name: a: b']);
  });
});

test('a manifest is found among long documents that are none', () => {
  const data = `kind: points\n${'xy: [1, 2]\n'.repeat(10_000)}`;
  const file = readManifests(`${data}---\napiVersion: v1\nkind: Pod\nmetadata: {name: a}\n`);
  expect(file).toMatchObject({ manifests: [{}], unreadable: [{ reason: 'stray' }] });
});

test.each([
  ['JSON below a comment', (object) => `---\n# Source: chart\n${JSON.stringify(object)}\n`],
  ['JSON with a byte-order mark', (object) => `\ufeff${JSON.stringify(object, undefined, 2)}`],
  ['flow style', (object) => `---\n${stringify(object, { collectionStyle: 'flow' })}`],
  ['indented YAML', (object) => `# note\n${printYaml(object).replace(/^/gm, '  ')}`],
])('a long manifest is known in %s', (_, write) => {
  const object = { data: { text: '{ '.repeat(50_000) }, apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' } };
  expect(readManifests(write(object)).manifests.map((each) => each.object)).toEqual([object]);
});
