import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText } from '../../../server/src/core/manifest/decode';
import { dumpedValue } from '../../../server/src/core/manifest/dumped';
import { printYaml } from '../../../server/src/core/manifest/print';
import { readManifests } from '../../../server/src/core/manifest/read';
import { describeWith, sandbox } from '../../support/cluster';
import { beyondYaml, handWritten, json, mistyped, raggedSpec, scale, validSpec } from './arbitraries';

const header = (name) => `apiVersion: example.com/v1\nkind: Sample\nmetadata:\n  name: ${name}\n`;
const sample = (name, spec) => ({ apiVersion: 'example.com/v1', kind: 'Sample', metadata: { name }, spec });

/** The objects that kubectl finds in some files, in one run. It passes over the files that it refuses. */
async function kubectlReads(files) {
  return JSON.parse(`[${(await kubectlPrints(files, 'json')).replace(/^\}\s*\{/gm, '},{')}]`);
}

async function kubectlPrints(files, format) {
  const box = await sandbox();
  files.forEach((content, index) => box.write(`${String(index).padStart(7, '0')}.yaml`, content));
  return (await box.run('kubectl', ['patch', '--local', '-f', '.', '--type=merge', '-p={}', `-o=${format}`])).stdout;
}

const weRead = (content) =>
  readManifests(decodeText(Buffer.from(content))).manifests.map(({ object }) => JSON.parse(JSON.stringify(object)));

/** Each spec with both readings, where a refusal is undefined. */
async function readings(specs) {
  const files = specs.map((spec, index) => header(`n${index}`) + spec);
  const theirs = new Map((await kubectlReads(files)).map((object) => [object.metadata?.name, object]));
  return specs.map((spec, index) => ({
    spec,
    ours: weRead(files[index]).find(({ metadata }) => metadata.name === `n${index}`),
    theirs: theirs.get(`n${index}`),
    refusal: readManifests(files[index]).unreadable[0]?.message ?? '',
  }));
}

/** What kubectl reads and we leave unchecked, with the cause. docs/files.md lists these. */
const knownRefusals = [
  [/U\+2028 or U\+2029 in text that is folded/, /[\u2028\u2029]/],
  [/a block of only spaces/, /[|>][-+]?\d/],
  [/starts with ! needs quotes/, /!\S*[!,[\]]/],
  [/starts with \* or & needs quotes/, /[*&][\w-]+[?:%@`]/],
  [/text with \? or a leading :/, /[\s,[{][?:]\S/],
];

const isKnownRefusal = ({ spec, ours, refusal }) =>
  !ours && knownRefusals.some(([cause, sign]) => cause.test(refusal) && sign.test(spec));

/** The shortest cases on which the readings differ. */
const differing = (all) =>
  all
    .filter((each) => !isDeepStrictEqual(each.ours, each.theirs) && !isKnownRefusal(each))
    .map(({ spec, ours, theirs }) => JSON.stringify({ spec, ours: ours?.spec, theirs: theirs?.spec }))
    .map((text) => text.replace(/[^ -~]/gu, (character) => `<${character.codePointAt(0).toString(16)}>`))
    .sort((a, b) => a.length - b.length)
    .slice(0, 20);

describeWith('kubectl')('reading, beside the real kubectl', { timeout: 120_000 * scale }, () => {
  const seed = scale === 1 ? 1 : Date.now();

  test('anchors, merges, tags, block scalars and loose indentation', async () => {
    const all = await readings([...handWritten, ...beyondYaml]);
    expect(all.filter(({ theirs }) => !theirs)).toEqual([]);
    expect(all.map(({ ours }) => ours)).toEqual(all.map(({ theirs }) => theirs));
  });

  test('anchors and tags spread over two lines', async () => {
    const properties = ['&a', '!local', '&b !other'];
    const values = ['x', '{a: 1}', '[1]', '|\n    x', '\n  x', 'key: 1'];
    const specs = properties.flatMap((first) =>
      properties.flatMap((second) => values.map((value) => `spec: ${first}\n  ${second} ${value}\n`)),
    );
    const all = await readings(specs);
    expect(differing(all)).toEqual([]);
    expect(new Set(all.map(({ theirs }) => Boolean(theirs))).size).toBe(2);
  });

  test('any value in any style', async () => {
    const all = await readings(fc.sample(validSpec, { numRuns: 1500 * scale, seed }));
    expect(differing(all)).toEqual([]);
    expect(all.filter(({ theirs }) => theirs).length).toBeGreaterThan(all.length / 2);
  });

  test('mistyped text is refused or read alike', async () => {
    const all = await readings(fc.sample(mistyped(validSpec), { numRuns: 3000 * scale, seed }));
    expect(differing(all)).toEqual([]);
    expect(all.filter(({ theirs }) => !theirs).length).toBeGreaterThan(all.length / 10);
  });

  test('tabs and blank lines in and around values', async () => {
    const all = await readings(fc.sample(raggedSpec, { numRuns: 2000 * scale, seed }));
    expect(differing(all)).toEqual([]);
    expect(all.filter(({ ours }) => ours).length).toBeGreaterThan(all.length / 10);
  });

  test('a dump that kubectl prints is read as kubectl reads it', async () => {
    const texts = ['a\u2028b', 'a\n\u2029b\n', 'a\u2028', '\u2028 a', 'a\u0085b', 'a\rb', ' a\n b\n\n', '- *a', '1e3'];
    const specs = [...fc.sample(json, { numRuns: 1000 * scale, seed }), ...texts.map((text) => ({ [text]: text }))];
    const files = specs.map((spec, index) => JSON.stringify(sample(`n${index}`, spec)));
    const printed = (await kubectlPrints(files, 'yaml')).split(/^(?=apiVersion: example)/m);
    const theirs = await kubectlReads(printed);
    expect(theirs.length).toBeGreaterThan(specs.length * 0.9);
    expect(printed.map(dumpedValue).filter((value) => !(value instanceof Error))).toEqual(theirs);
  });

  test('kubectl reads back what printYaml prints', async () => {
    const specs = [...fc.sample(json, { numRuns: 1000 * scale, seed }), { ['k'.repeat(2000)]: { a: [1] } }];
    const objects = specs.map((spec, index) => sample(`n${index}`, spec));
    expect(await kubectlReads(objects.map(printYaml))).toEqual(objects);
  });

  const [a, b] = [sample('a', { text: '한국어 🚀/\u007f\u2028' }), sample('b', [1.5, null])];
  const two = `# 설명 🚀\n---\n${header('a')}spec: |\n  한국어\n  🚀\n--- # next\n\n---\n${header('b')}spec: |\n  no break`;
  const utf16 = Buffer.from(`\ufeff${two.replaceAll('\n', '\r\n')}`, 'utf16le');

  test.each(
    Object.entries({
      'comments and empty documents': two,
      CRLF: two.replaceAll('\n', '\r\n'),
      'CRLF converted twice': two.replaceAll('\n', '\r\r\n'),
      'a byte-order mark': `\ufeff${two}`,
      'joined files that each had a byte-order mark': `\ufeff${header('a')}---\n\ufeff${header('b')}`,
      'UTF-16 from PowerShell': utf16,
      'big-endian UTF-16': Buffer.from(utf16).swap16(),
      'an indented document': `${header('a').replace(/^(?=.)/gm, '  ')}---\n${header('b')}`,
      'a stream of JSON': `${JSON.stringify(a, undefined, '\t')}\n${JSON.stringify(b)}`,
      'JSON escapes': JSON.stringify(a).replace('🚀/', '\\ud83d\\ude80\\/') + JSON.stringify(b),
      'JSON between separators': `${JSON.stringify(b)}\n---\n${JSON.stringify(sample('c', 1))}\n`,
      'flow style': `{apiVersion: v1, kind: Pod, metadata: {name: a},}\n---\n${header('b')}`,
      'a List': printYaml({ apiVersion: 'v1', kind: 'List', items: [a, b] }),
      'a typed list': JSON.stringify({ apiVersion: 'v1', kind: 'PodList', items: [{ metadata: { name: 'a' } }, b] }),
      generateName: `${header('a').replace('name:', 'generateName:')}---\n${header('b')}`,
    }),
  )('%s', async (_, content) => {
    const theirs = await kubectlReads([content]);
    expect(theirs).toHaveLength(2);
    expect(weRead(content)).toEqual(theirs);
  });
});
