import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { cliPath, exampleSnapshot, scratch } from '../support/cli';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { attach } from '../support/lsp';

const kustomization = 'secretGenerator: [{ name: db, envs: [db.env] }]\n';

/** Starts the product with a kustomize that never finishes, and with a temporary folder of its own. */
function start(...args: string[]) {
  const { dir, write, env } = scratch();
  const [temporary, started] = [path.join(dir, 'tmp'), path.join(dir, 'started')];
  mkdirSync(temporary);
  write('app/kustomization.yaml', kustomization);
  write('app/db.env', 'PASSWORD=hunter2\n');
  // It waits for as long as the test's folder is there.
  const script = `#!/bin/sh\necho "$2" >> '${started}'\nwhile [ -e '${started}' ]; do sleep 0.1; done\n`;
  chmodSync(write('bin/kustomize', script), 0o755);
  const child = spawn(process.execPath, [cliPath, ...args], {
    cwd: dir,
    detached: true,
    env: { ...env, TMPDIR: temporary, PATH: path.join(dir, 'bin') + path.delimiter + env.PATH },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const rendering = (folder: string) => eventually(() => expect(readFileSync(started, 'utf8')).toContain(folder));
  const left = () => readdirSync(temporary, { recursive: true, encoding: 'utf8' }).map((one) => path.basename(one));
  return { dir, temporary, child, rendering, left };
}

async function editUnsaved({ dir, child }: ReturnType<typeof start>) {
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const client = await attach(connection, dir, { snapshot: exampleSnapshot });
  const uri = `file://${dir}/app/kustomization.yaml`;
  const textDocument = { uri, languageId: 'yaml', version: 1, text: `${kustomization}namePrefix: a-\n` };
  await client.notify('textDocument/didOpen', { textDocument });
  return client;
}

describeWith()('an interrupted render leaves no copy of a Secret', () => {
  test('saved files are rendered where they are', async () => {
    const { rendering, left } = start('check', 'app', '--snapshot', exampleSnapshot);
    await rendering('app');
    expect(left()).toEqual([]);
  });

  const endings = {
    ...Object.fromEntries(
      ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'].map((signal) => [
        `${signal} to the process group`,
        (child) => process.kill(-child.pid, signal),
      ]),
    ),
    'SIGKILL to the server alone': (child) => child.kill('SIGKILL'),
    'the editor closes the pipe': (child) => child.stdin.end(),
    'the editor says exit': (_, client) => client.notify('exit', {}),
  };

  test.each(Object.entries(endings))('the copy for an unsaved edit goes: %s', async (_, end) => {
    const server = start('lsp');
    const client = await editUnsaved(server);
    await server.rendering('kube-ownership-render-');
    expect(server.left()).toContain('db.env');
    await Promise.all([once(server.child, 'exit'), end(server.child, client)]);
    await eventually(() => expect(server.left()).toEqual([]));
  });

  test('what a power cut has left is removed by the next render', async () => {
    const server = start('lsp');
    const [old, recent] = ['old', 'recent'].map((name) => path.join(server.temporary, `kube-ownership-render-${name}`));
    for (const folder of [old, recent]) mkdirSync(folder);
    utimesSync(old, 0, 0);
    await editUnsaved(server);
    await server.rendering('kube-ownership-render-');
    expect([old, recent].map(existsSync)).toEqual([false, true]);
  });
});
