import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { lab } from '../lsp/lab';
import { cli } from '../support/cli';
import { describeWith } from '../support/cluster';
import { freePorts, writeKubeconfig } from '../support/control-plane';
import { configMap, deployment } from '../support/manifests';
import { asGitops, placesIn } from './shop';

const check = (box, ...args: string[]) => cli(box, ['check', '.', '--format=json', ...asGitops, ...args]);

describeWith()('check against a cluster', () => {
  it('rests on the dry run, and sends none with --no-dry-run or without the right', async () => {
    const box = await lab();
    await box.applyAs('gitops', deployment({ replicas: 5 }));
    box.write('web.yaml', deployment());
    const finding = {
      code: 'reverts-to-default',
      severity: 'warning',
      message: expect.stringContaining('5 to 1'),
      file: 'web.yaml',
      line: 5,
      column: 1,
      object: { apiVersion: 'apps/v1', kind: 'Deployment', namespace: box.namespace, name: 'web' },
      set: { tool: 'kubectl', name: expect.stringMatching(/^work-/) },
      path: '.spec.replicas',
      managers: [],
      live: 5,
      after: 1,
    };
    const dryRuns = () => box.requests().filter(({ requestURI }) => requestURI.includes('dryRun'));

    for (const flags of [['--no-dry-run'], ['--kubeconfig', box.kubeconfig('viewer')]]) {
      const { findings, notes } = (await check(box, ...flags)).json();
      expect(findings).toStrictEqual([{ ...finding, basis: 'local' }]);
      expect(notes).toEqual([expect.stringContaining('were not consulted')]);
    }
    expect([box.requests().length > 0, dryRuns()]).toEqual([true, []]);
    expect((await check(box)).json()).toMatchObject({ findings: [{ ...finding, basis: 'dry-run' }], notes: [] });
    expect(dryRuns()).not.toEqual([]);
  });

  it('accepts a namespace and a CRD that the same files create', async () => {
    const box = await lab();
    const [namespace, group] = [`${box.namespace}-new`, `${box.namespace}.example.com`];
    box.write('a.yaml', configMap({ a: 'b' }));
    box.write('b.yaml', `apiVersion: ${group}/v1\nkind: Gizmo\nmetadata: {name: a}\nspec: {size: 1}\n`);
    const alone = await check(box, '-n', namespace);
    expect(alone.json().findings).toMatchObject([
      { code: 'rejected', message: expect.stringContaining(`namespace ${namespace} does not exist`) },
      { code: 'unchecked', message: expect.stringContaining('Gizmo') },
    ]);
    expect(alone.status).toBe(2);

    box.write('setup/namespace.yaml', `apiVersion: v1\nkind: Namespace\nmetadata: {name: ${namespace}}`);
    box.write(
      'setup/crd.yaml',
      `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gizmos.${group}}
spec:
  group: ${group}
  scope: Namespaced
  names: {kind: Gizmo, plural: gizmos}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}`,
    );
    const together = await check(box, '-n', namespace);
    expect([together.status, together.json()]).toMatchObject([0, { findings: [], summary: { objects: 4 } }]);
    expect(together.json().newObjects).toHaveLength(4);
  });

  it("shows the server's warnings and refusals", async () => {
    const box = await lab();
    box.write('a.yaml', deployment({ pod: 'nodeSelector: {beta.kubernetes.io/os: linux}' }));
    box.write('b.yaml', deployment({ name: 'other', replicas: -1 }));
    const result = await check(box);
    expect(result.json().findings).toMatchObject([
      { file: 'a.yaml', code: 'server-warning', message: expect.stringContaining('deprecated') },
      { file: 'b.yaml', code: 'rejected', line: 6, path: '.spec.replicas', basis: 'dry-run' },
    ]);
    expect(result.status).toBe(1);
  });

  it('never looks clean without an answer', async () => {
    const box = await lab();
    box.write('a.yaml', configMap({ a: 'b' }));
    const [port] = await freePorts(1);
    const stranger = { ...box.plane, dir: box.dir, tokens: { ...box.plane.tokens, admin: 'expired-token' } };
    const cases = [
      [
        ['--kubeconfig', writeKubeconfig(box.plane, 'admin', box.namespace, `https://127.0.0.1:${port}`)],
        `127.0.0.1:${port}`,
      ],
      [['--kubeconfig', writeKubeconfig(stranger, 'admin')], /401|credentials/],
      [['--kubeconfig', box.kubeconfig('nobody')], /may not|403|forbidden/i],
      [['--context', 'prod'], '"prod"'],
    ];
    for (const [flags, cause] of cases) {
      const result = await check(box, '--fail-on=never', ...flags);
      expect(result.json().findings).toMatchObject([{ code: 'unchecked', message: expect.stringMatching(cause) }]);
      expect([result.status, result.stdout.includes('expired-token')]).toEqual([2, false]);
    }
  });

  it("contacts a rule's context only when the user names it", async () => {
    const box = await lab();
    let connections = 0;
    const prod = createServer((socket) => (connections++, socket.destroy())).listen(0, '127.0.0.1');
    onTestFinished(() => void prod.close());
    await once(prod, 'listening');
    const config = JSON.parse(readFileSync(box.kubeconfig(), 'utf8'));
    config.clusters.push({ name: 'prod', cluster: { server: `https://127.0.0.1:${prod.address().port}` } });
    config.contexts.push({ name: 'prod', context: { cluster: 'prod', user: 'admin' } });
    const kubeconfig = ['--kubeconfig', box.write('kubeconfig', JSON.stringify(config))];
    box.write('.kube-ownership.yaml', 'rules:\n- {files: prod.yaml, context: prod}\n- {files: lab.yaml, context: lab}');
    for (const name of ['lab', 'prod']) box.write(`${name}.yaml`, configMap({ a: 'b' }, name));

    const unasked = await check(box, ...kubeconfig);
    expect(placesIn(unasked)).toEqual(['prod.yaml:2:1 unchecked']);
    expect(unasked.json().findings[0].message).toContain('--also-context');
    for (const command of ['diff', 'blame']) expect((await cli(box, [command, '.', ...kubeconfig])).status).toBe(2);
    expect([connections, box.requests().filter(({ objectRef }) => objectRef.name === 'prod')]).toEqual([0, []]);

    expect((await check(box, ...kubeconfig, '--also-context=prod')).json().summary.objects).toBe(1);
    expect(connections).toBeGreaterThan(0);
  });
});
