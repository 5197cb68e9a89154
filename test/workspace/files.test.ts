import { chmodSync, symlinkSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { findFiles, isManifestName } from '../../server/src/workspace/disk';
import { Layout } from '../../server/src/workspace/layout';
import { findProgram, runProgram } from '../../server/src/workspace/program';
import { folderWith, readerWith } from './folder';

const readText = (file: string) => readerWith().savedText(file);

describe('files', () => {
  test('are decoded, and unsaved text comes first', async () => {
    const at = folderWith({ 'a.yaml': Buffer.from('\ufeff이름: 🚀', 'utf16le') });
    expect(await readText(at('a.yaml'))).toBe('이름: 🚀');
    expect(await readerWith([[at('a.yaml'), '']]).text(at('a.yaml'))).toBe('');
  });

  test.each([
    ['absent.yaml', 'does not exist'],
    ['sub', 'is a folder'],
    ['sub/big.yaml', 'size limit of 64 MB'],
  ])('%s fails with its cause', async (name, cause) => {
    const at = folderWith({ 'sub/big.yaml': '' });
    truncateSync(at('sub/big.yaml'), 65 * 1024 * 1024);
    await expect(readText(at(name))).rejects.toMatchObject({ reason: 'file', message: expect.stringContaining(cause) });
  });

  test('are found in order, past links that loop', async () => {
    const wanted = ['.deploy/a.yml', 'b.JSON', 'c.yaml/d.yaml'];
    const at = folderWith(
      Object.fromEntries([...wanted, '.git/a.yaml', 'x/node_modules/a.json', 'a.md'].map((name) => [name, ''])),
    );
    symlinkSync(at(), at('x/loop.yaml'));
    symlinkSync(at('b.JSON'), at('link.json'));
    expect(await findFiles(at(), isManifestName)).toEqual([...wanted, 'link.json'].map(at));
  });
});

describe('roles', () => {
  const planFolder = (folder) => new Layout(folder, readerWith()).contentsOf();
  const repository = {
    'plain.yaml': '',
    'app/base/kustomization.yaml': 'resources: [web.yaml]\nconfigMapGenerator: [{name: a, files: [key=settings.json]}]',
    'app/base/web.yaml': '',
    'app/base/settings.json': '',
    'app/base/stray.yaml': '',
    'app/shared/patch.yaml': '',
    'app/overlays/dev/Kustomization': 'bases: [../../base]\npatchesStrategicMerge: [../../shared/patch.yaml]',
    'app/overlays/prod/kustomization.yml': 'resources: [../../base/]\npatches: [{path: patches/a.yaml}]',
    'app/overlays/prod/patches/a.yaml': '',
    'clusters/eu/kustomization.yaml': 'resources: [../../app/overlays/prod]',
    'unused/kustomization.yaml': 'kind: Component\npatches: [{path: a.yaml}]',
    'unused/a.yaml': '',
    'chart/Chart.yaml': 'name: web',
    'chart/values.yaml': '',
    'chart/templates/web.yaml': '',
    'chart/charts/db/Chart.yaml': 'name: db',
    'chart/charts/db/templates/db.yaml': '',
    'library/Chart.yaml': 'type: library',
  };

  test.each([
    ['plain.yaml', 'plain', []],
    ['app/base/stray.yaml', 'plain', []],
    ['app/base/web.yaml', 'kustomize', ['app/overlays/dev', 'clusters/eu']],
    ['app/base/settings.json', 'kustomize', ['app/overlays/dev', 'clusters/eu']],
    ['app/shared/patch.yaml', 'kustomize', ['app/overlays/dev']],
    ['app/overlays/prod/patches/a.yaml', 'kustomize', ['clusters/eu']],
    ['clusters/eu/kustomization.yaml', 'kustomize', ['clusters/eu']],
    ['unused/a.yaml', 'kustomize', []],
    ['chart/values.yaml', 'helm-other', ['chart']],
    ['chart/templates/web.yaml', 'helm-template', ['chart']],
    ['chart/charts/db/templates/db.yaml', 'helm-template', ['chart']],
  ])('%s is %s', async (file, kind, folders) => {
    const at = folderWith(repository);
    const role = await new Layout(at(), readerWith()).roleOf(at(file));
    expect([role.kind, [role.overlays ?? role.chart ?? []].flat()]).toEqual([kind, folders.map(at)]);
  });

  test('an unsaved kustomization counts', async () => {
    const at = folderWith(repository);
    const unsaved = new Map([[at('app/base/kustomization.yaml'), 'resources: [stray.yaml]']]);
    expect(await new Layout(at(), readerWith(unsaved)).roleOf(at('app/base/stray.yaml'))).toMatchObject({
      kind: 'kustomize',
    });
  });

  test('a half-typed kustomization keeps its patches', async () => {
    const at = folderWith({ 'kustomization.yaml': 'patches:\n- path: a.yaml\nimag\n', 'a.yaml': '', 'b.yaml': '' });
    expect(await planFolder(at())).toMatchObject({ files: [at('b.yaml')], overlays: [at()], charts: [] });
  });

  test('a folder is planned from its outermost parts', async () => {
    const at = folderWith(repository);
    expect(await planFolder(at())).toEqual({
      files: ['app/base/stray.yaml', 'plain.yaml'].map(at),
      overlays: ['app/overlays/dev', 'clusters/eu'].map(at),
      bases: ['app/base', 'app/overlays/prod'].map(at),
      charts: [at('chart')],
      unusedComponents: [at('unused/kustomization.yaml')],
    });
    expect((await planFolder(at('app/overlays/prod/patches'))).overlays).toEqual([at('app/overlays/prod')]);
    expect(await planFolder(at('chart/templates'))).toMatchObject({
      files: [],
      overlays: [],
      charts: [at('chart')],
    });
  });

  test.each([
    ['app/base', ['app/overlays/dev', 'clusters/eu']],
    ['app/overlays/prod', ['app/overlays/prod']],
  ])('%s is checked through %s', async (folder, overlays) => {
    const at = folderWith(repository);
    expect((await new Layout(at(), readerWith()).contentsOf(at(folder))).overlays).toEqual(overlays.map(at));
  });

  test('a cycle is left for rendering to report', async () => {
    const at = folderWith({ 'a/kustomization.yaml': 'resources: [../b]', 'b/kustomization.yaml': 'resources: [../a]' });
    expect((await planFolder(at())).overlays).toEqual([at('a')]);
  });
});

describe('programs', () => {
  test('are not taken from a relative folder on PATH', async () => {
    const at = folderWith({ helm: '' });
    chmodSync(at('helm'), 0o755);
    expect(await findProgram('helm', { PATH: at() })).toBe(at('helm'));
    expect(await findProgram('helm', { PATH: path.relative('.', at()) })).toBeUndefined();
  });

  const forever = ['-e', 'setInterval(() => {}, 1000)'];

  test('have a time limit', async () => {
    await expect(runProgram(process.execPath, forever, { timeLimitSeconds: 0.1 })).rejects.toThrow('time limit');
  });

  test('can be cancelled', async () => {
    const run = runProgram(process.execPath, forever, { signal: AbortSignal.abort() });
    await expect(run).rejects.toMatchObject({ name: 'AbortError' });
  });
});
