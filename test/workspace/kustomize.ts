import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { expect, vi } from 'vitest';
import { lineIndex } from '../../server/src/core/manifest/positions';
import { Inputs } from '../../server/src/core/revisions';
import { documentsOf } from '../../server/src/workspace/cursor';
import { Files } from '../../server/src/workspace/files';
import { Overlays } from '../../server/src/workspace/kustomize/overlays';
import { programs } from '../support/cluster';
import { folderWith, readerWith } from './folder';

export const onPath = (program) => ({ PATH: path.dirname(programs[program]) });

/** A first render, which only the real program can give. */
export function render(folder, { env = onPath('kustomize'), unsaved = new Map(), allowRemote = false } = {}) {
  const overlays = new Overlays({ env, limit: pLimit(1), onChange: () => undefined });
  return overlays.render(folder, readerWith(unsaved), { allowRemote });
}

/** The message of a render that gives nothing, and the place that it is marked at, if any. */
export async function failureOf(rendering) {
  const outcome = await rendering.catch((error) => error);
  if (outcome instanceof Error) {
    expect(outcome).toMatchObject({ reason: 'render' });
    return { message: outcome.message };
  }
  expect([outcome.objects.length, outcome.problems.length]).toEqual([0, 1]);
  return outcome.problems[0];
}

/** What the program itself prints for a folder, as objects. */
export async function printedBy(program, folder) {
  const args = [program === 'kubectl' ? 'kustomize' : 'build', folder];
  const { stdout } = await promisify(execFile)(programs[program], args, { env: {} });
  return documentsOf({ file: '', text: stdout }).map(({ value }) => value);
}

/** An editor on some files, whose kustomize notes each of its runs. `script` runs before the real program. */
export function editorWith(contents, script = '') {
  const at = folderWith(contents);
  const tools = folderWith({ runs: '' });
  const lines = [
    '#!/bin/sh',
    `for pid in $(cat '${tools('runs')}'); do kill -0 $pid 2>/dev/null && touch '${tools('overlapped')}'; done`,
    `echo $$ >> '${tools('runs')}'`,
    script,
    `exec '${programs.kustomize}' "$@"`,
  ];
  writeFileSync(tools('kustomize'), lines.join('\n'), { mode: 0o755 });
  const files = new Files();
  const onChange = vi.fn();
  const env = { PATH: [tools(), '/usr/bin', '/bin'].join(path.delimiter) };
  const overlays = new Overlays({ env, limit: pLimit(4), onChange });
  return {
    at,
    files,
    onChange,
    render: (folder = '', inputs = new Inputs()) =>
      overlays.render(at(folder), files.reader(inputs), { allowRemote: false }),
    type: (file, text) => files.setText(at(file), text),
    async save(file, content) {
      writeFileSync(at(file), content);
      await files.rescan([at(file)]);
    },
    runs: () => readFileSync(tools('runs'), 'utf8').split('\n').length - 1,
    overlapped: () => existsSync(tools('overlapped')),
  };
}

export function describePlace(at, { file, text, anchor }) {
  const lines = lineIndex(text);
  return `${path.relative(at(), file)}: ${lines.lineText(lines.positionAt(anchor.start).line).trim()}`;
}
