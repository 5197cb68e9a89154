import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { cli, scratch } from '../support/cli';
import { configMap } from '../support/manifests';
import { placesIn, shop } from './shop';

const json = '--format=json';
const clean = configMap({ currency: 'EUR' });
const conflicting = configMap({ currency: 'EUR', mode: 'fast' });
const dropping = configMap({ other: 'x' });
const object = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'settings' },
  data: { currency: 'EUR', mode: 'fast' },
};

describe('the report', () => {
  it('quotes the source line, and has no colour in a pipe', async () => {
    const { write, check, snapshot } = shop();
    write('a.yaml', conflicting.replace('fast', 'fast # for the sale'));
    const { status, stdout, stderr } = await check(['a.yaml']);
    const lines = stdout.split('\n');
    expect(lines.slice(0, 3)).toEqual([
      'a.yaml:7:3  error[conflict]  ConfigMap shop/settings',
      '  7 |   mode: fast # for the sale',
      '    |   ^^^^',
    ]);
    expect(lines[3]).toMatch(/^ {2}The apply will be refused: hotfix owns mode/);
    expect(lines[5]).toBe(
      `1 error in 1 object (snapshot ../${path.basename(path.dirname(snapshot))}/dump.json; kubectl-server-side as gitops).`,
    );
    expect([status, stderr]).toEqual([1, '']);
  });

  it.each([
    [{ TERM: 'xterm' }, true],
    [{ TERM: 'xterm', NO_COLOR: '1' }, false],
    [{ TERM: 'dumb' }, false],
  ])('on a terminal with %o has colour: %s', async (variables, isColoured) => {
    const { write, check } = shop();
    write('a.yaml', conflicting);
    const NODE_OPTIONS = `--require "${write('terminal.cjs', 'process.stdout.isTTY = true')}"`;
    const { stdout } = await check(['a.yaml'], { env: { ...variables, NODE_OPTIONS } });
    expect(stdout.includes('\x1b[31merror[conflict]')).toBe(isColoured);
  });

  it('points past wide characters, and cuts a long line down', async () => {
    const { write, check } = shop();
    const linesOf = async (file) => (await check([file])).stdout.split('\n');
    write('a.yaml', conflicting.replace(/^data:[^]*/m, 'data: {currency: EUR, a: 한글🚀, mode: fast}\n'));
    write('b.json', JSON.stringify({ ...object, data: { a: 'x'.repeat(5000), ...object.data, z: 'x'.repeat(5000) } }));
    const lines = [...(await linesOf('a.yaml')).slice(0, 5), ...(await linesOf('b.json'))];
    expect(lines[2]).toBe(`    | ${' '.repeat('data: {currency: EUR, a: WWWWWW, '.length)}^^^^`);
    expect(lines[6].indexOf('"mode"')).toBe(lines[7].indexOf('^^^^^^'));
    expect(lines[6].length).toBeLessThan(200);
  });

  it('in JSON has the documented fields', async () => {
    const { write, check } = shop();
    write('a.yaml', configMap({ mode: 'fast' }));
    const shared = {
      message: expect.any(String),
      file: 'a.yaml',
      object: { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'shop', name: 'settings' },
      set: { tool: 'kubectl', name: expect.stringMatching(/^kube-ownership-/) },
      basis: 'local',
    };
    expect((await check(['a.yaml', json])).json()).toStrictEqual({
      findings: [
        {
          ...shared,
          code: 'field-deleted',
          severity: 'warning',
          line: 5,
          column: 1,
          path: '.data.currency',
          managers: [],
          live: 'EUR',
        },
        {
          ...shared,
          code: 'conflict',
          severity: 'error',
          line: 6,
          column: 3,
          path: '.data.mode',
          managers: ['hotfix'],
          live: 'safe',
        },
      ],
      summary: { objects: 1, passedOver: 0, silenced: 0 },
      newObjects: [],
      notes: [
        expect.stringContaining('Webhooks, admission plugins such as quota and admission policies were not consulted'),
      ],
    });
  });
});

describe('the exit status', () => {
  it.each([
    ['no finding', [clean], ['--fail-on=warning'], 0],
    ['a warning', [dropping], [], 0],
    ['a warning', [dropping], ['--fail-on=warning'], 1],
    ['an error', [conflicting], ['--fail-on=never'], 0],
    ['a forced conflict', [conflicting], ['--force-conflicts'], 0],
    ['an error and a broken document', [conflicting, `${clean} x: [`], [], 2],
    ['a broken document', [`${clean} x: [`], ['--fail-on=never'], 2],
    ['an empty pipe', [], [], 2],
  ])('for %s %#', async (_, documents, flags, status) => {
    const result = await shop().check(['-', json, ...flags], { input: documents.join('---\n') });
    expect(result.status).toBe(status);
    expect(result.json().findings.filter(({ file }) => file !== '<stdin>')).toEqual([]);
  });

  it.each([
    [['check'], "missing required argument 'path'"],
    [['check', '.', '--applier=ansible'], 'kubectl-server-side'],
    [['check', '.', '--field-manager='], '1 to 128 characters'],
    [['chekc'], 'Did you mean check?'],
  ])('is 2 for %j', async (args, hint) => {
    expect(await cli(scratch(), args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(hint) });
  });
});

describe('files', () => {
  it('are not looked for in the current folder when a path is empty', async () => {
    const { status, stdout } = await shop().check(['']);
    expect([status, stdout]).toEqual([2, expect.stringContaining('One of the paths is empty')]);
  });

  it('give the right line and column, however they are saved', async () => {
    const { write, check } = shop();
    const korean = `# 설정 🚀\n${conflicting}`;
    const files = {
      'bom.yaml': [`\ufeff${conflicting}`, '7:3'],
      'crlf.yaml': [conflicting.replaceAll('\n', '\r\n'), '7:3'],
      'documents.yaml': [`---\n# nothing\n---\n\n---\n${conflicting}`, '12:3'],
      'flow.yaml': [conflicting.replace(/^data:[^]*/m, 'data: {currency: EUR, a: 한글🚀, mode: fast}'), '5:32'],
      'list.yaml': [`apiVersion: v1\nkind: List\nitems:\n-${conflicting.replace(/^/gm, '  ').slice(1)}`, '10:5'],
      'my app/a b.yml': [korean, '8:3'],
      'pretty.json': [JSON.stringify(object, undefined, '\t'), '9:3'],
      'utf16be.yaml': [Buffer.from(`\ufeff${korean}`, 'utf16le').swap16(), '8:3'],
      'utf16le.yaml': [Buffer.from(`\ufeff${korean.replaceAll('\n', '\r\n')}`, 'utf16le'), '8:3'],
    };
    for (const [name, [content]] of Object.entries(files)) write(name, content);
    const places = placesIn(await check(['.', json]));
    expect(places.filter((place) => !place.endsWith('claimed-twice'))).toEqual(
      Object.entries(files).map(([name, [, place]]) => `${name}:${place} conflict`),
    );
    expect(placesIn(await check(['-', json], { input: files['utf16le.yaml'][0] }))).toEqual(['<stdin>:8:3 conflict']);
  });

  it('that are bad stop no others, and those without manifests are counted', async () => {
    const { dir, write, check } = shop();
    write('app/a.yaml', `${clean} x: [`);
    write('app/b.yaml', conflicting);
    write('app/sops.yaml', `${clean}sops:\n  mac: ENC[AES256_GCM,data:abc]\n`);
    symlinkSync('gone', path.join(dir, 'app/link.yaml'));
    write('app/compose.yaml', 'services: {}');
    write('app/package.json', '{}');
    for (const name of ['README.md', '.kube-ownership.yaml', '.vscode/settings.json']) write(`app/${name}`, '{}');

    const result = await check(['app', 'app/b.yaml', 'ap/c.yaml', json]);
    const { findings, summary } = result.json();
    expect(findings.map(({ file, message }) => [file, message])).toEqual([
      ['ap/c.yaml', 'There is no file or folder at ap/c.yaml. Check the path.'],
      ['app/a.yaml', expect.stringContaining('kubectl cannot read this document')],
      ['app/b.yaml', expect.stringContaining('hotfix owns mode')],
      ['app/link.yaml', expect.stringContaining('does not exist')],
      ['app/sops.yaml', expect.stringContaining('encrypted with SOPS')],
    ]);
    expect([result.status, summary]).toEqual([2, { objects: 1, passedOver: 2, silenced: 0 }]);
  });
});

describe('.kube-ownership.yaml', () => {
  it('chooses the manager for each file, and flags outrank it', async () => {
    const { write, run } = shop();
    write(
      '.kube-ownership.yaml',
      'applier: server-side\nfieldManager: gitops\nrules:\n- {files: b.yaml, fieldManager: hotfix}',
    );
    for (const name of ['a.yaml', 'b.yaml']) write(name, conflicting);
    expect(placesIn(await run(['check', '.', json]))).toEqual(['a.yaml:7:3 conflict']);
    expect(placesIn(await run(['check', '.', json, '--field-manager=hotfix']))).toEqual([]);
    expect((await run(['check', 'b.yaml', '--applier=kubectl-server-side'])).stdout).toContain('as kubectl)');
  });

  it('with a mistake is reported once, at its line, and nothing is checked under it', async () => {
    const { write, check } = shop();
    write('.kube-ownership.yaml', 'rules:\n  - files: a.yaml\n    aplier: flux\n');
    for (const name of ['a.yaml', 'b.yaml']) write(name, clean);
    const { status, stdout } = await check(['.']);
    expect(stdout).toMatch(/^\.kube-ownership\.yaml:3:5 .*\n.*aplier.*\n\nNothing was checked\.\n$/);
    expect(status).toBe(2);
  });

  it('and comments silence the codes that they name', async () => {
    const { write, check } = shop();
    write('.kube-ownership.yaml', 'rules:\n- {files: a.yaml, disable: [conflict]}');
    write('a.yaml', conflicting);
    write('b.yaml', conflicting.replace('fast', 'fast # kube-ownership: ignore conflict'));
    write('c.yaml', conflicting.replace('  mode', '  # kube-ownership: ignore overwrite, conflict\n  mode'));
    write('d.yaml', conflicting.replace('fast', 'fast # kube-ownership: ignore overwrite'));
    const result = await check(['.', json]);
    expect([placesIn(result), result.json().summary.silenced]).toEqual([['d.yaml:7:3 conflict'], 3]);
  });
});

it('without a kubeconfig says so once, even where unchecked is disabled', async () => {
  const place = scratch();
  place.write('.kube-ownership.yaml', 'disable: [unchecked]');
  for (const name of ['a.yaml', 'b.yaml']) place.write(name, clean);
  const { status, stdout } = await cli(place, ['check', '.']);
  expect(stdout).toMatch(/^a\.yaml:2:1 .* and 1 more object\n {2}There is no kubeconfig.*\n\nNothing was checked\.\n$/);
  expect(status).toBe(2);
});

it('checks a named manifest inside a chart, which the chart does not render', async () => {
  const { write, check } = shop();
  write('chart/Chart.yaml', 'apiVersion: v2\nname: shop\nversion: 1.0.0\n');
  write('chart/examples/settings.yaml', conflicting);
  expect(placesIn(await check(['chart/examples/settings.yaml', json]))).toEqual([
    'chart/examples/settings.yaml:7:3 conflict',
  ]);
});
