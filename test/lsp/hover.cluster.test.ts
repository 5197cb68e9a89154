import { expect, it } from 'vitest';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { startServer } from '../support/lsp';
import { configMap, deployment } from '../support/manifests';
import { lab } from './lab';

const details =
  'args: [serve, --fast]\nports:\n  - containerPort: 80\n    name: http\n  - containerPort: 53\n    protocol: UDP\n    name: dns';
const sidecar =
  '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: proxy, image: "proxy:1"}]}}}}';

describeWith()('hover', () => {
  it('names every manager of a field, with operation, subresource, age and the live value', async () => {
    const box = await lab();
    await box.applyAs('gitops', deployment({ replicas: 2 }));
    // An apply that changes no value gets no time.
    await box.applyAs('backup', deployment());
    await box.bash('kubectl scale deployment web --replicas=4');
    const file = await (await box.connect()).open('web.yaml', deployment({ replicas: 2 }));

    const replicas = await file.hover('replicas');
    expect(replicas).toMatch(
      /\.spec\.replicas is owned by:\n\n- kubectl · Update on scale.*\n +Someone ran kubectl scale\.\n\nLive value: 4/,
    );
    expect(await file.hover('replicas: |2')).toBe(replicas);

    const image = await file.hover('image');
    expect(image).toContain('.spec.template.spec.containers[name="web"].image is shared by');
    expect(image).toMatch(/backup · Apply · no time on record[^]*gitops · Apply · last wrote to this object \d+ s ago/);
    expect(image).not.toContain('Live value');
  });

  it('follows keyed items in any order, omitted default keys, atomic parents and unowned fields', async () => {
    const box = await lab();
    await box.applyAs('gitops', deployment({ container: details }));
    await box.patchAs('tuner', 'Deployment', 'web', {
      spec: { template: { spec: { containers: [{ name: 'web', ports: [{ containerPort: 80, name: 'public' }] }] } } },
    });
    const reordered =
      'args: [serve, --slow]\nimagePullPolicy: IfNotPresent\nworkingDir: /srv\nports:\n  - {name: dns, protocol: UDP, containerPort: 53}\n  - {name: http, containerPort: 80}';
    const file = await (await box.connect()).open('web.yaml', deployment({ container: reordered }));

    expect(await file.hover('http')).toMatch(
      /ports\[containerPort=80,protocol="TCP"\]\.name is owned by:\n\n- tuner[^]*Live value: public/,
    );
    expect(await file.hover('dns')).toMatch(/ports\[containerPort=53,protocol="UDP"\]\.name is owned by:\n\n- gitops/);
    expect(await file.hover('--slow')).toMatch(
      /\.args is atomic, so all of it is owned by:\n\n- gitops[^]*Live value: \["serve","--fast"\]/,
    );
    expect(await file.hover('matchLabels')).toContain('.spec.selector is atomic, so all of it is owned by');
    expect(await file.hover('imagePullPolicy')).toContain('has no owner. It is a default');
    expect(await file.hover('workingDir')).toContain('is not in the live object');
  });

  it('tells set members and dotted keys apart', async () => {
    const box = await lab();
    const withMetadata = (lines) => configMap({ a: 'b' }).replace('data:\n  a', `${lines}\ndata:\n  a`);
    await box.applyAs(
      'gitops',
      withMetadata('  finalizers: [example.com/a]\n  labels: {app.kubernetes.io/name: shop}'),
    );
    await box.applyAs('backup', withMetadata('  finalizers: [example.com/b]\n  labels: {app: shop}'));
    const text = withMetadata('  finalizers: [example.com/b, example.com/a]\n  labels: {app.kubernetes.io/name: shop}');
    const file = await (await box.connect()).open('settings.yaml', text);

    expect(await file.hover('example.com/a')).toContain('[="example.com/a"] is owned by:\n\n- gitops');
    expect(await file.hover('example.com/b')).toContain('[="example.com/b"] is owned by:\n\n- backup');
    expect(await file.hover('app.kubernetes')).toContain(
      '.metadata.labels.app.kubernetes.io/name is owned by:\n\n- gitops',
    );
  });

  it('sums up a parent, with what others added, and the object, with its owner chain', async () => {
    const box = await lab();
    await box.applyAs('gitops', deployment({ container: details }));
    await box.applyAs('mesh', sidecar);
    const client = await box.connect({ applier: 'auto', fieldManager: null });
    const file = await client.open('web.yaml', deployment({ container: details }));

    const containers = await file.hover('containers');
    expect(containers).toMatch(/mesh · Apply · 2 fields.*\n.*\n +Not in this file: \[name="proxy"\]/);
    expect(containers.match(/Not in this file/g)).toHaveLength(1);
    expect(await file.hover('kind')).toMatch(
      /Deployment .*\/web has \d managers[^]*No other object owns it[^]*as gitops, because /,
    );

    const pod = await eventually(
      async () => (await box.driver.must('GET', `/api/v1/namespaces/${box.namespace}/pods`)).items[0].metadata.name,
    );
    const podFile = await client.open('pod.yaml', `apiVersion: v1\nkind: Pod\nmetadata:\n  name: ${pod}\n`);
    expect(await podFile.hover(pod)).toMatch(/Owner chain: ReplicaSet web-\w+ → Deployment web/);
  });

  it('works in live YAML, which has no managedFields block and follows the cluster', async () => {
    const box = await lab();
    await box.applyAs('gitops', configMap({ mode: 'slow' }));
    const client = await box.connect({ hasOwnInterface: true });
    const target = {
      origin: { context: 'lab' },
      object: { apiVersion: 'v1', kind: 'ConfigMap', namespace: box.namespace, name: 'settings' },
    };
    const uri = `kube-ownership:/settings.yaml?${encodeURIComponent(JSON.stringify(target))}`;
    const text = await client.request('kubeOwnership/content', { uri });
    expect(text).toContain('mode: slow');
    expect(text).not.toContain('managedFields');

    const file = await client.open(uri, text);
    expect(await file.hover('mode')).toContain('.data.mode is owned by:\n\n- gitops');
    expect(await file.diagnostics()).toEqual([]);
    expect(await client.request('kubeOwnership/blame', { uri })).toEqual([
      { line: 2, managers: [{ name: 'gitops', label: 'gitops' }] },
    ]);
    await box.applyAs('hotfix', configMap({ mode: 'fast' }));
    await eventually(() => expect(client.sent('kubeOwnership/contentChanged', uri)).not.toEqual([]));

    await box.driver.must('DELETE', box.url('ConfigMap', 'settings'));
    await file.type('# There is no such object.\n');
    await eventually(async () => expect(await client.request('kubeOwnership/blame', { uri })).toEqual([]));
    client.notifications.length = 0;
    await box.applyAs('gitops', configMap({ mode: 'slow' }));
    await eventually(() => expect(client.sent('kubeOwnership/contentChanged', uri)).not.toEqual([]));
  });

  it('works on a pasted object with no cluster at all, of a known kind or not', async () => {
    const box = await lab();
    await box.applyAs('gitops', deployment({ container: details }));
    const pasted = await box.bash('kubectl get deployment web -o yaml --show-managed-fields');
    const client = await startServer(box);

    for (const [name, text] of [
      ['known', pasted],
      ['unknown', pasted.replace('kind: Deployment', 'kind: Rollout')],
    ]) {
      const file = await client.open(`${name}.yaml`, text);
      expect(await file.hover('name: |dns')).toContain(
        'ports[containerPort=53,protocol="UDP"].name is owned by:\n\n- gitops',
      );
    }
    expect(box.requests()).toEqual([]);
  });

  it('says why it knows no owners', async () => {
    const box = await lab();
    const fresh = await (await box.connect()).open('web.yaml', deployment());
    expect(await fresh.hover('image')).toContain('This Deployment is not in the cluster yet');
    const forbidden = await (await box.connect({ kubeconfig: box.kubeconfig('nobody') })).open('web.yaml');
    expect(await forbidden.hover('image')).toMatch(/^Owners unknown\. .*deployments/);
  });
});
