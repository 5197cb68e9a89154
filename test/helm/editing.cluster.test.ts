import { expect, it } from 'vitest';
import { productRequests } from '../support/audit';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { chartLab } from './lab';

const values = `replicas: 2
image:
  name: web
  tag: "1.4"
resources:
  limits:
    memory: 64Mi
security:
  runAsUser: 1000
  runAsNonRoot: true
team: shop
pullPolicy: Always
unused: nothing
persistence:
  enabled: true
cache:
  enabled: true
`;

const workload = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    {{- include "labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  minReadySeconds: 5
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      {{- with .Values.security }}
      securityContext:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: main
          image: {{ printf "%s:%s" .Values.image.name .Values.image.tag }}
          {{- if not (has .Values.pullPolicy (list "Always" "Never")) }}{{ fail "no such policy" }}{{ end }}
          imagePullPolicy: {{ .Values.pullPolicy }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
`;

async function installed(meddling = '') {
  const box = await chartLab();
  box.write('web/values.yaml', values);
  box.write('web/templates/web.yaml', workload);
  box.write(
    'web/templates/_helpers.tpl',
    '{{ define "labels" }}team: {{ .Values.team }}\nhelm.sh/chart: {{ .Chart.Name }}-1.0.0{{ end }}',
  );
  box.write('web/charts/redis/values.yaml', 'mode: lru\n');
  await box.sh(`chart web/charts/redis; configmap cache '{{ .Values.mode }}' >web/charts/redis/templates/cache.yaml
    echo 'dependencies: [{name: redis, alias: cache, version: 1.0.0, condition: cache.enabled}]' >>web/Chart.yaml
    commit; helm install shop web; ${meddling}`);
  return { box, client: await box.connect() };
}

const titlesOf = (items) => items.map((item) => item.title ?? item.command.title);

describeWith('helm')('a chart in the editor', () => {
  it('names the live fields that a value feeds, through toYaml, include, with and a subchart', async () => {
    const { box, client } = await installed();
    const file = await client.open('web/values.yaml');
    expect(await file.hover('replicas')).toMatch(
      /feeds 1 field of shop in [^]*Deployment web[^]*\.spec\.replicas · owned by helm · live value 2/,
    );
    expect(await file.hover('memory')).toMatch(
      /containers\[name="main"\]\.resources\.limits\.memory · owned by helm · live value 64Mi/,
    );
    expect(await file.hover('runAsNonRoot')).toMatch(/securityContext\.runAsNonRoot · owned by helm · live value true/);
    expect(await file.hover('team')).toContain('.metadata.labels.team');
    expect(await file.hover('security')).toMatch(/feeds 2 fields/);
    expect(await file.hover('unused')).toContain(`has no effect on shop in ${box.namespace}`);
    expect(await file.hover('cache:\n  en|abled')).toContain('the release would lose ConfigMap cache');
    expect(await file.hover('pullPolicy')).toContain('could not be traced');
    const subchart = await client.open('web/charts/redis/values.yaml');
    expect(await subchart.hover('mode')).toMatch(/cache\.mode feeds[^]*ConfigMap cache[^]*live value lru/);

    const template = await client.open('web/templates/web.yaml');
    expect(await template.hover('minReady')).toMatch(/\.spec\.minReadySeconds is owned by:\s+- helm/);
    expect(await template.hover('.Values.res|ources')).toContain('limits.memory');
    expect(await template.hover('incl|ude')).toMatch(/\.metadata\.labels holds fields of/);
  });

  it('puts findings, hints and blame on the values, and fixes them there', async () => {
    const { client } = await installed(`kubectl scale deployment web --replicas 6
      kubectl set image deployment/web main=web:1.5
      kubectl patch deployment web -p '{"spec": {"minReadySeconds": 9, "template": {"spec": {"securityContext": {"runAsNonRoot": false}}}}}'`);
    const file = await client.open('web/values.yaml');
    const [replicas] = await file.diagnostics(['1:conflict', '4:conflict', '10:conflict']);
    expect(replicas.message).not.toContain('Leave it out');
    expect(await file.hints()).toContain('1:owned by kubectl (scale)');
    const blame = await client.request('kubeOwnership/blame', { uri: file.uri });
    expect(blame.find(({ line }) => line === 6).managers).toEqual([{ name: 'helm', label: 'helm' }]);
    expect(titlesOf(await file.actions('replicas')).join()).not.toContain('Leave');

    const template = await client.open('web/templates/web.yaml');
    await template.diagnostics(['8:conflict', '9:conflict', '17:conflict', '22:conflict']);
    await template.fix('minReady', /live value/);
    for (const key of ['replicas', 'tag', 'runAsNonRoot']) await file.fix(key, /live value/);
    expect(file.text()).toBe(values.replace(': 2', ': 6').replace('1.4', '1.5').replace('Root: true', 'Root: false'));
    await Promise.all([file.diagnostics([]), template.diagnostics([])]);
  });

  it('sums up the release, and offers to put a value back or to keep the claim', async () => {
    const { box, client } = await installed();
    const file = await client.open('web/values.yaml');
    await file.diagnostics([]);
    expect(titlesOf(await file.lenses())[0]).toBe(`shop in ${box.namespace}: no change`);

    await file.type(values.replaceAll('enabled: true', 'enabled: false').replace('64Mi', '1Gi'));
    await file.diagnostics(['15:data-loss', '17:object-deleted']);
    const [lens] = await file.lenses();
    expect(lens.command.title).toBe(`shop in ${box.namespace}: 1 change, 2 deleted`);
    const { before, after } = await client.request('kubeOwnership/preview', lens.command.arguments[0]);
    expect([before, after]).toEqual([
      expect.stringMatching(/kind: PersistentVolumeClaim[^]*64Mi/),
      expect.not.stringContaining('kind: PersistentVolumeClaim'),
    ]);

    await file.fix('cache:\n  en|abled', /Put cache.enabled back to true/);
    await file.diagnostics(['15:data-loss']);
    const { command } = await file.fix('enabled: false', /Copy the command that keeps/);
    await box.bash(command);
    await file.diagnostics(['15:object-left-behind']);

    await file.replace('team: shop', 'team: a: b');
    await file.diagnostics(['11:unchecked']);
  });

  it('follows a value that a template computes with, and silences a finding in a template without breaking it', async () => {
    const box = await chartLab();
    await box.sh(`sed -i 's/{{ .Values.replicas }}/{{ add .Values.replicas 1 }}/' web/templates/web.yaml
      helm install shop web; kubectl scale deployment web --replicas 6; sed -i '1s/.*/{{- if false -}}/' web/templates/claim.yaml`);
    const client = await box.connect();
    await (await client.open('web/values.yaml')).diagnostics(['1:conflict']);
    const template = await client.open('web/templates/claim.yaml');
    await template.diagnostics(['1:data-loss']);
    await template.fix('if false', /Silence/);
    await template.diagnostics([]);
    box.write('web/templates/claim.yaml', template.text().replace('false', 'true'));
    expect(await box.sh('helm template shop web -s templates/claim.yaml')).toMatch(/^apiVersion: v1$/m);
  });

  it('renders once for a keystroke, asks the cluster nothing, and traces in a bounded number of renders', async () => {
    const { box, client } = await installed();
    const runs = await box.spyOnHelm();
    const file = await client.open('web/values.yaml');
    await file.diagnostics([]);
    await client.request('kubeOwnership/blame', { uri: file.uri });
    const traced = (await runs()).length;
    expect(traced).toBeLessThanOrEqual(10);

    const reads = () =>
      productRequests(box.plane).filter(
        ({ verb, objectRef }) => verb !== 'watch' && objectRef?.namespace === box.namespace,
      ).length;
    await eventually(() =>
      expect(
        productRequests(box.plane).some(
          ({ verb, objectRef }) => verb === 'watch' && objectRef?.namespace === box.namespace,
        ),
      ).toBe(true),
    );
    await new Promise((resolve) => setTimeout(resolve, 500));
    const before = reads();
    for (const count of [3, 4, 5]) {
      await file.replace(/replicas: \d/, `replicas: ${count}`);
      await file.diagnostics([]);
    }
    await client.request('kubeOwnership/blame', { uri: file.uri });
    expect([(await runs()).length - traced, reads() - before]).toEqual([3, 0]);
  });

  it('runs no Helm before the user connects, and leaves other YAML alone', async () => {
    const box = await chartLab();
    const runs = await box.spyOnHelm();
    const client = await box.connect({ context: null });
    const [file, other] = [await client.open('web/values.yaml'), await client.open('ci.yaml', 'jobs: {}\n')];
    await Promise.all([file.diagnostics([]), other.diagnostics([])]);
    expect([file.status(), other.status()]).toMatchObject([
      { state: 'disconnected', offer: { context: 'lab' } },
      { state: 'idle' },
    ]);
    expect(await runs()).toEqual([]);
  });
});
