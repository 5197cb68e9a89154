import { expect, it } from 'vitest';
import { lab } from '../lsp/lab';
import { cli } from '../support/cli';
import { describeWith } from '../support/cluster';
import { configMap, deployment } from '../support/manifests';
import { asGitops, placesIn } from './shop';

const json = '--format=json';
const applySet = 'KUBECTL_APPLYSET=true kubectl apply --prune --applyset=shop';

describeWith('kustomize')('check of sets', () => {
  it('gives a new object the applier of its set, also where only its file is named', async () => {
    const box = await lab();
    box.write('app/old.yaml', configMap({ a: 'b' }, 'old'));
    await box.bash('kubectl apply --field-manager=pipeline -f app');
    box.write('app/new.yaml', configMap({ a: 'b' }, 'new'));
    box.write('other/new.yaml', configMap({ a: 'b' }, 'other'));
    const settingOf = async (target) => /; (.*)\)\./.exec((await cli(box, ['check', target])).stdout)[1];
    expect(await settingOf('app')).toBe('kubectl-client-side as pipeline');
    expect(await settingOf('app/new.yaml')).toBe('kubectl-client-side as pipeline');
    expect(await settingOf('other')).toBe('kubectl-server-side as kubectl');
  });

  it('counts the overlays that are not deployed, unless they are named or nothing is', async () => {
    const box = await lab();
    box.write('app/settings.yaml', configMap({ a: 'b' }));
    box.write('app/kustomization.yaml', 'resources: [settings.yaml]');
    box.write('tests/one/kustomization.yaml', 'namespace: nowhere\nresources: [../../app]');
    box.write('tests/two/web.yaml', deployment());
    box.write('tests/two/kustomization.yaml', 'namespace: nowhere\nresources: [web.yaml]');
    await box.bash('kubectl apply -k app');

    const all = await cli(box, ['check', '.']);
    expect(all.stdout).toMatch(
      /^No findings in 1 object.* 2 folders not deployed here passed over: tests\/one and tests\/two\.$/m,
    );
    expect(all.status).toBe(0);
    expect((await cli(box, ['diff', '.', json])).json().notDeployed).toEqual(['tests/one', 'tests/two']);
    expect(placesIn(await cli(box, ['check', 'tests/two', json]))).toEqual([expect.stringContaining('rejected')]);
    expect((await cli(box, ['check', 'tests', json])).json().summary.objects).toBe(2);
  });

  it('checks a base itself where the live values are its own, not those of an overlay of the same names', async () => {
    const box = await lab();
    box.write('web/settings.yaml', configMap({ mode: 'fast' }));
    box.write('web/kustomization.yaml', 'resources: [settings.yaml]');
    box.write('debug/mode.yaml', configMap({ mode: 'slow' }));
    box.write('debug/kustomization.yaml', 'resources: [../web]\npatches: [{path: mode.yaml}]');
    const rendered = async () => /rendered ([^;]*)/.exec((await cli(box, ['check', 'web'])).stdout)[1];
    await box.bash('kubectl apply -k web');
    expect(await rendered()).toContain('web');
    await box.bash('kubectl apply -k debug');
    expect(await rendered()).toBe('debug');
  });

  it('reports on what a named file contributes to, and lists the other lines that have a say', async () => {
    const box = await lab();
    box.write('base/a.yaml', configMap({ mode: 'fast' }, 'a'));
    box.write('base/b.yaml', configMap({ mode: 'fast' }, 'b'));
    box.write('base/kustomization.yaml', 'resources: [a.yaml, b.yaml]');
    box.write('prod/patch.yaml', configMap({ mode: 'faster' }, 'a'));
    box.write('prod/kustomization.yaml', 'resources: [../base]\npatches: [{path: patch.yaml}]');
    for (const name of ['a', 'b']) await box.applyAs('hotfix', configMap({ mode: 'slow' }, name));
    const check = (target) => cli(box, ['check', target, json, ...asGitops]);

    for (const file of ['base/a.yaml', 'prod/patch.yaml']) {
      expect((await check(file)).json()).toMatchObject({
        findings: [
          {
            code: 'conflict',
            file: 'prod/patch.yaml',
            related: [{ file: 'base/a.yaml', line: 6, column: 3 }],
            set: { tool: 'kubectl', name: 'prod' },
          },
        ],
        summary: { objects: 1 },
      });
    }
    expect((await check('prod/kustomization.yaml')).json().summary.objects).toBe(2);

    box.write('base/a.yaml', configMap({ mode: 'fast # kube-ownership: ignore conflict' }, 'a'));
    expect((await check('prod/patch.yaml')).json()).toMatchObject({ findings: [], summary: { silenced: 1 } });
  });

  it('reports a prune for a named file of an overlay only where that file is the cause', async () => {
    const box = await lab();
    box.write('a.yaml', configMap({ a: 'b' }, 'a'));
    box.write('b.yaml', `${configMap({ a: 'b' }, 'b')}---\n${configMap({ a: 'b' }, 'c')}`);
    box.write('kustomization.yaml', 'resources: [a.yaml, b.yaml]');
    await box.bash(`${applySet} -n ${box.namespace} -k .
      git init -q; git add -A; git -c user.name=test -c user.email=test@example.com commit -qm all`);
    box.write('b.yaml', configMap({ a: 'b' }, 'b'));
    expect(placesIn(await cli(box, ['check', 'b.yaml', json]))).toEqual(['b.yaml:1:1 object-deleted']);
    expect((await cli(box, ['check', 'a.yaml', json])).json()).toMatchObject({
      findings: [],
      notes: [expect.stringMatching(/^1 object left/)],
    });
  });

  it('tells a folder that is not deployed that it would take an object of one that is, and leaves that one alone', async () => {
    const box = await lab();
    for (const name of ['live', 'sample'])
      box.write(`${name}/all.yaml`, `${configMap({ a: 'b' }, name)}---\n${configMap({ a: 'b' }, 'shared')}`);
    const claimed = async (...paths) => placesIn(await cli(box, ['check', ...paths, json]));
    const [onLive, onSample] = ['live/all.yaml:11:3 claimed-twice', 'sample/all.yaml:11:3 claimed-twice'];
    expect(await claimed('.')).toEqual([onLive, onSample]);
    await box.bash('kubectl apply -f live');
    expect(await claimed('.')).toEqual([onSample]);
    expect(await claimed('sample', 'live')).toEqual([onSample, onLive]);
  });

  it('is quiet about the variants and fragments of an installation', async () => {
    const box = await lab();
    const variants = { full: [0, 12], front: [0, 8], back: [4, 12], fragment: [0, 2] };
    for (const [name, [from, to]] of Object.entries(variants)) {
      const objects = Array.from({ length: to - from }, (_, i) => configMap({ a: 'b' }, `c${from + i}`));
      box.write(`${name}/all.yaml`, objects.join('---\n'));
      box.write(`${name}/kustomization.yaml`, 'resources: [all.yaml]');
    }
    await box.bash('kubectl apply -k full');
    expect((await cli(box, ['check', '.', json])).json()).toMatchObject({ findings: [], notDeployed: ['fragment'] });
  });

  it('checks a folder of manifests below a Chart.yaml for itself', async () => {
    const box = await lab();
    await box.applyAs('hotfix', configMap({ mode: 'slow' }));
    box.write('Chart.yaml', 'apiVersion: v2\nname: web\nversion: 1.0.0');
    box.write('deploy/settings.yaml', configMap({ mode: 'fast' }));
    expect(placesIn(await cli(box, ['check', 'deploy', json, ...asGitops]))).toEqual([
      'deploy/settings.yaml:6:3 conflict',
    ]);
    expect(placesIn(await cli(box, ['check', '.', json, ...asGitops]))).toContain('deploy/settings.yaml:6:3 conflict');
  });

  it("shows a deletion in diff without a Secret's value, outside Git too, and from a snapshot", async () => {
    const box = await lab();
    box.write('settings.yaml', configMap({ a: 'b' }));
    box.write('login.yaml', 'apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {password: hunter2}');
    await box.bash(`${applySet} -n ${box.namespace} -f . && rm login.yaml`);
    await box.bash('kubectl get configmaps,secrets --show-managed-fields -o json >../$(basename $PWD).json');

    for (const flags of [[], ['--snapshot', `${box.dir}.json`, '-n', box.namespace]]) {
      const { stdout } = await cli(box, ['diff', '.', ...flags]);
      expect(stdout).toMatch(/^\+\+\+ Secret .*\/login \(deleted by the apply\)$[^]*^- {2}password/m);
      expect(stdout).toContain('1 object would be deleted. 1 object would stay the same.');
      expect(stdout).not.toMatch(/hunter2|aHVudGVy/);
    }
    expect((await cli(box, ['diff', '.', json])).json().objects).toMatchObject([
      { action: 'none' },
      { action: 'delete', after: '', set: { tool: 'kubectl', namespace: box.namespace, name: 'shop' } },
    ]);
    const piped = await cli(box, ['check', '-', json], { input: configMap({ a: 'b' }) });
    expect(piped.json()).toMatchObject({ findings: [], notes: [expect.stringContaining('No prune is predicted')] });
  });
});
