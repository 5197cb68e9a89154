import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { attach } from '../support/lsp';
import type { Sandbox } from '../support/sandbox';
import { comparable } from './answers';

export type Build = ReturnType<typeof useBuild>;
export type Questions = Record<string, (build: Build, box: Sandbox) => unknown>;

export const workspace = path.join(import.meta.dirname, 'fixtures/workspace');

/** Puts one question to the built checkout at `root`, in a fresh copy of fixtures/workspace. */
export async function ask(root: string, question: Questions[string], box?: Sandbox) {
  const dir = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'kube-ownership-')));
  cpSync(workspace, dir, { recursive: true });
  const build = useBuild(root, dir, box?.env.PATH ?? process.env.PATH);
  try {
    const names = { workspace: dir, ...(box && { namespace: box.namespace, server: box.plane.server }) };
    return comparable(await question(build, box), names);
  } finally {
    await build.stop();
    rmSync(dir, { recursive: true, force: true });
    box?.driver.close();
  }
}

/** The build's processes reach no cluster unless a question names a kubeconfig. */
function useBuild(root: string, dir: string, PATH: string) {
  const env = { PATH, HOME: dir, KUBECONFIG: path.join(dir, 'no-kubeconfig') };
  const stops = [];

  /** `line` is split at spaces. */
  function start(line: string, moreEnv: object = {}) {
    const args = [path.join(root, 'dist/cli.js'), ...line.split(' ')];
    const child = spawn(process.execPath, args, { cwd: dir, env: { ...env, ...moreEnv } });
    const closed = once(child, 'close');
    stops.push(() => child.kill('SIGKILL') && closed);
    return { child, closed };
  }

  async function run(line: string, options: { input?: string; env?: object } = {}) {
    const { child, closed } = start(line, options.env);
    child.stdin.on('error', () => {}).end(options.input);
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), closed]);
    return { status, stdout, stderr };
  }

  /** Only an editor with its own interface is sent each file's status, so that is the default here. */
  function editor(options: object) {
    const { stdin, stdout } = start('lsp').child;
    const connection = createMessageConnection(new StreamMessageReader(stdout), new StreamMessageWriter(stdin));
    stops.unshift(() => connection.dispose());
    return attach(connection, dir, { hasOwnInterface: true, ...options });
  }

  async function stop() {
    for (const each of stops) await each();
  }

  return { root, dir, start, run, editor, stop };
}
