import { expect, it } from 'vitest';
import { cli } from '../support/cli-in-process';
import { describeWith } from '../support/cluster';
import { chartLab } from './lab';

describeWith('helm')("finding a chart's release", () => {
  it('says plainly that there is none, also for a name that is mistyped', async () => {
    const box = await chartLab();
    const none = await box.check('web');
    expect(none).toMatchObject({ status: 2, found: ['unchecked web/Chart.yaml:1'], newObjects: [] });
    expect(none.findings[0].message).toContain(`No release of the chart ${box.namespace} was found in context lab`);

    await box.sh('helm install shop web');
    expect(await box.check('web')).toMatchObject({ status: 0, found: [] });
    const mistyped = await box.check('web', '--release=shpo');
    expect([mistyped.status, mistyped.findings[0].message]).toEqual([2, expect.stringContaining('no release shpo')]);
  });

  it('matches layered files after an edit is committed, and keeps what --set gave', async () => {
    const box = await chartLab();
    box.write('envs/common.yaml', 'tag: "5"\nreplicas: 2\npersistence: {enabled: true}\n');
    box.write('envs/prod.yaml', 'replicas: 3\n');
    box.write('envs/staging.yaml', 'replicas: 7\n');
    await box.sh('commit; helm install shop web -f envs/common.yaml -f envs/prod.yaml --set tag=ci-81');
    expect(await box.actions('.')).toEqual({});
    expect((await box.check('.')).notes).toEqual([
      expect.stringContaining('envs/common.yaml and envs/prod.yaml, and keeps the stored tag'),
    ]);

    await box.sh('sed -i s/true/false/ envs/common.yaml; echo "replicas: 4" >envs/prod.yaml; commit');
    expect((await box.check('envs')).found).toEqual(['data-loss envs/common.yaml:3']);
    const { objects } = await box.json('diff', 'envs/prod.yaml');
    expect(objects[0].after).toMatch(/replicas: 4[^]*web:ci-81/);
    expect(await box.check('envs/staging.yaml')).toMatchObject({ status: 2, found: ['unchecked envs/staging.yaml:1'] });
  });

  it('takes a difference for an edit where Git cannot tell', async () => {
    const box = await chartLab();
    box.write('prod.yaml', 'replicas: 3\npersistence:\n  enabled: true\n');
    await box.sh('rm -rf .git; helm install shop web -f prod.yaml; sed -i s/true/false/ prod.yaml');
    expect((await box.check('prod.yaml')).found).toEqual(['data-loss prod.yaml:3']);
  });

  it('reuses no stored value beside --values or --set, as Helm does not', async () => {
    const box = await chartLab();
    box.write('next.yaml', 'persistence:\n  enabled: false\n');
    await box.sh('commit; helm install shop web --set replicas=4');
    const both = { 'Deployment/web': 'update', 'PersistentVolumeClaim/data': 'delete' };
    expect(await box.actions('web', '--set=persistence.enabled=false')).toEqual(both);
    expect((await box.check('web', '--release=shop', '--values=next.yaml')).found).toEqual(['data-loss next.yaml:2']);
    expect((await box.check('web', '--values=absent.yaml')).findings[0].message).toContain('absent.yaml');
    await box.sh('helm upgrade shop web -f next.yaml');
    expect(await box.sh('kubectl get deployment web -o jsonpath={.spec.replicas}')).toBe('1');
  });

  it('offers several releases with their namespaces, and the project file can name them all', async () => {
    const box = await chartLab();
    const [blue, green] = [`${box.namespace}-blue`, `${box.namespace}-green`];
    box.write('big.yaml', 'replicas: 3\n');
    await box.sh(`commit
      helm install shop web -n ${blue} --create-namespace -f big.yaml
      helm install shop web -n ${green} --create-namespace
      kubectl scale deployment web -n ${green} --replicas 5`);
    const { findings } = await box.check('web');
    expect(findings).toMatchObject([{ code: 'conflict', set: { tool: 'helm', namespace: green, name: 'shop' } }]);
    expect((await box.check('web', '--set=tag=2')).findings[0].message).toContain('Say which with --release');

    const client = await box.connect();
    const [values, big] = [await client.open('web/values.yaml'), await client.open('big.yaml')];
    await Promise.all([values.diagnostics([]), big.diagnostics([])]);
    expect(big.status()).toMatchObject({ state: 'checked', release: { chosen: { namespace: blue } } });
    expect(values.status().problem).toContain(`shop in ${blue} and shop in ${green}`);
    await client.pick({ release: values.status().release.all.find(({ namespace }) => namespace === green) });
    await values.diagnostics(['1:conflict']);

    const rule = (namespace: string) => `{release: shop, namespace: ${namespace}, values: [big.yaml]}`;
    box.write('.kube-ownership.yaml', `helm: [${rule(blue)}, ${rule(green)}]\n`);
    expect(await box.check('web')).toMatchObject({ found: ['conflict big.yaml:1'], summary: { objects: 4 } });
  });

  it('goes by marks and the files at hand for a user who may not read Secrets', async () => {
    const box = await chartLab();
    box.write('prod.yaml', 'replicas: 3\npersistence:\n  enabled: true\n');
    await box.sh(`configmap extra | when .Values.extra >web/templates/extra.yaml
      commit; helm install shop web -f prod.yaml --set extra=true; sed -i s/true/false/ prod.yaml`);
    const { found, findings, notes, status } = await box.check('.', box.asReader);
    expect([status, found]).toEqual([2, ['data-loss prod.yaml:3', 'unchecked web/Chart.yaml:1']]);
    expect(findings[1].message).toMatch(
      /installed with are unknown, because you may not read the release's Secret.*prod\.yaml/,
    );
    expect(notes).toContainEqual(expect.stringMatching(/No prune is predicted for ConfigMap extra.*stored value/));
  });

  it('tells two charts of one name apart, and takes no stranger of that name for its own', async () => {
    const box = await chartLab();
    await box.sh(`sed -i 's/name: web$/name: {{ .Release.Name }}/' web/templates/web.yaml
      cp -r web other; sed -i s/true/false/ other/values.yaml
      commit; helm install one web; helm install two other; sed -i s/true/false/ web/values.yaml`);
    const { findings, summary } = await box.check('.');
    expect([findings, summary]).toMatchObject([[{ code: 'data-loss', set: { name: 'one' } }], { objects: 3 }]);

    await box.sh(
      `rm -r other web/templates/*; sed -i s/1.0.0/0.1.0/ web/Chart.yaml; configmap mine >web/templates/mine.yaml`,
    );
    expect((await box.check('.')).findings).toMatchObject([
      { code: 'unchecked', message: expect.stringContaining('Another chart') },
    ]);
  });

  it('lets no edit pass for clean where it cannot tell whose values a file holds', async () => {
    const box = await chartLab();
    for (const name of ['a', 'b']) box.write(`${name}.yaml`, 'replicas: 2\npersistence: {enabled: true}\n');
    box.write('unused.yaml', 'tag: "9"\n');
    await box.sh('commit; helm install shop web -f b.yaml');
    expect((await box.check('.')).status).toBe(0);
    for (const edit of [
      'sed -i s/true/false/ a.yaml',
      'sed -i s/true/false/ b.yaml',
      'echo "replicas: 3" >>unused.yaml',
    ]) {
      await box.sh(`git checkout -q .; ${edit}`);
      const { status, findings } = await box.check('.');
      expect([status, new Set(findings.map(({ code }) => code))], edit).toEqual([2, new Set(['unchecked'])]);
    }

    await box.sh(
      `git checkout -q .; git rm -q a.yaml; echo 'replicas: 2' >b.yaml; commit; git clone -q --depth 1 file://$PWD .git/ci`,
    );
    const inShallowClone = await cli({ ...box, dir: `${box.dir}/.git/ci` }, ['check', 'b.yaml']);
    expect(inShallowClone).toMatchObject({ status: 2, stdout: expect.stringContaining('Git lacks the history') });
  });

  it('takes --set beside a named file for both, and an emptied file for no values at all', async () => {
    const box = await chartLab();
    box.write('prod.yaml', 'replicas: 3\n');
    await box.sh('commit; helm install shop web -f prod.yaml');
    expect((await box.json('diff', 'prod.yaml', '--set=tag=5')).objects.at(-1).after).toMatch(/replicas: 3[^]*web:5/);

    await box.sh('echo "# nothing" >prod.yaml');
    expect(await box.actions('web')).toEqual({});
    expect(
      await box.sh('helm upgrade shop web -f prod.yaml >&2; kubectl get deployment web -o jsonpath={.spec.replicas}'),
    ).toBe('3');
  });

  it('reads the records of HELM_DRIVER=configmap', async () => {
    const box = await chartLab();
    await box.sh('HELM_DRIVER=configmap helm install shop web --set replicas=2');
    expect([await box.actions('web'), (await box.check('web')).status]).toEqual([{}, 0]);
  });
});

describeWith('helm')('piped output of helm template', () => {
  it('is the release, and prunes only where it is known to be whole', async () => {
    const box = await chartLab();
    await box.sh(`configmap test | annotated 'helm.sh/hook: test' >web/templates/test.yaml
      commit; helm install shop web; kubectl scale deployment web --replicas 5`);
    const piped = async (helmFlags: string, ...flags: string[]) => {
      const input = await box.sh(`helm template shop web ${helmFlags}`);
      const { findings, notes, newObjects } = (
        await cli(box, ['check', '-', '--format=json', ...flags], { input })
      ).json();
      expect(newObjects).toEqual([]);
      return { codes: findings.map(({ code, set }) => `${code} in ${set.name}`).sort(), notes };
    };
    const both = ['conflict in shop', 'data-loss in shop'];
    expect(await piped('--show-only templates/web.yaml')).toEqual({
      codes: ['conflict in shop'],
      notes: [expect.stringContaining('No prune is predicted for PersistentVolumeClaim data')],
    });
    expect((await piped('--set persistence.enabled=false', '--release=shop')).codes).toEqual(both);
    await box.sh('sed -i s/true/false/ web/values.yaml');
    expect((await piped('')).codes).toEqual(both);
  });

  it("finds the release outside the context's namespace", async () => {
    const box = await chartLab();
    const elsewhere = `-n ${box.namespace}-other`;
    const input = await box.sh(
      `helm install shop web ${elsewhere} --create-namespace >&2; helm template shop web ${elsewhere}`,
    );
    const { objects } = (await cli(box, ['diff', '-', '--format=json'], { input })).json();
    expect(objects.map(({ action, set }) => [action, set.namespace])).toEqual(
      Array(2).fill(['none', `${box.namespace}-other`]),
    );
  });
});
