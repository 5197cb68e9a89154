import { spawnSync } from 'node:child_process';
import path from 'node:path';
import which from 'which';

export const root = path.resolve(import.meta.dirname, '..');

/** Prints the findings, a prune and an owner tree for the examples, against whatever `source` names. */
export function showExamples(source) {
  for (const args of [
    ['check', 'examples/shop'],
    ['check', 'examples/reports'],
    ['tree', 'deployment/checkout', '-n', 'shop'],
  ]) {
    console.log(`\n$ kube-ownership ${[...args, ...source].join(' ')}\n`);
    const { status } = spawnSync(process.execPath, ['dist/cli.js', ...args, ...source], {
      cwd: root,
      stdio: 'inherit',
    });
    // The examples have findings on purpose, which is status 1.
    if (status !== 0 && status !== 1) process.exit(status ?? 2);
  }
}

/** Opens a folder in VS Code with the extension loaded from this checkout, if `code` is on PATH. */
export function openEditor(folder, flags = []) {
  const code = which.sync('code', { nothrow: true });
  if (!code)
    return console.log('\nWith `code` on PATH, this also opens the examples in VS Code with the extension loaded.');
  const args = [
    '--new-window',
    `--extensionDevelopmentPath=${root}`,
    ...flags,
    folder,
    path.join(folder, 'checkout.yaml'),
  ];
  // On Windows, `code` is a batch file.
  const shell = process.platform === 'win32';
  spawnSync(shell ? `"${code}"` : code, shell ? args.map((arg) => `"${arg}"`) : args, { stdio: 'inherit', shell });
}
