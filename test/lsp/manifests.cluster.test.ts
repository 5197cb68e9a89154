import path from 'node:path';
import { expect, it } from 'vitest';
import { URI } from 'vscode-uri';
import { describeWith, plane, programs } from '../support/cluster';
import { checkout } from '../support/gitops';
import { startServer } from '../support/lsp';

async function repository(setup: string) {
  const box = await checkout(plane, programs);
  await box.step(`${setup}\ncommit`);
  const client = await startServer(box, { context: 'lab', hasOwnInterface: true });
  /** "file:line", with a question mark for a guess. */
  async function placesOf(kind, name, apiVersion = kind === 'Deployment' ? 'apps/v1' : 'v1') {
    const objects = [{ apiVersion, kind, namespace: box.namespace, name }];
    const places = await client.request('kubeOwnership/owners/manifests', { objects });
    return places.map(
      ({ uri, line, isGuess }) => `${path.relative(box.dir, URI.parse(uri).fsPath)}:${line + 1}${isGuess ? '?' : ''}`,
    );
  }
  return { box, client, placesOf };
}

describeWith('helm', 'kustomize')('Go to Manifest', () => {
  it("reaches a chart's template, past a plain file of the same name, and the hover names the release", async () => {
    const { client, placesOf } = await repository(`
      chart shop; deployment '{{ .Release.Name }}-app' >shop/templates/app.yaml
      deployment web-app | put examples/app.yaml
      helm install web ./shop`);
    expect(await placesOf('Deployment', 'web-app')).toEqual(['shop/templates/app.yaml:4']);
    expect(await placesOf('Release', 'web', 'helm.sh/v3')).toEqual(['shop/Chart.yaml:1']);
    const file = await client.open('examples/app.yaml');
    expect(await file.hover('ki|nd')).toMatch(/Owner chain: .?member of.? Helm release web/);
  });

  it("reaches an overlay's base and its generators, and not the other environment's", async () => {
    const { box, placesOf } = await repository(`
      deployment web | put base/web.yaml; echo 'resources: [web.yaml]' >base/kustomization.yaml
      for each in prod:$NS staging:staging; do
        configmap flags | put \${each%:*}/flags.yaml
        printf '%s\\n' "namespace: \${each#*:}" 'namePrefix: eu-' 'resources: [../base, flags.yaml]' \\
          'configMapGenerator: [{name: made, literals: [a=b]}]' >\${each%:*}/kustomization.yaml
      done
      rm prod/flags.yaml; sed -i 's/, flags.yaml//' prod/kustomization.yaml
      kubectl apply -k prod`);
    expect(await placesOf('Deployment', 'eu-web')).toEqual(['base/web.yaml:4']);
    const [made] = /eu-made-\w+/.exec(await box.bash('kubectl get configmaps -o name'));
    expect(await placesOf('ConfigMap', made)).toEqual(['prod/kustomization.yaml:4']);
    expect(await placesOf('ConfigMap', 'eu-flags')).toEqual([]);
  });

  it('never takes a file that a rule sends to another namespace or context', async () => {
    const { box, placesOf } = await repository(`
      deployment web | put staging/web.yaml; deployment web | put remote/web.yaml
      printf '%s\\n' rules: '  - {files: "staging/**", namespace: staging}' '  - {files: "remote/**", context: other}' >.kube-ownership.yaml`);
    expect(await placesOf('Deployment', 'web')).toEqual([]);
    await box.step('deployment web | put shop/web.yaml');
    expect(await placesOf('Deployment', 'web')).toEqual(['shop/web.yaml:4']);
  });
});
