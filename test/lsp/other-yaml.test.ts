import { spawn } from 'node:child_process';
import { expect, it, onTestFinished } from 'vitest';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { shop } from '../cli/shop';
import { cliPath } from '../support/cli';
import { attach, startServer } from '../support/lsp';
import { configMap } from '../support/manifests';

const manifest = configMap({ currency: 'EUR' });
const asGitops = { applier: 'kubectl-server-side', fieldManager: 'gitops' };

it('marks a broken or stray document only where it shares a file with a manifest', async () => {
  const place = shop();
  const client = await startServer(place, { ...asGitops, snapshot: place.snapshot });
  await (await client.open('stray.yaml', `${manifest}---\nmode: fast\n`)).diagnostics(['8:unchecked']);
  await (await client.open('broken.yaml', `${manifest}---\nmode: a: b\n`)).diagnostics(['8:unchecked']);
  await (await client.open('values.yaml', 'mode: fast\n---\nmode: a: b\n')).diagnostics([]);
});

it('searches a workspace with 30 MB OpenAPI files in a small heap', async () => {
  const place = shop();
  const kinds = 'kind: Namespace, kind: HorizontalPodAutoscaler, kind: Application, argoproj.io, ConfigMap';
  const yamlSchema = `  Pod:\n    description: "${kinds}"\n    properties:\n      apiVersion: {}\n      kind: {}\n`;
  const jsonSchema = `"Pod": {"description": "${kinds}", "kind": "Namespace", "apiVersion": {}, "metadata": {}}`;
  place.write('openapi.yaml', `openapi: 3.0.0\nschemas:\n${yamlSchema.repeat(180_000)}`);
  place.write('openapi.json', `{"schemas": {${`${jsonSchema},\n`.repeat(170_000)}${jsonSchema}}}`);
  const server = spawn(process.execPath, ['--max-old-space-size=128', cliPath, 'lsp'], { env: place.env });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  onTestFinished(() => (connection.dispose(), void server.kill()));
  const client = await attach(connection, place.dir, { ...asGitops, snapshot: place.snapshot });

  await (await client.open('a.yaml', configMap({ currency: 'EUR', mode: 'fast' }))).diagnostics(['7:conflict']);
  expect(await client.request('kubeOwnership/checkWorkspace', {})).toMatchObject({ objects: 1 });
});
