import { rmSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { Engine } from '../../server/src/engine';
import { cli } from '../support/cli-in-process';
import { describeWith, programs } from '../support/cluster';
import { eventually } from '../support/eventually';
import { useGitOps } from '../support/gitops';
import { startServer } from '../support/lsp';
import { scenarios } from '../support/scenarios';
import { repositories } from './builds';
import { runScenario } from './scenarios';

const builds = Number(process.env.KUBE_OWNERSHIP_TEST_FLUX_BUILDS ?? 15);
const seed = Number(process.env.KUBE_OWNERSHIP_TEST_SEED ?? 1);

describeWith(
  'flux',
  'helm',
  'kustomize',
)('Flux', () => {
  const checkout = useGitOps(programs);

  async function deployed(setup: string) {
    const box = await checkout();
    await box.step(`${setup}\ncommit`);
    const connect = () => startServer(box, { context: 'lab', hasOwnInterface: true, dryRun: 'never' });
    return { ...box, connect };
  }

  it.for(scenarios('flux'))('$name: $about', async (scenario) => runScenario(await checkout(), scenario));

  it('checks only the Kustomizations that a change touches, through a file, a declaration or a deletion', async () => {
    const box = await deployed(`
      git_source
      for name in a b c d; do
        configmap $name '\${MODE}' | put apps/$name/one.yaml; configmap $name-more >apps/$name/more.yaml
        kustomization $name apps/$name 'postBuild: {substitute: {MODE: fast}}' | put root/$name.yaml
      done
      flux_deploy root root; for name in a b c d; do flux_sync $name; done`);
    const changes = async () => {
      const { objects } = (await cli(box, ['diff', '.', '--since=HEAD', '--format=json'])).json();
      const actions = objects
        .filter(({ action }) => action !== 'none')
        .map(({ action, object }) => `${action} ${object.name}`);
      return { sets: [...new Set(objects.map(({ set }) => set.name))].sort(), actions: actions.sort() };
    };
    await box.step('sed -i s/fast/slow/ apps/a/more.yaml; rm apps/b/more.yaml');
    expect(await changes()).toEqual({ sets: ['a', 'b'], actions: ['delete b-more', 'update a-more'] });
    await box.step('git checkout -q .; sed -i s/fast/slow/ root/c.yaml');
    expect(await changes()).toEqual({ sets: ['c', 'root'], actions: ['update c', 'update c'] });
  });

  it('blames a change that only turns on force for the claim that it recreates', async () => {
    const box = await deployed(
      `claim data | put app/data.yaml; flux_deploy app app; sed -i s/ReadWriteOnce/ReadWriteMany/ app/data.yaml`,
    );
    await box.step(`echo '  force: true' >>cluster/app.yaml`);
    const { findings } = (await cli(box, ['check', '.', '--since=HEAD', '--format=json'])).json();
    expect(findings.map(({ code, drift }) => ({ code, drift }))).toEqual([{ code: 'data-loss', drift: undefined }]);
  });

  it('renders what flux build does', { timeout: 60_000 + builds * 3000 }, async () => {
    const box = await deployed('git_source');
    for (const { files, spec } of fc.sample(fc.noBias(repositories), { seed, numRuns: builds })) {
      rmSync(path.join(box.dir, 'app'), { recursive: true, force: true });
      for (const [name, text] of Object.entries(files)) box.write(name, text);
      const kustomization = {
        apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
        kind: 'Kustomization',
        metadata: { name: 'app', namespace: box.namespace },
        spec: { ...spec, path: './app', sourceRef: { kind: 'GitRepository', name: 'origin' } },
      };
      box.write('cluster/app.yaml', JSON.stringify(kustomization));
      const theirs = await box.bash(
        `flux build kustomization app -n ${box.namespace} --path app --kustomization-file cluster/app.yaml --dry-run`,
      );
      const engine = new Engine({ roots: [box.dir], env: box.env, flags: { dryRun: false } });
      const { sets } = await engine.check(['app']);
      engine.close();

      const ours = sets.flatMap(({ objects }) => objects.map(({ rendered }) => rendered.object));
      // The owner labels are the apply's doing, and the scenarios compare those.
      const expected = parseAllDocuments(theirs)
        .map((document) => document.toJS())
        .filter(Boolean);
      for (const { metadata } of expected) delete metadata.labels;
      const byName = (objects) => Object.fromEntries(objects.map((object) => [object.metadata.name, object]));
      expect(byName(ours), JSON.stringify({ files, spec })).toEqual(byName(expected));
    }
  });

  it('agrees with flux diff on zero values, and on what force deletes', async () => {
    const box = await deployed(`deployment paused | sed 's/^spec:/&\\n  paused: false/' | put app/paused.yaml
      echo '{apiVersion: v1, kind: Service, metadata: {name: port}, spec: {ports: [{port: 80}]}}' >app/port.yaml
      claim forced | annotated 'kustomize.toolkit.fluxcd.io/force: enabled' >app/forced.yaml
      flux_deploy app app; kubectl rollout pause deployment/paused --field-manager operator
      kubectl patch service port -p '{"spec":{"ports":[{"port":80,"targetPort":9090}]}}'
      sed -i 's/^metadata:/&\\n  labels: {team: not valid}/' app/forced.yaml`);
    const flags = ['kustomization', 'app', '-n', box.namespace, '--path', 'app', '--progress-bar=false'];
    const { stdout } = await box.run('flux', ['diff', ...flags]);
    const theirs = [...stdout.matchAll(/\/(\w+) (drifted|created)$/gm)].map(([, name, word]) => [
      name,
      word === 'drifted' ? 'update' : 'recreate',
    ]);
    const { objects } = (await cli(box, ['diff', 'app', '--format=json'])).json();
    const ours = Object.fromEntries(objects.map(({ object, action }) => [object.name, action]));
    expect(ours).toEqual({ paused: 'none', port: 'update', forced: 'recreate' });
    expect(ours).toEqual({ paused: 'none', ...Object.fromEntries(theirs) });
  });

  describe('a variable from a Secret', () => {
    const secret = 'hunter2.example';
    const setup = `kubectl create secret generic vars --from-literal HOST=${secret}
      configmap settings 'https://\${HOST}/a' | put app/settings.yaml; echo '  other: one' >>app/settings.yaml
      configmap 'for-\${HOST/./-}' >app/named.yaml
      flux_deploy app app 'postBuild: {substituteFrom: [{kind: Secret, name: vars}]}'`;

    it('is in no output, whether it lands in a value, a name or what has left', async () => {
      const box = await deployed(setup);
      await box.step(`kubectl patch configmap settings -p '{"data":{"mode":"http://${secret}"}}'
        sed -i 's/for-/of-/' app/named.yaml`);
      const outputs = await Promise.all(
        [
          ['check', '.'],
          ['diff', '.'],
          ['check', '.', '--format=json'],
          ['blame', 'app/settings.yaml'],
        ].map((args) => cli(box, args)),
      );
      const file = await (await box.connect()).open('app/settings.yaml');
      const inEditor = [
        await file.diagnostics(['6:overwrite']),
        await file.hover('mode'),
        await file.actions('mode'),
        await file.lenses(),
      ];
      expect(outputs[0].stdout).toContain('from "(hidden)" to "https://(hidden)/a"');
      expect(outputs[0].stdout).toContain('will delete ConfigMap for-(hidden)');
      expect(JSON.stringify([outputs, inEditor])).not.toContain('hunter2');
    });

    it.for([
      ['once it has been replaced', `kubectl patch secret vars -p '{"stringData":{"HOST":"next.example"}}'`],
      ['once the Secret is no longer named', 'kustomization app app >cluster/app.yaml; rm app/named.yaml'],
      ['once its line is gone', "sed -i '/HOST/d' app/settings.yaml; rm app/named.yaml"],
    ])('stays hidden in the live object %s', async ([, edit]) => {
      const box = await deployed(`${setup}\n${edit}`);
      const { stdout } = await cli(box, ['diff', 'app/settings.yaml']);
      expect(stdout).toContain('(hidden)');
      expect(stdout).not.toContain(secret);
    });

    it('is unchecked and hidden where not even its Kustomization may be read', async () => {
      const box = await deployed(`${setup}; sed -i 's/other: one/other: two/' app/settings.yaml`);
      const { stdout } = await cli(box, ['diff', 'app/settings.yaml', `--kubeconfig=${box.kubeconfig('reader')}`]);
      expect(stdout).toContain("The cluster's Kustomizations could not be read");
      expect(stdout).toMatch(/^  +mode: \(hidden\)/m);
      expect(stdout).not.toContain(secret);
    });

    it('makes only its own fields unknown where it may not be read', async () => {
      const box = await deployed(`${setup}
        kubectl create role flux --verb get,list,watch --resource kustomizations,gitrepositories
        kubectl create rolebinding flux --role flux --user reader
        sed -i 's/other: one/other: two/' app/settings.yaml`);
      const run = (command: string) =>
        cli(box, [command, 'app/settings.yaml', `--kubeconfig=${box.kubeconfig('reader')}`]);
      expect((await run('check')).stdout).toMatch(/settings.yaml:6:3 .*unchecked[^]*a variable from the Secret vars/);
      const { stdout } = await run('diff');
      expect(stdout).toMatch(/^\+ +other: two/m);
      expect(stdout).not.toMatch(/^[+-] +mode/m);
      expect(stdout).not.toContain(secret);
    });
  });

  it('keeps an encrypted Secret as a member, with its contents unchecked', async () => {
    const secret = "printf 'apiVersion: v1\\nkind: Secret\\nmetadata: {name: login}\\nstringData:\\n  password: %s\\n'";
    const box = await deployed(`${secret} hunter2 | put app/login.yaml; flux_deploy app app
      { ${secret} 'ENC[AES256_GCM,data:abc]'; echo 'sops: {mac: sealed}'; } >app/login.yaml`);
    const findings = async () => (await cli(box, ['check', '.', '--format=json'])).json().findings;
    expect(await findings()).toMatchObject([{ code: 'rejected', message: expect.stringContaining('spec.decryption') }]);
    await box.step("kustomization app app 'decryption: {provider: sops}' >cluster/app.yaml");
    expect(await findings()).toMatchObject([{ code: 'unchecked', object: { name: 'login' }, line: 5 }]);
  });

  describe('in the editor', () => {
    const titles = async (file) => (await file.lenses()).map(({ command }) => command.title);

    it('sums up a declaration, and follows its unsaved edits', async () => {
      const box = await deployed('claim data | put app/claim.yaml; deployment web >app/web.yaml; flux_deploy app app');
      const client = await box.connect();
      const file = await client.open('cluster/app.yaml');
      await file.diagnostics([]);
      expect(await titles(file)).toContain('Deploys 2 objects: no change');

      await file.replace('prune: true', 'prune: true\n  namePrefix: eu-');
      await file.diagnostics(['1:data-loss', '1:object-deleted']);
      expect(await titles(file)).toContain('Deploys 2 objects: 2 new, 2 deleted on merge');
      expect(await file.hover('kind: Kus')).toMatch(/delete PersistentVolumeClaim data[^]*create Deployment eu-web/);
      const [{ command }] = await file.lenses();
      expect((await client.request('kubeOwnership/preview', command.arguments[0])).after).toContain('name: eu-data');
    });

    it("traces a HelmRelease's values to fields", async () => {
      const box = await deployed(`installed_release values: '  persistence: true' '  replicas: 1'
        kubectl scale deployment/web --replicas 3`);
      const file = await (await box.connect()).open('web.yaml');
      await file.diagnostics([]);
      expect(await file.hover('replicas')).toMatch(
        /Deployment web[^]*\.spec\.replicas · owned by kubectl \(scale\) · live value 3/,
      );
      await eventually(async () => expect(await file.hints()).toContain('14:owned by kubectl (scale)'));

      await file.replace('persistence: true', 'persistence: false');
      await file.diagnostics(['13:data-loss', '14:overwrite']);
      await file.fix('replicas', /live value/);
      expect(file.text()).toContain('    replicas: 3\n');
    });

    it("goes from a live member to its manifest, through the declaration's render", async () => {
      const box = await deployed(`configmap '\${NAME}' | put app/flags.yaml
        flux_deploy app app 'postBuild: {substitute: {NAME: flags}}'
        chart web; configmap '{{ .Release.Name }}-own' >web/templates/own.yaml
        helm_release web | sed 's/kind: HelmRepository, name: charts/kind: GitRepository, name: origin/' >web.yaml
        kubectl apply --server-side -f web.yaml; helm install web web`);
      const client = await box.connect();
      for (const [name, file] of Object.entries({ flags: 'app/flags.yaml', 'web-own': 'web/templates/own.yaml' })) {
        const objects = [{ apiVersion: 'v1', kind: 'ConfigMap', namespace: box.namespace, name }];
        expect(await client.request('kubeOwnership/owners/manifests', { objects })).toMatchObject([
          { uri: expect.stringContaining(file), line: 3, isGuess: false },
        ]);
      }
    });

    it('offers no fix that copies a patched or substituted value', async () => {
      const box =
        await deployed(`deployment web | sed 's/web:1/web:\${TAG}/; s/^spec:/&\\n  revisionHistoryLimit: 2/' | put app/web.yaml
        flux_deploy app app 'postBuild: {substitute: {TAG: v1}}' \\
          "patches: [{target: {kind: Deployment}, patch: '- {op: replace, path: /spec/replicas, value: 2}'}]"
        kubectl set image deployment/web main=web:hotfix
        kubectl patch deployment web -p '{"spec":{"replicas":5,"revisionHistoryLimit":9}}'`);
      const client = await box.connect();
      const file = await client.open('app/web.yaml');
      await file.diagnostics(['6:overwrite', '16:overwrite']);
      const edits = async (needle: string) =>
        (await file.actions(needle)).filter(({ edit, title }) => edit && !/Silence/.test(title));
      expect(await edits('revisionHistoryLimit')).not.toEqual([]);
      expect(await edits('image')).toEqual([]);
      expect(await edits('replicas')).toEqual([]);
    });
  });
});
