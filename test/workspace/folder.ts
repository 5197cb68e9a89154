import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { Inputs } from '../../server/src/core/revisions';
import { Files } from '../../server/src/workspace/files';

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

/** Reads the disk, with some unsaved texts over it. */
export function readerWith(unsaved: Iterable<[string, string]> = []) {
  const files = new Files();
  for (const [file, text] of unsaved) files.setText(file, text);
  return files.reader(new Inputs());
}
