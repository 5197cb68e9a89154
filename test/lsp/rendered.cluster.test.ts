import { expect, it } from 'vitest';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { deployment } from '../support/manifests';
import { lab } from './lab';

const patch = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 3\n';

async function twoOverlays() {
  const box = await lab();
  box.write('base/web.yaml', deployment({ replicas: 1 }));
  box.write('base/kustomization.yaml', 'resources: [web.yaml]\n');
  box.write('prod/replicas.yaml', patch);
  box.write('prod/kustomization.yaml', 'namePrefix: prod-\nresources: [../base]\npatches:\n  - path: replicas.yaml\n');
  box.write('staging/kustomization.yaml', 'namePrefix: staging-\nresources: [../base]\n');
  await box.bash(`kubectl apply --server-side --field-manager=gitops -k prod
    kubectl scale deployment prod-web --replicas=6; kubectl set image deployment/prod-web web=nginx:9`);
  return box;
}

describeWith('kustomize', 'helm')('rendered sources in the editor', () => {
  it('checks a patch through its overlay, unsaved edits included, and reports on the base too', async () => {
    const box = await twoOverlays();
    const client = await box.connect();
    const file = await client.open('prod/replicas.yaml');
    await file.diagnostics(['6:conflict']);
    expect(await file.hover('replicas')).toContain('Live value: 6');
    expect(await file.hints()).toEqual(['6:owned by kubectl (scale)']);
    const base = client.sent('textDocument/publishDiagnostics').findLast(({ uri }) => uri.endsWith('base/web.yaml'));
    expect(base.diagnostics).toMatchObject([{ code: 'conflict', range: { start: { line: 16 } } }]);

    // Dropping the patch's line would bring back the base's count.
    expect((await file.actions('replicas')).map(({ title }) => title).join()).not.toContain('Leave');
    await file.fix('replicas', /live value/);
    await file.diagnostics([]);

    await file.type('');
    await file.diagnostics([]);
    await file.type(patch);
    await file.diagnostics(['6:conflict']);
  });

  it('never checks a base as a whole object, and lets the user pick its overlay', async () => {
    const box = await twoOverlays();
    await box.bash('kubectl apply --server-side --field-manager=gitops -k staging');
    const client = await box.connect();
    const file = await client.open('base/web.yaml');
    expect((await file.diagnostics(['2:unchecked']))[0].message).toContain(
      'Several overlays use this file: prod and staging',
    );
    const actions = await file.actions('kind');
    await client.request('workspace/executeCommand', actions.find(({ title }) => title.endsWith('prod')).command);
    await file.diagnostics(['17:conflict']);
    expect(await file.hover('image')).toContain('kubectl-set');
    expect((await file.actions('image'))[1].title).toBe('Use the live value, nginx:9 (this also changes staging)');
    await client.request('workspace/executeCommand', actions.find(({ title }) => title.endsWith('staging')).command);
    await file.diagnostics([]);
  });

  it('keeps an applier picked in one file of an overlay for all of its files', async () => {
    const box = await lab();
    box.write('base/web.yaml', deployment({ replicas: 1 }));
    box.write('base/kustomization.yaml', 'resources: [web.yaml]\n');
    box.write('prod/replicas.yaml', patch.replace('replicas: 3', 'replicas: 2'));
    box.write('prod/kustomization.yaml', 'resources: [../base]\npatches:\n  - path: replicas.yaml\n');
    await box.bash('kubectl create -k prod');
    box.write('prod/replicas.yaml', patch);
    const client = await box.connect({ applier: 'auto', fieldManager: null });
    const base = await client.open('base/web.yaml');
    const patched = await client.open('prod/replicas.yaml');
    await base.diagnostics(['2:applier-ambiguous']);
    await patched.diagnostics(['6:conflict']);

    const actions = await base.actions('kind');
    const { command } = actions.find(({ title }) => title === 'Check this overlay for kubectl-client-side');
    await client.request('workspace/executeCommand', command);
    await base.diagnostics([]);
    await patched.diagnostics(['6:overwrite']);
  });

  it('checks a template, and the rendered chart with links to its templates', async () => {
    const box = await lab();
    box.write('chart/Chart.yaml', 'apiVersion: v2\nname: shop\nversion: 1.0.0\n');
    box.write('chart/values.yaml', 'replicas: 1\n');
    box.write('prod.yaml', 'replicas: 2\n');
    box.write('chart/templates/web.yaml', deployment({ replicas: '{{ .Values.replicas }}' }));
    box.write('.kube-ownership.yaml', 'rules:\n  - files: chart\n    helm: {release: shop, values: [prod.yaml]}\n');
    await box.bash('helm install shop chart -f prod.yaml; kubectl scale deployment web --replicas=5');
    const client = await box.connect({ applier: 'auto', fieldManager: null, hasOwnInterface: true });

    const template = await client.open('chart/templates/web.yaml');
    await template.diagnostics(['6:conflict']);

    const target = await client.request('kubeOwnership/chartOf', { uri: template.uri });
    const uri = `kube-ownership-chart:/shop.yaml?${encodeURIComponent(JSON.stringify(target))}`;
    const rendered = await client.open(uri, await client.request('kubeOwnership/content', { uri }));
    const [conflict] = await rendered.diagnostics(['8:conflict']);
    expect(conflict.message).toContain('5 live and 2 here');
    expect(conflict.relatedInformation).toMatchObject([{ location: { uri: template.uri } }]);
    expect(await rendered.hover('image')).toMatch(/helm · Apply[^]*helm-server-side as helm/);
    expect(await client.request('textDocument/documentLink', { textDocument: { uri } })).toMatchObject([
      { target: template.uri },
    ]);

    const { command } = await rendered.fix('replicas', /by force/);
    await box.bash(`CHART=chart; ${command}`);
    expect((await box.get('Deployment', 'web')).spec.replicas).toBe(2);

    await template.type('{{ fail "no image" }}');
    await rendered.type(await client.request('kubeOwnership/content', { uri }));
    await eventually(async () =>
      expect((await rendered.diagnostics(['1:unchecked']))[0].message).toContain('helm template failed'),
    );
  });
});
