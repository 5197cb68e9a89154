import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { cliPath, scratch } from '../support/cli';
import { attach } from '../support/lsp';
import { configMap } from '../support/manifests';

it('loads no code that can reach a cluster until the user connects', async () => {
  const place = scratch();
  const log = place.write('loaded.txt', '');
  const spy = place.write(
    'spy.cjs',
    `const { prototype } = require('node:module'), { appendFileSync } = require('node:fs'), real = prototype.require;
    prototype.require = function (name) { appendFileSync(${JSON.stringify(log)}, name + '\\n'); return real.call(this, name); };`,
  );
  const kubeconfig = place.write(
    'kubeconfig',
    JSON.stringify({
      contexts: [{ name: 'lab', context: { cluster: 'lab' } }],
      clusters: [{ name: 'lab', cluster: { server: 'https://127.0.0.1:1', 'certificate-authority': 'missing.crt' } }],
    }),
  );
  const child = spawn(process.execPath, ['--require', spy, cliPath, 'lsp', '--stdio'], { env: place.env });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  onTestFinished(() => (connection.dispose(), void child.kill()));
  const client = await attach(connection, place.dir, { kubeconfig });
  const clusterCode = /^(node:)?(https|tls)$/m;

  await (await client.open('values.yaml', 'replicas: 3\n')).diagnostics([]);
  const manifest = await client.open('settings.yaml', configMap({ a: 'b' }));
  await manifest.diagnostics(['2:unchecked']);
  expect(readFileSync(log, 'utf8')).not.toMatch(clusterCode);

  // The missing CA file stops the connection before anything is sent.
  await client.configure({ context: 'lab' });
  await expect
    .poll(() => client.sent('textDocument/publishDiagnostics').at(-1).diagnostics[0]?.message, { timeout: 20_000 })
    .toContain('missing.crt');
  expect(readFileSync(log, 'utf8')).toMatch(clusterCode);
});
