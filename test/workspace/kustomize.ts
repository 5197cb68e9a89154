import path from 'node:path';
import { lineIndex } from '../../server/src/core/manifest/positions';
import { renderKustomization } from '../../server/src/workspace/kustomize';
import { programs } from '../support/cluster';

export const onPath = (program) => ({ PATH: path.dirname(programs[program]) });
export const render = (folder, options = {}) => renderKustomization(folder, { env: onPath('kustomize'), ...options });

export function describePlace(at, { file, text, anchor }) {
  const lines = lineIndex(text);
  return `${path.relative(at(), file)}: ${lines.lineText(lines.positionAt(anchor.start).line).trim()}`;
}
