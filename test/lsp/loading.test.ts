import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { cliPath, scratch } from '../support/cli';
import { eventually } from '../support/eventually';
import { attach } from '../support/lsp';
import { configMap } from '../support/manifests';

/** A string that client-node's KubeConfig module assigns as it loads. */
const clientNodeMark = '/var/run/secrets/kubernetes.io/serviceaccount';

/** On a signal, writes V8's record of which parts of the bundle have run since the last one. */
const coverageSpy = (file) => `
  const session = new (require('node:inspector').Session)();
  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.startPreciseCoverage', { callCount: true });
  process.on('SIGUSR2', () => session.post('Profiler.takePreciseCoverage', (_error, { result }) => {
    const ranges = result.find(({ url }) => url.endsWith('cli.js')).functions.map(({ ranges }) => ranges[0]);
    require('node:fs').writeFileSync(${JSON.stringify(file)}, JSON.stringify(ranges));
  }));`;

it('loads no code that can reach a cluster, and nothing of client-node, until the user connects', async () => {
  const place = scratch();
  const log = place.write('loaded.txt', '');
  const spy = place.write(
    'spy.cjs',
    `const { prototype } = require('node:module'), { appendFileSync } = require('node:fs'), real = prototype.require;
    prototype.require = function (name) { appendFileSync(${JSON.stringify(log)}, name + '\\n'); return real.call(this, name); };`,
  );
  const coverage = place.write('coverage.json', '');
  const spies = ['--require', spy, '--require', place.write('coverage.cjs', coverageSpy(coverage))];
  const kubeconfig = place.write(
    'kubeconfig',
    JSON.stringify({
      contexts: [{ name: 'lab', context: { cluster: 'lab' } }],
      clusters: [{ name: 'lab', cluster: { server: 'https://127.0.0.1:1', 'certificate-authority': 'missing.crt' } }],
    }),
  );
  const child = spawn(process.execPath, [...spies, cliPath, 'lsp', '--stdio'], { env: place.env });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  onTestFinished(() => (connection.dispose(), void child.kill()));
  const client = await attach(connection, place.dir, { kubeconfig });
  const clusterCode = /^(node:)?(https|tls)$/m;
  async function hasLoadedClientNode() {
    writeFileSync(coverage, '');
    child.kill('SIGUSR2');
    const ranges = await eventually(() => JSON.parse(readFileSync(coverage, 'utf8')));
    const mark = readFileSync(cliPath, 'utf8').indexOf(clientNodeMark);
    const innermost = ranges.findLast(({ startOffset, endOffset }) => startOffset <= mark && mark < endOffset);
    return innermost.count > 0;
  }

  await (await client.open('values.yaml', 'replicas: 3\n')).diagnostics([]);
  const manifest = await client.open('settings.yaml', configMap({ a: 'b' }));
  await manifest.diagnostics(['2:unchecked']);
  expect(readFileSync(log, 'utf8')).not.toMatch(clusterCode);
  expect(await hasLoadedClientNode()).toBe(false);

  // The missing CA file stops the connection before anything is sent.
  await client.configure({ context: 'lab' });
  await expect
    .poll(() => client.sent('textDocument/publishDiagnostics').at(-1).diagnostics[0]?.message, { timeout: 20_000 })
    .toContain('missing.crt');
  expect(readFileSync(log, 'utf8')).toMatch(clusterCode);
  expect(await hasLoadedClientNode()).toBe(true);
});
