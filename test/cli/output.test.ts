import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { cliPath } from '../support/cli';
import { configMap } from '../support/manifests';
import { asGitops, shop } from './shop';

/** Runs a line of bash, in which `"$@"` checks a file that has a conflict. */
function inShell(line: string) {
  const { dir, env, write, snapshot } = shop();
  write('a.yaml', configMap({ currency: 'EUR', mode: 'fast' }));
  const check = [process.execPath, cliPath, 'check', 'a.yaml', '--format=sarif', '--snapshot', snapshot, ...asGitops];
  const { status, stderr } = spawnSync('bash', ['-c', line, 'bash', ...check], { cwd: dir, env, encoding: 'utf8' });
  return { status, stderr };
}

const failure = (code: string) => ({
  status: 2,
  stderr: expect.stringMatching(`^kube-ownership: Standard output cannot be written.*${code}.*\n$`),
});

it.skipIf(!existsSync('/dev/full'))('a full disk is one line and exit status 2', () => {
  expect(inShell('"$@" > /dev/full')).toEqual(failure('ENOSPC'));
});

it('so is a file that takes only a part of the report', () => {
  expect(inShell('ulimit -f 1; head -c 1000 /dev/zero > report; "$@" >> report')).toEqual(failure('EFBIG'));
});

it('a reader that has left changes nothing', () => {
  expect(inShell('set -o pipefail; "$@" | true')).toEqual({ status: 1, stderr: '' });
});
