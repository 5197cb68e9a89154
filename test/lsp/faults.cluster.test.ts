import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import https from 'node:https';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { describeWith } from '../support/cluster';
import { freePorts } from '../support/control-plane';
import { eventually } from '../support/eventually';
import { hang, startFaultProxy, status } from '../support/fault-proxy';
import { autoscaler, configMap, deployment } from '../support/manifests';
import { lab } from './lab';

const recovery = { timeout: 90_000 };

async function behindProxy() {
  const box = await lab();
  await box.applyAs('hotfix', configMap({ mode: 'slow' }));
  const proxy = await startFaultProxy(box.plane);
  onTestFinished(() => proxy.close());
  const client = await box.connect({ kubeconfig: proxy.kubeconfig('admin', box.namespace), hasOwnInterface: true });
  return { box, proxy, client };
}

/** Registers a webhook for the sandbox's ConfigMaps that turns `mode` into "safe". It is down until `listen` is called. */
async function mutatingWebhook(box) {
  const [port] = await freePorts(1);
  const cert = readFileSync(box.plane.certificateAuthority);
  const server = https.createServer(
    { cert, key: readFileSync(box.plane.certificateAuthority.replace(/crt$/, 'key')) },
    async (request, response) => {
      const { apiVersion, kind, request: review } = await json(request);
      const patch = Buffer.from(JSON.stringify([{ op: 'add', path: '/data/mode', value: 'safe' }])).toString('base64');
      const answer = {
        uid: review.uid,
        allowed: true,
        patchType: 'JSONPatch',
        patch,
        warnings: ['data.mode: made safe'],
      };
      response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ apiVersion, kind, response: answer }));
    },
  );
  const collection = '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations';
  const webhook = {
    name: 'safe.example.com',
    clientConfig: { url: `https://127.0.0.1:${port}`, caBundle: cert.toString('base64') },
    rules: [{ operations: ['UPDATE'], apiGroups: [''], apiVersions: ['v1'], resources: ['configmaps'] }],
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': box.namespace } },
    sideEffects: 'None',
    admissionReviewVersions: ['v1'],
  };
  await box.driver.must('POST', collection, { metadata: { name: box.namespace }, webhooks: [webhook] });
  onTestFinished(async () => {
    await box.driver.must('DELETE', `${collection}/${box.namespace}`);
    server.close().closeAllConnections();
  });
  const probe = () =>
    box.driver.send(
      'PATCH',
      `${box.url('ConfigMap', 'settings')}?dryRun=All`,
      { data: { a: 'b' } },
      'application/merge-patch+json',
    );
  await eventually(async () => expect((await probe()).status).toBe(500));
  return { listen: () => once(server.listen(port, '127.0.0.1'), 'listening') };
}

const gadget = ({ namespace }) =>
  `apiVersion: ${namespace}.example.com/v1\nkind: Gadget\nmetadata: {name: one}\ncolour: red\n`;

const gadgets = ({ namespace }, properties) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `gadgets.${namespace}.example.com` },
  spec: {
    group: `${namespace}.example.com`,
    scope: 'Namespaced',
    names: { kind: 'Gadget', plural: 'gadgets' },
    versions: [
      { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object', properties } } },
    ],
  },
});

describeWith()('faults while editing', () => {
  it('shows results as out of date while the server is away, and catches up by itself', async () => {
    const { box, proxy, client } = await behindProxy();
    const file = await client.open('settings.yaml', configMap({ mode: 'fast' }));
    await file.diagnostics(['6:conflict']);
    await eventually(() => expect(proxy.requests.some(({ url }) => url.includes('watch='))).toBe(true));

    await proxy.whileDown(async () => {
      await eventually(() => expect(file.status().problem).toMatch(/^Out of date: what is shown is from \d+ s ago/));
      await file.diagnostics(['2:unchecked', '6:conflict']);
      expect(await file.hover('mode')).toContain('Out of date');
      expect((await file.lenses())[0].command.title).toContain('out of date');
      await box.applyAs('hotfix', configMap({ mode: 'fast' }));
    });
    await file.diagnostics([]);
    expect(file.status().state).toBe('checked');
    expect(client.sent('window/showMessage')).toEqual([]);
  });

  it('recovers from errors at the start, without a request for each keystroke', async () => {
    const { proxy, client } = await behindProxy();
    const mend = proxy.inject(status(503, 'ServiceUnavailable'));
    const file = await client.open('settings.yaml', configMap({ mode: 'fast' }));
    expect((await file.diagnostics(['2:unchecked']))[0].message).toContain('503');
    const before = proxy.requests.length;
    for (let i = 0; i < 40; i++)
      await file.type(configMap({ mode: `fast${i}` })).then(() => file.diagnostics(['2:unchecked']));
    expect(proxy.requests.length - before).toBeLessThan(20);
    mend();
    await eventually(() => file.diagnostics(['6:conflict']), recovery);
  });

  it('says that a webhook is down, then shows what it really does', async () => {
    const box = await lab();
    await box.applyAs('hotfix', configMap({ mode: 'slow' }));
    const webhook = await mutatingWebhook(box);
    const file = await (await box.connect({ forceConflicts: true })).open('settings.yaml', configMap({ mode: 'fast' }));
    await eventually(async () =>
      expect((await file.diagnostics()).map(({ message }) => message).join()).toContain('safe.example.com'),
    );

    await webhook.listen();
    const [overwrite, warning] = await eventually(
      () => file.diagnostics(['6:overwrite', '6:server-warning']),
      recovery,
    );
    expect(overwrite.message).toContain('from slow to safe');
    expect(warning.message).toBe('The server warns: data.mode: made safe.');
  });

  it('picks up a CRD that is installed, and then changed', { timeout: 200_000 }, async () => {
    const box = await lab();
    const install = (properties) =>
      box.bash('kubectl apply --server-side -f -', JSON.stringify(gadgets(box, properties)));
    const client = await box.connect({ kubeconfig: box.kubeconfig('viewer') });
    const file = await client.open('gadget.yaml', gadget(box));
    await file.diagnostics(['2:unchecked']);
    await install({ size: { type: 'integer' } });
    await eventually(() => file.diagnostics(['4:rejected']), recovery);
    await install({ colour: { type: 'string' } });
    await eventually(() => file.diagnostics([]), recovery);
  });

  it('accepts a field that only the CRD among the files declares yet', async () => {
    const box = await lab();
    await box.bash(
      'kubectl apply --server-side --field-manager=gitops -f -',
      JSON.stringify(gadgets(box, { size: { type: 'integer' } })),
    );
    const client = await box.connect();
    const file = await client.open('gadget.yaml', gadget(box));
    await eventually(() => file.diagnostics(['4:rejected']), recovery);
    await file.type(`${gadget(box)}---\n${stringify(gadgets(box, { colour: { type: 'string' } }))}`);
    await file.save();
    await file.diagnostics([]);
  });

  it('neither waits for a list of autoscalers that hangs, nor forgets the last one', async () => {
    const { box, proxy, client } = await behindProxy();
    await box.bash('kubectl apply -f -', autoscaler);
    const file = await client.open('web.yaml', deployment({ replicas: 2 }));
    await file.diagnostics(['6:autoscaled-replicas']);
    const lists = () => proxy.requests.filter(({ url }) => url.includes('/horizontalpodautoscalers')).length;
    const before = lists();
    proxy.inject(hang, { when: /\/horizontalpodautoscalers/ });
    await file.save();
    await eventually(() => expect(lists()).toBeGreaterThan(before));
    await file.replace('replicas: 2', 'replicas: 3');
    await file.diagnostics(['6:autoscaled-replicas']);
  });

  it('works with nothing but the right to get, in one namespace', async () => {
    const box = await lab();
    await box.applyAs('hotfix', configMap({ mode: 'slow' }, 'map-0'));
    await box.bash(
      'kubectl create role getter --verb=get --resource=configmaps; kubectl create rolebinding getter --role=getter --user=nobody',
    );
    await eventually(() => box.bash('kubectl auth can-i get configmaps --as=nobody'));
    const maps = Array.from({ length: 12 }, (_, i) => configMap({ mode: 'fast' }, `map-${i}`)).join('---\n');
    const file = await (await box.connect({ kubeconfig: box.kubeconfig('nobody') })).open('maps.yaml', maps);
    await file.diagnostics(['6:conflict']);
    await box.applyAs('hotfix', configMap({ mode: 'fast' }, 'map-0'));
    await eventually(() => file.diagnostics([]), recovery);
  });
});
