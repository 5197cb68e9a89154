import { describe, expect, it } from 'vitest';
import { cli, scratch } from '../support/cli';
import { configMap } from '../support/manifests';
import { asGitops, liveConfigMap, shop } from './shop';

describe('blame', () => {
  it("puts each field's owners beside the file's own lines", async () => {
    const { write, run } = shop([
      liveConfigMap({ gitops: { currency: 'EUR' }, 배포: { currency: 'EUR', mode: 'safe' } }),
    ]);
    write('a.yaml', `${configMap({ currency: 'EUR # ours', mode: 'fast', fresh: 'x' })}---\n${configMap({}, 'new')}`);
    const { status, stdout } = await run(['blame', 'a.yaml']);
    expect(stdout.split('\n').slice(0, 9)).toEqual([
      'ConfigMap shop/settings  a.yaml',
      '             1 | apiVersion: v1',
      '             2 | kind: ConfigMap',
      '             3 | metadata:',
      '             4 |   name: settings',
      '             5 | data:',
      'gitops, 배포 6 |   currency: EUR # ours',
      '배포         7 |   mode: fast',
      '             8 |   fresh: x',
    ]);
    expect(stdout).toMatch(/\ngitops: Apply\. .*\n배포: Apply\. .*\n\nConfigMap shop\/new.*\n {2}No live object/);
    expect(status).toBe(0);
  });

  it('prints a live object without its managedFields', async () => {
    const { stdout } = await shop().run(['blame', 'cm/settings']);
    expect(stdout).toContain('gitops |   currency: EUR\nhotfix |   mode: safe\n');
    expect(stdout).not.toContain('managedFields');
  });

  it('gives fields, lines and managers as JSON', async () => {
    const { objects } = (await shop().run(['blame', '-', '--format=json'], { input: configMap({ mode: 'x' }) })).json();
    expect(objects).toMatchObject([
      { file: '<stdin>', exists: true, managers: [{ name: 'gitops' }, { name: 'hotfix' }] },
    ]);
    expect(objects[0].fields).toContainEqual({
      path: '.data.mode',
      line: 6,
      managers: [{ name: 'hotfix', operation: 'Apply', apiVersion: 'v1' }],
    });
  });

  it('needs no cluster for an object that has its managedFields', async () => {
    const input = JSON.stringify(liveConfigMap({ hotfix: { mode: 'safe' } }), undefined, 2);
    const { status, stdout } = await cli(scratch(), ['blame', '-'], { input });
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^hotfix +\d+ \| +"mode": "safe"/m)]);
  });

  it.each([
    ['cm/gone', /gone/],
    ['gone.yaml', /no file or folder at gone\.yaml/],
    ['gizmo/a', /gizmo/],
  ])('of %s names what is missing', async (target, message) => {
    const { status, stdout, stderr } = await shop().run(['blame', target]);
    expect([status, stdout + stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});

describe('diff', () => {
  const diff = (input: string, ...flags: string[]) => shop().run(['diff', '-', ...asGitops, ...flags], { input });

  it('shows values and owners that change', async () => {
    const { status, stdout } = await diff(configMap({ currency: 'USD', mode: 'safe' }));
    expect(stdout.split('\n').filter((line) => /^[-+]/.test(line))).toEqual([
      '--- ConfigMap shop/settings (live)',
      '+++ ConfigMap shop/settings (after the apply as gitops)',
      '-  currency: EUR',
      '-  mode: safe  # owner: hotfix',
      '+  currency: USD',
      '+  mode: safe  # owners: gitops and hotfix',
    ]);
    expect([status, stdout]).toEqual([0, expect.stringContaining('\n1 object would change.\n')]);
  });

  it('tells refused, new and unchanged objects apart', async () => {
    const input = `${configMap({ currency: 'EUR', mode: 'fast' })}---\n${configMap({ a: 'b' }, 'new')}`;
    const { status, stdout } = await diff(input);
    expect(stdout).toContain('--- ConfigMap shop/new (absent)');
    expect(stdout).toContain('error[conflict]');
    expect([status, stdout]).toEqual([1, expect.stringContaining('1 object would change. 1 object would be refused.')]);
    expect((await diff(input, '--format=json')).json().objects).toMatchObject([
      { refused: true },
      { refused: false, before: '' },
    ]);
    expect((await diff(configMap({ currency: 'EUR' }))).stdout).toMatch(/^1 object would stay the same\./);
    expect((await diff('some: yaml')).stdout).toMatch(/lacks apiVersion or kind.*\n\nNothing was compared\.\n$/);
  });

  it('shows all of a change that is too large to align', async () => {
    const keys = Object.fromEntries(Array.from({ length: 2500 }, (_, i) => [`key${i}`, 'x']));
    expect((await diff(configMap(keys))).stdout.match(/^\+ {2}key\d+: x$/gm)).toHaveLength(2500);
  });
});

it('watch refuses a snapshot', async () => {
  expect(await shop().run(['watch', 'cm/settings'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('never changes'),
  });
});
