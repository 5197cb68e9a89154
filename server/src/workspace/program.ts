import { execFile } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import which from 'which';
import { Failure } from '../core/failure';
import { limits, maxFileSize } from '../core/manifest/limits';

type Environment = Readonly<Record<string, string | undefined>>;

export interface RunOptions {
  /** The environment to find and run programs in; by default, this process's. */
  env?: Environment;
  signal?: AbortSignal;
  timeLimitSeconds?: number;
  /** For standard input, which unlike an argument no other user can read. */
  input?: string;
  /** Of the output. */
  encoding?: BufferEncoding;
}

/** Only PATH's absolute folders count: `.`, and the current folder on Windows, could be the repository. */
export async function findProgram(name: string, env: Environment = process.env): Promise<string | undefined> {
  const folders = (env.PATH ?? env.Path ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  for (const folder of folders) {
    const found = await which(name, { path: folder, pathExt: '.EXE', all: true, nothrow: true });
    const inFolder = found?.find((file) => path.relative(folder, path.dirname(file)) === '');
    if (inFolder) return inFolder;
  }
  return undefined;
}

/** A second line of defence: no kubeconfig, no git transport, and a proxy whose port cannot exist. */
export function offline(env: Environment = process.env): Environment {
  const proxy = 'http://127.0.0.1:99999';
  const kept = Object.entries(env).filter(([name]) => !/^(HELM_KUBE|(https?|no)_proxy$)/i.test(name));
  return {
    ...Object.fromEntries(kept),
    KUBECONFIG: os.devNull,
    GIT_ALLOW_PROTOCOL: 'none',
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
  };
}

/**
 * Runs without a shell. `complaint` is the raw error output of a run that failed: it can quote Secret values. A run
 * that is aborted rejects only once its process is gone.
 */
export function runProgram(
  program: string,
  args: readonly string[],
  { env, signal, timeLimitSeconds = 60, input, encoding = 'utf8' }: RunOptions,
): Promise<{ output: string } | { complaint: string }> {
  const name = path.basename(program);
  const bounds = { timeout: timeLimitSeconds * 1000, killSignal: 'SIGKILL', maxBuffer: maxFileSize } as const;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const fail = (what: string) => reject(new Failure('render', `${name} ${what}`));
    const child = execFile(
      program,
      args,
      { ...bounds, env, encoding, cwd: path.dirname(program), windowsHide: true },
      (error, output, stderr) => {
        signal?.removeEventListener('abort', stop);
        if (signal?.aborted) reject(signal.reason as Error);
        else if (!error) resolve({ output });
        else if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
          fail(`printed more than the size limit of ${limits.fileMegabytes} MB.`);
        else if (error.killed) fail(`did not finish within the time limit of ${timeLimitSeconds} s.`);
        else if (typeof error.code === 'string') fail(`could not be started (${error.code}). Check its installation.`);
        else resolve({ complaint: stderr.trim() || `it ended with ${error.signal ?? `status ${error.code ?? 0}`}.` });
      },
    );
    function stop(): void {
      child.kill('SIGKILL');
      // A process that it has started, such as git, can hold these open.
      child.stdout?.destroy();
      child.stderr?.destroy();
    }
    signal?.addEventListener('abort', stop);
    // A program that fails early does not read its input.
    child.stdin?.on('error', () => undefined).end(input);
  });
}
