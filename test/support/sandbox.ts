import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { type Plane, type User, writeKubeconfig } from './control-plane';
import { createDriver } from './driver';
import type { Programs } from './programs';

export type Sandbox = Awaited<ReturnType<typeof createSandbox>>;

/** A fresh namespace and an empty folder, with the real programs on PATH and nothing of the user's own. */
export async function createSandbox(
  plane: Plane,
  programs: Programs,
  namespace = `t-${randomBytes(5).toString('hex')}`,
) {
  const dir = mkdtempSync(path.join(plane.dir, 'work-'));
  const driver = createDriver(plane);
  await driver.must('POST', '/api/v1/namespaces', { metadata: { name: namespace } });

  const kubeconfig = (user: User = 'admin') => writeKubeconfig(plane, user, namespace);
  const bin = mkdtempSync(path.join(plane.dir, 'bin-'));
  for (const [name, file] of Object.entries({ ...programs, node: process.execPath }))
    symlinkSync(file, path.join(bin, name));
  const env = { PATH: bin + path.delimiter + process.env.PATH, HOME: plane.dir, KUBECONFIG: kubeconfig() };

  async function run(command: string, args: string[], options: { input?: string; env?: object } = {}) {
    const child = spawn(command, args, { cwd: dir, env: { ...env, ...options.env } });
    child.stdin.on('error', () => {}).end(options.input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { status, stdout, stderr };
  }

  /** Runs a script and gives its output; throws if any command in it fails. */
  async function bash(script: string, input?: string) {
    const { status, stdout, stderr } = await run('bash', ['-ec', script], { input });
    if (status !== 0) throw new Error(`Exit status ${status} from:\n${script}\n${stderr}`);
    return stdout;
  }

  function write(name: string, content: string | Uint8Array) {
    const file = path.join(dir, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }

  return { plane, namespace, dir, env, driver, kubeconfig, run, bash, write };
}
