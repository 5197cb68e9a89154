import path from 'node:path';
import pLimit from 'p-limit';
import { lineIndex } from '../../server/src/core/manifest/positions';
import { Overlays } from '../../server/src/workspace/kustomize/overlays';
import { programs } from '../support/cluster';
import { readerWith } from './folder';

export const onPath = (program) => ({ PATH: path.dirname(programs[program]) });

/** A first render, which only the real program can give. */
export function render(folder, { env = onPath('kustomize'), unsaved = new Map(), allowRemote = false } = {}) {
  const overlays = new Overlays({ env, limit: pLimit(1), onChange: () => undefined });
  return overlays.render(folder, readerWith(unsaved), { allowRemote });
}

export function describePlace(at, { file, text, anchor }) {
  const lines = lineIndex(text);
  return `${path.relative(at(), file)}: ${lines.lineText(lines.positionAt(anchor.start).line).trim()}`;
}
