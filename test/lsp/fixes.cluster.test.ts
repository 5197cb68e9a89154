import { expect, it } from 'vitest';
import { cli } from '../support/cli';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { autoscaler, configMap, deployment } from '../support/manifests';
import { lab } from './lab';

const serverSide = 'kubectl apply --server-side --field-manager=gitops -f web.yaml';

/** Opens the file, and gives a way to apply it as it then stands with the real kubectl. */
async function edit(box, text: string, expected: string[], settings = {}) {
  const file = await (await box.connect(settings)).open('web.yaml', text);
  await file.diagnostics(expected);
  const apply = async (command = serverSide) => {
    await file.save();
    await box.bash(command);
  };
  return { file, apply, spec: async () => (await box.get('Deployment', 'web')).spec };
}

async function scaledTo4() {
  const box = await lab();
  await box.applyAs('gitops', deployment({ replicas: 2 }));
  await box.bash('kubectl scale deployment web --replicas=4');
  return { box, ...(await edit(box, deployment({ replicas: '2 # for now' }), ['6:conflict'])) };
}

describeWith('helm')('quick fixes, applied with the real kubectl', () => {
  it('are offered safest first; leaving the field keeps its value', async () => {
    const { file, apply, spec } = await scaledTo4();
    expect((await file.actions('replicas')).map(({ title }) => title)).toEqual([
      'Leave replicas to kubectl (scale)',
      'Use the live value, 4',
      'Copy the command that takes it from kubectl (scale) by force',
      'Silence conflict here with a comment',
    ]);
    await file.fix('replicas', /^Leave/);
    await file.diagnostics([]);
    await apply();
    expect((await spec()).replicas).toBe(4);
  });

  it('use the live value, keeping the comment', async () => {
    const { file, apply, spec } = await scaledTo4();
    await file.fix('replicas', /live value/);
    expect(file.text()).toBe(deployment({ replicas: '4 # for now' }));
    await apply();
    expect((await spec()).replicas).toBe(4);
  });

  it('hand over a force command that works, saying who is next', async () => {
    const { box, file, spec } = await scaledTo4();
    const { command, note } = await file.fix('replicas', /by force/);
    expect(note).toContain('The next write by kubectl (scale) takes it back');
    expect((await spec()).replicas).toBe(4);
    await box.bash(command);
    expect((await spec()).replicas).toBe(2);
  });

  it('silence a finding for the command line too', async () => {
    const { box, file } = await scaledTo4();
    await file.fix('replicas', /^Silence/);
    await file.diagnostics([]);
    await file.save();
    const result = await cli(box, ['check', 'web.yaml', '--format=json']);
    expect([result.status, result.json().findings, result.json().summary.silenced]).toEqual([0, [], 1]);
  });

  it('respell a quantity', async () => {
    const box = await lab();
    const text = deployment({ container: 'resources:\n  limits:\n    memory: 1024Mi' });
    await box.applyAs('platform', text);
    const { file, apply, spec } = await edit(box, text, ['19:conflict']);
    await file.fix('memory', /^Use the canonical spelling, 1Gi$/);
    await apply();
    expect((await spec()).template.spec.containers[0].resources.limits.memory).toBe('1Gi');
  });

  it('do not offer to leave a field to a manager that the apply adopts', async () => {
    const box = await lab();
    await box.bash('kubectl apply -f -', configMap({ mode: 'slow' }));
    const { file } = await edit(box, configMap({ mode: 'fast' }), ['6:conflict']);
    expect((await file.actions('mode')).map(({ title }) => title).join()).not.toContain('Leave');
  });

  it('put back a value, a list item and a subtree, so that the apply changes nothing', async () => {
    const box = await lab();
    const env = 'env:\n  - name: A\n    value: "1"';
    await box.applyAs(
      'gitops',
      deployment({
        replicas: 5,
        spec: 'strategy:\n  rollingUpdate:\n    maxSurge: 3',
        container: `${env}\n  - name: B\n    value: "on"`,
      }),
    );
    const { file, apply, spec } = await edit(box, deployment({ container: env }), [
      '5:reverts-to-default',
      '5:reverts-to-default',
      '17:field-deleted',
    ]);
    expect((await file.diagnostics()).map(({ message }) => message).join()).toContain(
      'strategy will go back to its defaults: maxSurge from 3 to 25%',
    );
    const before = await spec();
    await file.fix('spec:', /^Put replicas back/);
    await file.fix('spec:', /^Put strategy back/);
    await file.fix('env:', /^Put env B back/);
    await file.diagnostics([]);
    expect(file.text()).not.toContain('maxUnavailable');
    await apply();
    expect(await spec()).toEqual(before);
  });

  it('really remove a field that a co-owner or a deprecated twin retains', async () => {
    const box = await lab();
    const env = 'env:\n  - name: A\n    value: "1"';
    await box.applyAs(
      'gitops',
      deployment({ pod: 'serviceAccountName: default', container: `${env}\n  - name: B\n    value: "2"` }),
    );
    await box.applyAs('other', deployment({ container: 'env:\n  - name: B\n    value: "2"' }));
    const { file, apply, spec } = await edit(box, deployment({ container: env }), [
      '13:field-retained',
      '17:field-retained',
    ]);
    const offers = [
      await file.fix('    spec:', /really removes serviceAccountName/),
      await file.fix('env:', /really removes env/),
    ];
    await apply();
    expect((await spec()).template.spec).toMatchObject({
      serviceAccountName: 'default',
      containers: [{ env: [{}, {}] }],
    });
    for (const { command } of offers) await box.bash(command);
    const pod = (await spec()).template.spec;
    expect([pod.serviceAccountName, pod.containers[0].env]).toEqual([undefined, [{ name: 'A', value: '1' }]]);
  });

  it("never write a Secret's value, and really remove a key dropped from stringData", async () => {
    const box = await lab();
    const secret = (body) => `apiVersion: v1\nkind: Secret\nmetadata:\n  name: login\n${body}\n`;
    await box.applyAs('gitops', secret('stringData: {old: hunter-one}\ndata: {gone: aHVudGVyLXR3bw==}'));
    await box.applyAs('vault', secret('data: {token: aHVudGVyLXRocmVl}'));
    const { file, apply } = await edit(box, secret('data:\n  token: b3RoZXI='), [
      '5:field-deleted',
      '5:field-retained',
      '6:conflict',
    ]);
    expect(JSON.stringify([await file.actions('\n|data:'), await file.actions('token')])).not.toMatch(
      /hunter|aHVudGVy|live value/,
    );

    const { command } = await file.fix('\n|data:', /really removes old/);
    await file.fix('token', /^Leave/);
    await apply();
    await box.bash(command);
    expect((await box.get('Secret', 'login')).data).toEqual({ token: 'aHVudGVyLXRocmVl' });
  });

  it('switch to Recreate in two steps', async () => {
    const box = await lab();
    await box.applyAs('gitops', deployment());
    const { file, apply, spec } = await edit(box, deployment({ spec: 'strategy:\n  type: Recreate' }), ['6:rejected']);
    await file.fix('strategy', /step 1 of 2/);
    await apply();
    await file.replace('type: RollingUpdate', 'type: Recreate');
    await file.save();
    await eventually(() => file.fix('rollingUpdate:', /step 2 of 2/));
    await apply();
    expect((await spec()).strategy).toEqual({ type: 'Recreate' });
  });

  const fiveReplicas = deployment({ replicas: 5 });
  it.for([
    {
      state: 'owned through scale',
      setup: `sed 's/replicas: 5/replicas: 2/' web.yaml | ${serverSide.replace('web.yaml', '-')}; kubectl scale deployment web --replicas=5`,
      command: serverSide,
      needsCommand: false,
    },
    { state: 'applied server-side', setup: serverSide, command: serverSide, needsCommand: true },
    {
      state: 'applied client-side',
      setup: 'kubectl apply -f web.yaml',
      command: 'kubectl apply -f web.yaml',
      needsCommand: true,
    },
  ])('hand replicas to an autoscaler without a drop: $state', async ({ setup, command, needsCommand }) => {
    const box = await lab();
    box.write('web.yaml', fiveReplicas);
    await box.bash(`${setup}; kubectl apply -f -`, autoscaler);
    const { file, apply } = await edit(box, fiveReplicas, ['6:autoscaled-replicas'], {
      applier: 'auto',
      fieldManager: null,
    });
    expect(await file.hover('replicas')).toContain('HorizontalPodAutoscaler web-scaler scales it from 1 to 10');
    const { generation } = (await box.get('Deployment', 'web')).metadata;

    const offer = await file.fix('replicas', /^Hand replicas over to web-scaler/);
    expect(file.text()).toBe(deployment());
    expect(offer !== undefined).toBe(needsCommand);
    if (offer) {
      await file.diagnostics(['5:reverts-to-default']);
      await box.bash(offer.command);
      expect((await box.get('Deployment', 'web')).spec.replicas).toBe(5);
    }
    await apply(command);
    const after = await box.get('Deployment', 'web');
    expect(after.spec.replicas).toBe(5);
    if (command === serverSide) expect(after.metadata.generation).toBe(generation);
    await file.diagnostics([]);
  });

  it('never just drop replicas from a client-side Helm release whose record cannot be read', async () => {
    const box = await lab();
    box.write('chart/Chart.yaml', 'apiVersion: v2\nname: shop\nversion: 1.0.0\n');
    box.write('chart/templates/web.yaml', deployment({ replicas: 2 }));
    box.write('scaler.yaml', autoscaler);
    await box.bash(`helm install shop chart --server-side=false; kubectl scale deployment web --replicas=5
      kubectl create role reader --verb=get --resource=deployments; kubectl create rolebinding reader --role=reader --user=nobody`);
    await eventually(() => box.bash('kubectl auth can-i get deployments --as=nobody'));
    const settings = { applier: 'auto', fieldManager: null, kubeconfig: box.kubeconfig('nobody') };
    const { file } = await edit(box, deployment({ replicas: 2 }), ['6:autoscaled-replicas', '6:overwrite'], settings);
    expect((await file.actions('replicas')).map(({ title }) => title).join()).not.toMatch(/drop the line|Leave/);
    expect((await file.fix('replicas', /step 1 of 2/)).note).toContain('--server-side=true');
    await file.type(deployment());
    expect(await file.hover('image')).toContain('If the previous release set replicas, this upgrade resets the count');
  });

  it('hand over commands that cannot reach the wrong cluster', async () => {
    const box = await lab();
    await box.applyAs('hotfix', configMap({ mode: 'slow' }));
    await box.bash('kubectl get configmaps -o yaml --show-managed-fields > dump.txt');
    const forceCommand = async (settings) =>
      (await (await edit(box, configMap({ mode: 'fast' }), ['6:conflict'], settings)).file.fix('mode', /by force/))
        .command;

    await expect(box.bash(await forceCommand({ snapshot: 'dump.txt', namespace: box.namespace }))).rejects.toThrow(
      'CONTEXT',
    );
    expect((await box.get('ConfigMap', 'settings')).data.mode).toBe('slow');
    await box.bash(`KUBECONFIG=${box.kubeconfig('nobody')}; ${await forceCommand({ kubeconfig: box.kubeconfig() })}`);
    expect((await box.get('ConfigMap', 'settings')).data.mode).toBe('fast');
  });

  it('see an autoscaler that is only in the files', async () => {
    const box = await lab();
    box.write('scaler.yaml', autoscaler);
    const { file } = await edit(box, fiveReplicas, ['6:autoscaled-replicas']);
    expect(await file.fix('replicas', /drop the line$/)).toBeUndefined();
    await file.diagnostics([]);
  });
});
