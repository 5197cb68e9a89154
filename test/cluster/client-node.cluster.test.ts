import { once } from 'node:events';
import https from 'node:https';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { expect, it } from 'vitest';
import { cliPath } from '../support/cli';
import { describeWith, plane, sandbox } from '../support/cluster';
import { configMap } from '../support/manifests';
import { kubeconfigOf } from './files';
import { absent, failureOf } from './objects';
import { asViewer, open, trusted } from './support';
import { startTunnel } from './tunnels';

/** One request through the agent that client-node makes for a cluster. */
async function askThroughItsAgent(cluster) {
  const config = new KubeConfig();
  config.loadFromString(kubeconfigOf(cluster, asViewer()));
  const options = {};
  await config.applyToHTTPSOptions(options);
  const [response] = await once(https.get(`${cluster.server}/version`, options), 'response');
  return response.resume().statusCode;
}

// kubeconfig.cluster.test.ts shows that kubectl and our tunnel get both right. Once these fail, the tunnel can go.
describeWith()("client-node's agent for HTTP proxies", () => {
  it('leaves the brackets off an IPv6 address', async () => {
    const { host, asked } = await startTunnel(plane, 'http');
    const server = { server: 'https://[::1]:6443', 'tls-server-name': 'kubernetes', 'proxy-url': `http://${host}` };
    await askThroughItsAgent({ ...trusted(), ...server });
    expect(asked.map(({ target }) => target)).toEqual(['::1:6443']);
  });

  it("cannot use an HTTPS proxy that the cluster's authority vouches for", async () => {
    const { host } = await startTunnel(plane, 'https');
    await expect(askThroughItsAgent({ ...trusted(), 'proxy-url': `https://${host}` })).rejects.toThrow(
      /certificate|servername/i,
    );
  });
});

describeWith()('client-node', () => {
  it('names a client certificate that it cannot read', async () => {
    const { write, dir } = await sandbox();
    const config = write('config', kubeconfigOf(trusted(), { 'client-certificate': 'absent.crt' }));
    expect((await failureOf(open(config).get(absent))).message).toContain(
      `needs ${dir}/absent.crt, which cannot be read (ENOENT)`,
    );
  });

  it('still reaches a SOCKS proxy once it is trimmed for the bundle', async () => {
    const [box, { host, asked }] = await Promise.all([sandbox(), startTunnel(plane, 'socks5')]);
    const cluster = { ...trusted(), 'proxy-url': `socks5://${host}` };
    const config = box.write('config', kubeconfigOf(cluster, asViewer(), box.namespace));
    const file = box.write('settings.yaml', configMap({ a: 'b' }));
    const { status, stderr } = await box.run('node', [cliPath, 'check', '--kubeconfig', config, file]);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    expect(asked).not.toEqual([]);
  });
});
