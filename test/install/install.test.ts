import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { exampleSnapshot, scratch } from '../support/cli';
import { projectRoot } from '../support/programs';

const manifest = JSON.parse(readFileSync(path.join(projectRoot, 'package.json'), 'utf8'));

/** Runs a program as from a user's shell, not from an npm script. */
async function run(cwd: string, program: string, ...args: string[]) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/.test(name)));
  return (await promisify(execFile)(program, args, { cwd, env })).stdout;
}

async function expectToWork(program: string, cwd: string) {
  expect(await run(cwd, program, '--version')).toBe(`${manifest.version}\n`);
  const args = ['check', path.join(projectRoot, 'examples/shop/web.yaml'), '--snapshot', exampleSnapshot];
  expect(await run(cwd, program, ...args, '--fail-on=never')).toContain('error[conflict]');
}

const bundles = () => readdirSync(path.join(projectRoot, 'dist')).filter((name) => !name.endsWith('.map'));

it('the tarball from npm pack installs by itself, and runs', { timeout: 120_000 }, async () => {
  const { dir, write } = scratch();
  // Packing would rebuild dist/ under the tests that are running it, so a copy without the scripts is packed.
  const copy = path.join(dir, 'copy');
  const left = ['node_modules', '.cache', '.git'].map((name) => path.join(projectRoot, name));
  cpSync(projectRoot, copy, { recursive: true, filter: (file) => !left.includes(file) });
  write('copy/package.json', JSON.stringify({ ...manifest, scripts: {} }));
  await run(copy, 'npm', 'pack', '--pack-destination', dir);
  await run(
    dir,
    'npm',
    'install',
    '--global',
    '--offline',
    '--prefix',
    'global',
    `./${manifest.name}-${manifest.version}.tgz`,
  );

  const installed = path.join(dir, 'global/lib/node_modules', manifest.name);
  expect(readdirSync(installed).filter((name) => name !== 'README.md')).toEqual([
    'LICENSE',
    'dist',
    'docs',
    'package.json',
    'schemas',
  ]);
  expect(readdirSync(path.join(installed, 'dist'))).toEqual(bundles().filter((name) => name !== 'extension.cjs'));
  await expectToWork(path.join(dir, 'global/bin/kube-ownership'), dir);
});

// Each of these installs every development dependency into a clone of the last commit.
describe.runIf(process.env.KUBE_OWNERSHIP_TEST_GIT_INSTALL)('a git URL', { timeout: 600_000 }, () => {
  const url = `git+file://${projectRoot}`;

  it('installs into a project', async () => {
    const { dir, write } = scratch();
    write('package.json', '{}');
    await run(dir, 'npm', 'install', url);
    await expectToWork(path.join(dir, 'node_modules/.bin/kube-ownership'), dir);
  });

  it('installs globally, and again over itself', async () => {
    const { dir } = scratch();
    mkdirSync(path.join(dir, 'global'));
    for (let round = 0; round < 2; round++) {
      await run(dir, 'npm', 'install', '--global', '--prefix', path.join(dir, 'global'), url);
      await expectToWork(path.join(dir, 'global/bin/kube-ownership'), dir);
    }
  });
});

it('the .vsix is small, and holds what it needs and nothing else', { timeout: 120_000 }, async () => {
  const vsix = path.join(scratch().dir, 'extension.vsix');
  const flags = manifest.scripts.package.split('vsce package ')[1].split(' ');
  await run(projectRoot, 'node_modules/.bin/vsce', 'package', ...flags, '--out', vsix);
  expect(statSync(vsix).size).toBeLessThan(2_000_000);

  const files = (await run(projectRoot, 'node_modules/.bin/vsce', 'ls', '--no-dependencies')).trim().split('\n');
  const named = JSON.stringify([manifest.main, manifest.icon, manifest.contributes]).match(
    /\b(dist|media|schemas)\/[\w./-]+/g,
  );
  const needed = [
    ...named,
    ...bundles().map((name) => `dist/${name}`),
    'LICENSE',
    'README.md',
    'docs/findings.md',
    'examples/shop/web.yaml',
    'examples/snapshot/shop.yaml',
  ];
  expect(needed.filter((file) => !files.includes(file))).toEqual([]);

  const expected = /^(package\.json|docs\/.*\.(md|png)|examples\/shop\/[^/]+\.yaml)$/;
  expect(files.filter((file) => !needed.includes(file) && !expected.test(file))).toEqual([]);
});
