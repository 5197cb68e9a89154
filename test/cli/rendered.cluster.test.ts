import { expect, it } from 'vitest';
import { lab } from '../lsp/lab';
import { cli } from '../support/cli';
import { describeWith } from '../support/cluster';
import { configMap, deployment } from '../support/manifests';
import { asGitops, placesIn } from './shop';

const json = '--format=json';

describeWith('kustomize')('check of Kustomize folders', () => {
  it('puts findings on the base or patch line, and checks a base through its overlays', async () => {
    const box = await lab();
    box.write('base/kustomization.yaml', 'resources: [web.yaml]');
    box.write('base/web.yaml', deployment({ replicas: 1 }));
    box.write('overlays/dev/kustomization.yaml', 'namePrefix: dev-\nresources: [../../base]');
    box.write(
      'overlays/prod/kustomization.yaml',
      'namePrefix: prod-\nresources: [../../base]\npatches: [{path: more.yaml}]',
    );
    box.write(
      'overlays/prod/more.yaml',
      'apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  replicas: 3',
    );
    await box.bash(
      'for each in overlays/*; do kustomize build $each; echo ---; done | kubectl apply --server-side --field-manager=gitops -f -',
    );
    await box.patchAs('hotfix', 'Deployment', 'prod-web', {
      spec: { replicas: 7, template: { spec: { containers: [{ name: 'web', image: 'nginx:fixed' }] } } },
    });
    const check = (...args: string[]) => cli(box, ['check', ...asGitops, ...args]);

    for (const [target, objects] of Object.entries({ '.': 2, base: 2, 'base/web.yaml': 2, 'overlays/prod': 1 })) {
      const result = await check(target, json);
      expect(placesIn(result)).toEqual(['base/web.yaml:17:11 conflict', 'overlays/prod/more.yaml:5:3 conflict']);
      expect(result.json().summary).toMatchObject({ objects, passedOver: 0 });
    }
    const { stdout } = await check('base');
    expect(stdout).toContain(
      `Deployment ${box.namespace}/prod-web via overlays/prod\n  17 |           image: nginx:1.25\n`,
    );
    expect(stdout).toContain('rendered overlays/dev and overlays/prod');
    expect((await cli(box, ['blame', 'base'])).stdout).toMatch(
      /prod-web via overlays\/prod[^]*^hotfix +\| {3}replicas: 3$/m,
    );
    expect((await cli(box, ['diff', 'base', ...asGitops])).stdout).toMatch(
      /^--- .*prod-web via overlays\/prod \(live\)/,
    );
  });

  it('reports what it cannot check', async () => {
    const box = await lab();
    box.write('app/kustomization.yaml', 'resources: [sops.yaml, web.yaml, fine.yaml]');
    box.write('app/sops.yaml', `${configMap({ a: 'b' })}sops:\n  mac: ENC[AES256_GCM,data:abc]\n`);
    box.write('app/web.yaml', deployment({ replicas: 1, image: 'nginx:${TAG}' }));
    box.write('app/fine.yaml', configMap({ a: 'b' }, 'fine'));
    box.write('broken/kustomization.yaml', 'resources: [gone.yaml]');
    box.write('spare/kustomization.yaml', 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component');
    const result = await cli(box, ['check', '.', json]);
    expect(result.json().findings).toMatchObject([
      { file: 'app/sops.yaml', message: expect.stringContaining('SOPS') },
      { file: 'app/web.yaml', line: 17, message: expect.stringContaining('variable') },
      { file: 'broken/kustomization.yaml', message: expect.stringContaining('gone.yaml') },
      { file: 'spare/kustomization.yaml', message: expect.stringContaining('No kustomization includes') },
    ]);
    expect([result.status, result.json().summary.objects]).toEqual([2, 1]);
  });
});

describeWith('helm')('check of a Helm chart', () => {
  it('predicts the upgrade of an installed release, piped or configured', async () => {
    const box = await lab();
    box.write('chart/Chart.yaml', 'apiVersion: v2\nname: web\nversion: 1.0.0');
    box.write('chart/values.yaml', 'replicas: 1');
    box.write('prod.values', 'replicas: 3');
    const template = deployment({ replicas: '{{ .Values.replicas }}' });
    box.write(
      'chart/templates/web.yaml',
      `{{- /* web */}}\n${template.replace('spec:', '  namespace: {{ .Release.Namespace }}\nspec:')}`,
    );
    await box.bash('helm install web chart -f prod.values');
    const piped = async () =>
      cli(box, ['check', '-', json], { input: await box.bash('helm template web chart -f prod.values') });
    expect((await piped()).json()).toMatchObject({ findings: [], summary: { objects: 1 } });

    await box.bash('kubectl scale deployment web --replicas=5');
    expect((await piped()).json().findings).toMatchObject([
      { code: 'conflict', path: '.spec.replicas', managers: ['kubectl'] },
    ]);
    expect((await box.run('helm', ['upgrade', 'web', 'chart', '-f', 'prod.values'])).stderr).toMatch(
      /conflict.*\.spec\.replicas/s,
    );

    // No search takes prod.values for YAML, so the count is a stored value, and has no line but the template's.
    expect((await cli(box, ['check', '.'])).stdout).toMatch(
      /^chart\/templates\/web\.yaml:8:3 {2}error\[conflict\].*\n {2}8 \| {3}replicas: \{\{ \.Values\.replicas \}\}\n/,
    );
    box.write('.kube-ownership.yaml', 'rules:\n- files: chart\n  helm: {release: web, values: [prod.values]}');
    const { status, stdout } = await cli(box, ['check', 'chart']);
    expect(stdout).toMatch(/^prod\.values:1:1 {2}error\[conflict\].*\n {2}1 \| replicas: 3\n/);
    expect([status, stdout]).toEqual([1, expect.stringMatching(/5 live and 3 here[^]*helm-server-side as helm/)]);
  });

  it.for([
    ['no release', 'kubectl create configmap settings --from-literal=a=b'],
    ['the release other', 'helm install other chart'],
  ])('is refused, as Helm is, an object that belongs to %s', async ([owner, create]) => {
    const box = await lab();
    box.write('chart/Chart.yaml', 'apiVersion: v2\nname: web\nversion: 1.0.0');
    box.write('chart/templates/settings.yaml', configMap({ a: 'b' }, 'settings'));
    box.write('.kube-ownership.yaml', 'rules:\n- files: chart\n  helm: {release: web}');
    await box.bash(create);
    expect((await cli(box, ['check', 'chart', json])).json().findings).toMatchObject([
      { code: 'rejected', message: expect.stringContaining(`belongs to ${owner}`) },
    ]);
    expect((await box.run('helm', ['install', 'web', 'chart'])).stderr).toContain('invalid ownership metadata');

    await box.bash('helm install web chart --take-ownership');
    expect((await cli(box, ['check', 'chart', json])).json().findings).toEqual([]);
  });
});
