import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { isWrite, productRequests } from '../support/audit';
import { describeWith, programs } from '../support/cluster';
import { startControlPlane } from '../support/control-plane';
import { eventually } from '../support/eventually';
import { startFaultProxy } from '../support/fault-proxy';
import { createSandbox } from '../support/sandbox';
import { kubeconfigOf } from './files';
import { apply, configMap, configMaps, failureOf, watching } from './objects';
import { open, plainDiscovery, whoAmI } from './support';

describeWith()('on a control plane of its own', () => {
  let plane, box, pki;
  const pem = (name) => readFileSync(path.join(pki, name), 'utf8');
  const trusted = () => ({ server: plane.server, 'certificate-authority': plane.certificateAuthority });

  beforeAll(async () => {
    pki = mkdtempSync(path.join(os.tmpdir(), 'kube-ownership-pki-'));
    const openssl = (line) => execFileSync('openssl', line.split(' '), { cwd: pki, stdio: 'pipe' });
    const request = (name) => `req -newkey rsa:2048 -nodes -subj /CN=${name} -keyout ${name}.key`;
    openssl(`${request('ca')} -x509 -out ca.crt`);
    for (const name of ['ann', 'bob']) {
      openssl(`${request(name)} -out ${name}.csr`);
      openssl(`x509 -req -in ${name}.csr -CA ca.crt -CAkey ca.key -CAcreateserial -out ${name}.crt`);
    }
    plane = await startControlPlane(programs, [`--client-ca-file=${path.join(pki, 'ca.crt')}`]);
    box = await createSandbox(plane, programs);
  });

  afterAll(async () => {
    const writes = productRequests(plane).filter(isWrite);
    await plane.stop();
    rmSync(pki, { recursive: true });
    expect(writes).toEqual([]);
  });

  it('presents a client certificate, from files or inline, as kubectl does', async () => {
    box.write('ann.crt', pem('ann.crt'));
    box.write('ann.key', pem('ann.key'));
    for (const user of [
      { 'client-certificate': 'ann.crt', 'client-key': 'ann.key' },
      { 'client-certificate-data': btoa(pem('ann.crt')), 'client-key-data': btoa(pem('ann.key')) },
    ])
      expect(await whoAmI(box, box.write('config', kubeconfigOf(trusted(), user)))).toEqual({
        ours: 'ann',
        kubectl: 'ann',
      });
  });

  it("opens new connections for a plugin's new certificate", async () => {
    const apiVersion = 'client.authentication.k8s.io/v1beta1';
    const issue = (name) => {
      const status = {
        clientCertificateData: pem(`${name}.crt`),
        clientKeyData: pem(`${name}.key`),
        expirationTimestamp: new Date().toISOString(),
      };
      box.write('credential', JSON.stringify({ apiVersion, kind: 'ExecCredential', status }));
    };
    const exec = { apiVersion, command: 'cat', args: [path.join(box.dir, 'credential')] };
    const cluster = open(box.write('config', kubeconfigOf(trusted(), { exec })), {}, box.env);
    for (const name of ['ann', 'bob']) {
      issue(name);
      await eventually(async () => {
        expect((await failureOf(cluster.get({ resource: configMaps, name: 'a' }))).message).toContain(`User "${name}"`);
      });
    }
  });

  it('recovers from a restart of the API server', async () => {
    const cluster = open(box.kubeconfig(), { longestBackoff: 1000 });
    const address = { resource: configMaps, namespace: box.namespace, name: 'a' };
    const collection = `/api/v1/namespaces/${box.namespace}/configmaps`;
    await box.driver.must('POST', collection, configMap('a', { n: '1' }));
    const watch = watching(cluster, address);
    await watch.sees('synced a=1');

    await plane.restartApiServer(async () => {
      await watch.sees('synced a=1', 'interrupted unreachable');
      expect((await failureOf(cluster.dryRun(address, apply(configMap('a'))))).reason).toBe('unreachable');
    });
    await eventually(() => box.driver.must('PUT', `${collection}/a`, configMap('a', { n: '2' })));
    await eventually(() => expect(watch.lines.at(-1)).toMatch(/a=2$/));
    await eventually(async () => expect(await cluster.dryRun(address, apply(configMap('a')))).toHaveProperty('object'));
  });

  it.each(['aggregated', 'plain'])('lists a dead aggregated API as unavailable, from %s discovery', async (form) => {
    const group = `${form}.example.com`;
    const service = { namespace: box.namespace, name: 'absent' };
    const spec = {
      group,
      version: 'v1',
      service,
      insecureSkipTLSVerify: true,
      groupPriorityMinimum: 100,
      versionPriority: 100,
    };
    await box.driver.must('POST', '/apis/apiregistration.k8s.io/v1/apiservices', {
      metadata: { name: `v1.${group}` },
      spec,
    });
    const proxy = await startFaultProxy(plane);
    onTestFinished(() => proxy.close());
    if (form === 'plain') proxy.inject(plainDiscovery);
    const cluster = open(proxy.kubeconfig('viewer'), { schemas: 100 });

    await eventually(async () => {
      const { resources, unavailable } = await cluster.catalog();
      expect(unavailable.map(({ apiVersion }) => apiVersion)).toContain(`${group}/v1`);
      expect(resources.map(({ kind }) => kind)).toContain('Deployment');
    });
    expect((await failureOf(cluster.resource(`${group}/v1`, 'Metric'))).reason).toBe('server-error');
    expect((await failureOf(cluster.resource('apps/v1', 'Metric'))).reason).toBe('unknown-kind');
    expect(await cluster.shape(await cluster.resource('apps/v1', 'Deployment'))).toBeDefined();
  });
});
