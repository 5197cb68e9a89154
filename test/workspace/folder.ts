import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

/** Writes files into a folder that lasts for one test, and gives a function that makes paths in it. */
export function folderWith(files: Record<string, string | Uint8Array>) {
  const root = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'my 저장소, ')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const at = (name = '') => path.join(root, name);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content);
  }
  return at;
}
