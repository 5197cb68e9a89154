import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { cli } from '../support/cli-in-process';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { chartLab } from './lab';

const secret = (password: string) =>
  `apiVersion: v1\nkind: Secret\nmetadata: {name: login}\ndata:\n  password: ${password}\n`;
const reused =
  '{{ dig "data" "password" (randAlphaNum 12 | b64enc) (lookup "v1" "Secret" .Release.Namespace "login") }}';
const configMap = (name: string, data: string) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\ndata: {${data}}\n`;

describeWith('helm', 'helm3')('rendering as the upgrade will', () => {
  it.for(['helm3', 'helm'] as const)(
    'gives %s the capabilities, lookups and revision of the real upgrade',
    async (helm) => {
      const box = await chartLab(helm);
      const facts = [
        '.Capabilities.KubeVersion.Version',
        '.Capabilities.APIVersions.Has "policy/v1beta1"',
        '.Capabilities.APIVersions.Has "apps/v1/Scale"',
        '.Release.IsUpgrade',
        '.Release.Revision',
        '.Values.build.number',
        '(lookup "v1" "Namespace" "" .Release.Namespace).metadata.uid',
        'len (lookup "apps/v1" "Deployment" .Release.Namespace "")',
      ];
      box.write('web/charts/sub/Chart.yaml', 'apiVersion: v2\nname: sub\nversion: 1.0.0\n');
      box.write(
        'web/charts/sub/templates/facts.yaml',
        configMap('facts', `all: "${facts.map((fact) => `{{ ${fact} }}`).join(' ')}"`),
      );
      box.write('web/templates/login.yaml', secret(reused));
      await box.sh('helm install shop web --set sub.build.number=20240101');

      // The user's name tells the product's requests from those of the real commands.
      const { objects } = await box.json('diff', 'web', `--kubeconfig=${box.kubeconfig('viewer')}`);
      const [change, ...more] = objects.filter(({ action }) => action !== 'none');
      const real = await box.sh(
        'helm upgrade shop web --set sub.build.number=20240101 >&2; kubectl get configmap facts -o jsonpath={.data.all}',
      );
      expect([change.after.replace(/\s+/g, ' '), more]).toEqual([expect.stringContaining(real), []]);
      expect(real).toMatch(/false true true 2 20240101 /);

      const audited = readFileSync(box.plane.auditLog, 'utf8')
        .split('\n')
        .filter((line) => line.includes('"username":"viewer"'));
      expect(audited.some((line) => line.includes(`${box.namespace}/secrets/login`))).toBe(true);
      expect(audited.filter((line) => /"userAgent":"helm/i.test(line))).toEqual([]);
    },
  );

  it('warns of what differs at every render, and shows hooks apart and no tests', async () => {
    const box = await chartLab();
    box.write('web/templates/login.yaml', secret('{{ randAlphaNum 12 | b64enc }}'));
    await box.sh(`sed -i 's/^      labels: {app: web}/&\\n      annotations: {at: "{{ now | unixEpoch }}"}/' web/templates/web.yaml
      for event in pre-upgrade pre-delete test; do configmap $event | annotated "helm.sh/hook: $event" >web/templates/$event.yaml; done
      helm install shop web; sleep 1`);
    expect((await box.check('web')).found).toEqual([
      'regenerated web/templates/login.yaml:5',
      'regenerated web/templates/web.yaml:14',
    ]);
    expect(await box.actions('web')).toEqual({
      'Secret/login': 'update',
      'Deployment/web': 'update',
      'ConfigMap/pre-upgrade': 'hook',
    });
    expect((await cli(box, ['diff', 'web'])).stdout).toContain('1 hook would run: ConfigMap');
  });

  it('calls unknown, and not changed, what rests on a lookup without rights or in a snapshot', async () => {
    const box = await chartLab();
    const found = '(lookup "v1" "Secret" .Release.Namespace "login")';
    box.write('web/templates/login.yaml', secret(reused));
    box.write(
      'web/templates/sum.yaml',
      configMap('sum', `sum: "{{ ${found}.data | toJson | sha256sum }}", mode: fast`),
    );
    box.write('web/templates/later.yaml', `{{ if ${found} }}\n${configMap('later', '')}{{ end }}`);
    box.write(
      'web/templates/NOTES.txt',
      `{{ if and .Release.IsUpgrade (not ${found}) }}{{ fail "give the password" }}{{ end }}`,
    );
    box.write('empty.yaml', 'replicas: 1\n');
    await box.sh(`commit; helm install shop web; helm upgrade shop web
      kubectl get deploy,cm,pvc -o yaml --show-managed-fields >.git/snapshot.yaml`);

    for (const source of [box.asReader, '--snapshot=.git/snapshot.yaml']) {
      const { objects, findings } = await box.json('diff', 'web', source, '--values=empty.yaml');
      expect(objects.filter(({ action, object }) => action !== 'none' && object.kind !== 'Secret')).toEqual([]);
      const messages = findings.map(({ message }) => message).join('\n');
      expect(messages).toMatch(/What becomes of sum is unknown.*lookup of Secret login/);
      expect(messages).toContain('Whether the chart renders ConfigMap later');
    }
  });

  it('passes stored values on standard input, and shows neither those nor what a lookup finds', async () => {
    const box = await chartLab();
    box.write('web/templates/login.yaml', secret('{{ .Values.db.uri | b64enc }}'));
    box.write('web/templates/env.yaml', configMap('env', 'token: "{{ .Values.apiToken }}"'));
    await box.sh(`kubectl create secret generic other --from-literal=pin=looked-up-7731
      helm install shop web --set db.uri=stored-uri-4410,apiToken=stored-token-9052
      kubectl patch configmap env -p '{"data": {"copy": "theirs"}}'`);
    const copied = '{{ .Values.db.uri }} {{ (lookup "v1" "Secret" .Release.Namespace "other").data.pin | b64dec }}';
    box.write(
      'web/templates/env.yaml',
      configMap(
        'env',
        `token: "{{ .Values.apiToken }}", copy: "${copied}", basic: {{ printf "ab:%s" .Values.db.uri | b64enc }}, loud: {{ upper .Values.db.uri }}`,
      ),
    );
    const runs = await box.spyOnHelm();

    const client = await box.connect();
    const template = await client.open('web/templates/env.yaml');
    await template.diagnostics(['4:conflict']);
    const target = await client.request('kubeOwnership/chartOf', { uri: template.uri });
    const uri = `kube-ownership-chart:/shop.yaml?${encodeURIComponent(JSON.stringify(target))}`;
    const commands = ['check', 'diff', 'blame'].flatMap((command) =>
      ['text', 'json'].map((format) => [command, 'web', `--format=${format}`]),
    );
    const outputs = JSON.stringify([
      await cli(box, ['diff', 'web', '--set=db.uri=new,apiToken=new']),
      await Promise.all(commands.map((args) => cli(box, args))),
      await client.request('kubeOwnership/content', { uri }),
      await client.request('kubeOwnership/preview', { uri: template.uri }),
      await template.hover('.Values.api|Token'),
      await template.actions('copy'),
      client.notifications,
      await runs(),
    ]);
    expect(outputs).toContain('copy: (hidden)');
    expect(outputs).not.toMatch(/stored-uri|stored-token|looked-up-7|c3RvcmVk/i);
  });

  it('knows that a stored manifest in an API version that is gone stops the upgrade', async () => {
    const box = await chartLab();
    const group = `${box.namespace}.example.com`;
    const crd = {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `gizmos.${group}` },
      spec: {
        group,
        scope: 'Namespaced',
        names: { kind: 'Gizmo', plural: 'gizmos' },
        versions: ['v1', 'v2'].map((name) => ({
          name,
          served: true,
          storage: name === 'v2',
          schema: { openAPIV3Schema: { type: 'object' } },
        })),
      },
    };
    await box.bash(
      'kubectl apply -f - && kubectl wait --for=condition=established crd/gizmos.' + group,
      JSON.stringify(crd),
    );
    box.write('web/templates/gizmo.yaml', `apiVersion: ${group}/v1\nkind: Gizmo\nmetadata: {name: one}\n`);
    await eventually(() => box.sh('helm install shop web'));

    // In another version it is new to the release, so its marks count again.
    await box.sh(
      'sed -i s,/v1,/v2, web/templates/gizmo.yaml; kubectl annotate gizmo.v1.$NS.example.com one meta.helm.sh/release-name=x --overwrite',
    );
    expect((await box.check('web')).findings).toMatchObject([
      { code: 'rejected', message: expect.stringContaining('belongs to the release x') },
    ]);
    expect((await box.run('helm', ['upgrade', 'shop', 'web'])).stderr).toContain('invalid ownership metadata');

    crd.spec.versions[0].served = false;
    await box.bash('kubectl apply -f -', JSON.stringify(crd));
    await eventually(async () =>
      expect((await box.check('web')).findings[0].message).toMatch(/stored manifest has Gizmo in .*v1/),
    );
    expect((await box.run('helm', ['upgrade', 'shop', 'web'])).stderr).toMatch(/current release manifest/);
  });

  it('does not announce the deletion of what a post-renderer has added', async () => {
    const box = await chartLab('helm3');
    await box.sh(`{ printf '#!/bin/sh\\ncat; cat <<END\\n---\\n'; configmap added; echo END; } >.git/add; chmod +x .git/add
      helm install shop web --post-renderer .git/add`);
    const { found, notes } = await box.check('web');
    expect([found, notes]).toEqual([
      [],
      expect.arrayContaining([expect.stringContaining('a post-renderer may have added it')]),
    ]);
  });

  it("leaves Helm's own Update entry alone once the release is server-side", async () => {
    const box = await chartLab();
    await box.sh(`helm install shop web
      kubectl patch deployment web --field-manager=helm -p '{"spec": {"replicas": 2}}'`);
    expect((await box.check('web')).found).toEqual(['conflict web/values.yaml:1']);
    expect((await box.run('helm', ['upgrade', 'shop', 'web'])).stderr).toContain('conflict with "helm"');
  });
});
