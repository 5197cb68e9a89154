import { expect } from 'vitest';
import { formatPath } from '../../server/src/core/fields/path';
import { bench } from '../differential/tools-bench';
import { applyForReal } from '../differential/tools-real';

export const serverSide = { applier: 'kubectl-server-side', fieldManager: 'gitops' };
export const clientSide = { applier: 'kubectl-client-side' };
export const bothModes = [serverSide, clientSide];

export const web = { name: 'web', image: 'nginx:1.25' };
export const deployment = (spec = {}, containers = [web], app = 'web') => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web' },
  spec: {
    paused: true,
    selector: { matchLabels: { app } },
    template: { metadata: { labels: { app } }, spec: { containers } },
    ...spec,
  },
});
export const object = (kind, rest, metadata = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name: 'settings', ...metadata },
  ...rest,
});

export const rejectionsOf = ({ rejections }) =>
  rejections.map(({ path, culprits, ...rest }) => ({ path: path && formatPath(path), ...rest }));
export const saying = (pattern) => expect.stringMatching(pattern);

export async function after(manifest, choice = serverSide) {
  const box = await bench();
  expect(await applyForReal(box, [manifest], choice)).toBe('');
  return box;
}

export async function hotfix(box, manifest, manager = 'hotfix') {
  const url = `${await box.urlOf(manifest)}?force=true&fieldManager=${encodeURIComponent(manager)}`;
  await box.driver.must('PATCH', url, manifest, 'application/apply-patch+yaml');
}
