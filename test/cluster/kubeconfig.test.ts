import { renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connect } from '../../server/src/cluster/connect';
import { compareContext, loadKubeconfig, targetOf, watchKubeconfig } from '../../server/src/cluster/kubeconfig';
import { proxyFor } from '../../server/src/cluster/live/proxy';
import { eventually } from '../support/eventually';
import { folder, kubeconfigOf } from './files';

const load = (content) => loadKubeconfig(folder().write('config', content), {});

const server = 'https://127.0.0.1:1';

describe('loadKubeconfig', () => {
  it('prefers the named file to KUBECONFIG, and that to the home folder', () => {
    const { dir, write } = folder();
    const [named, listed] = ['named', 'listed', '.kube/config'].map((name) => write(name, `current-context: ${name}`));
    expect(loadKubeconfig(named, { HOME: dir, KUBECONFIG: listed }).currentContext).toBe('named');
    expect(loadKubeconfig('~/named', { HOME: dir }).currentContext).toBe('named');
    expect(loadKubeconfig(undefined, { HOME: dir, KUBECONFIG: listed }).currentContext).toBe('listed');
    expect(loadKubeconfig(undefined, { HOME: dir, KUBECONFIG: '' }).currentContext).toBe('.kube/config');
  });

  it('has no fallback when there is no file, even inside a Pod', () => {
    const { dir } = folder();
    const inPod = { HOME: dir, KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: '1' };
    expect(() => loadKubeconfig(undefined, inPod)).toThrow(
      `There is no kubeconfig at ${dir}/.kube/config. Set KUBECONFIG`,
    );
    expect(() => loadKubeconfig(`${dir}/absent`, {})).toThrow('Check the path');
    expect(() => loadKubeconfig(dir, {})).toThrow('cannot be read (EISDIR)');
  });

  it.each([
    ['users:\n- name: a\n  user: {token: "hunter2\n', /is not valid YAML at line \d/],
    ['token: *hunter2', /is not valid YAML at line 1/],
    ['hunter2', /is not of kind Config/],
    ['kind: Secret\ndata: {a: hunter2}', /is not of kind Config/],
  ])('explains %j without quoting it', (text, message) => {
    const attempt = () => load(text);
    expect(attempt).toThrow(message);
    expect(attempt).not.toThrow('hunter2');
  });

  it('shows no credential', () => {
    const kubeconfig = load(kubeconfigOf({ server: 'https://me:hunter2@127.0.0.1:1/k8s/' }, { token: 'hunter2' }));
    expect(kubeconfig.contexts).toEqual([{ name: 'lab', server: `${server}/k8s` }]);
    expect(JSON.stringify(kubeconfig)).not.toContain('hunter2');
  });

  it('reads UTF-16, and names that look like numbers', () => {
    expect(load(Buffer.from('\ufeff--- # mine\r\ncurrent-context: 2024\r\n', 'utf16le')).currentContext).toBe('2024');
  });
});

describe('connect', () => {
  it('names the choices when there is no such context, and never guesses a server', () => {
    expect(() => connect(load(kubeconfigOf({ server })), 'prod', {})).toThrow(
      'no context named "prod". Choose one of lab.',
    );
    expect(() => connect(load(''), undefined, {})).toThrow('no current context');
    expect(() => connect(load(kubeconfigOf({})), undefined, {})).toThrow('no cluster with a valid server URL');
  });
});

describe('compareContext', () => {
  const cluster = { server, 'certificate-authority': 'ca.crt' };
  it.each([
    ['same', kubeconfigOf(cluster, { token: 'a' })],
    ['same', kubeconfigOf({ server, 'certificate-authority-data': btoa('one') }, { token: 'a' })],
    ['same', kubeconfigOf(cluster, { token: 'a' }).replace('"current-context":"lab"', '"current-context":"prod"')],
    ['changed', kubeconfigOf(cluster, { token: 'b' })],
    ['changed', kubeconfigOf(cluster, { token: 'a' }, 'shop')],
    ['moved', kubeconfigOf({ ...cluster, server: `${server}/other` }, { token: 'a' })],
    ['moved', kubeconfigOf({ ...cluster, 'proxy-url': 'socks5://127.0.0.1:2' }, { token: 'a' })],
    ['moved', kubeconfigOf({ ...cluster, 'tls-server-name': 'other' }, { token: 'a' })],
    ['moved', kubeconfigOf({ server, 'certificate-authority-data': btoa('two') }, { token: 'a' })],
    ['gone', ''],
  ])('is %s (%#)', (verdict, after) => {
    const { write } = folder();
    const loadBeside = (content) => loadKubeconfig(write('config', content), {});
    write('ca.crt', 'one');
    expect(compareContext(loadBeside(kubeconfigOf(cluster, { token: 'a' })), loadBeside(after), 'lab')).toBe(verdict);
  });
});

describe('watchKubeconfig', () => {
  it('notices a file that appears in a new folder, is replaced and is removed', async () => {
    const { dir, write } = folder();
    const controller = new AbortController();
    onTestFinished(() => controller.abort());
    let changes = 0;
    watchKubeconfig(undefined, { HOME: dir }, () => changes++, controller.signal);
    const file = path.join(dir, '.kube/config');
    for (const change of [
      () => write('.kube/config', 'a'),
      () => renameSync(write('new', 'bb'), file),
      () => rmSync(file),
    ]) {
      const before = changes;
      change();
      await eventually(() => expect(changes).toBeGreaterThan(before));
    }
  });
});

describe('the choice of proxy', () => {
  const proxyOf = (cluster, env) => proxyFor(targetOf(load(kubeconfigOf(cluster)), undefined), env)?.href;
  const HTTPS_PROXY = 'http://proxy.test:3128/';

  it.each([
    ['api.example.test', '', true],
    ['localhost', '', false],
    ['127.0.0.2', '', false],
    ['[::1]', '', false],
    ['api.example.test', '*', false],
    ['api.example.test', 'other.test, EXAMPLE.test', false],
    ['api.example.test', '*.example.test', false],
    ['example.test', '.example.test', true],
    ['badexample.test', 'example.test', true],
    ['api.example.test:6443', 'example.test:6443', false],
    ['api.example.test', 'example.test:6443', true],
    ['192.0.2.7:6443', '192.0.2.0/24', false],
    ['192.0.2.7', '192.0.2.8,198.51.100.0/24,192.0.2.0/99', true],
    ['[2001:db8::1]', '2001:db8::/32', false],
  ])('for %s with NO_PROXY=%s is a proxy: %s', (host, NO_PROXY, isProxied) => {
    expect(proxyOf({ server: `https://${host}` }, { HTTPS_PROXY, NO_PROXY })).toBe(isProxied ? HTTPS_PROXY : undefined);
  });

  it('prefers proxy-url, and takes the variable of the scheme in either case', () => {
    const cluster = { server: 'https://api.example.test' };
    expect(proxyOf({ ...cluster, 'proxy-url': 'http://own.test' }, { HTTPS_PROXY, NO_PROXY: '*' })).toBe(
      'http://own.test/',
    );
    expect(proxyOf(cluster, { https_proxy: 'proxy.test:3128' })).toBe(HTTPS_PROXY);
    expect(proxyOf(cluster, { HTTP_PROXY: HTTPS_PROXY, ALL_PROXY: HTTPS_PROXY })).toBeUndefined();
    expect(() => proxyOf(cluster, { HTTPS_PROXY: 'ftp://me:hunter2@proxy.test' })).toThrow(
      /^HTTPS_PROXY is not an http/,
    );
  });
});
