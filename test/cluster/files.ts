import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that goes with the test. */
export function folder() {
  const dir = mkdtempSync(path.join(os.tmpdir(), 'kube-ownership-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const write = (name, content) => {
    mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    writeFileSync(path.join(dir, name), content);
    return path.join(dir, name);
  };
  return { dir, write };
}

/** The text of a kubeconfig with one context, `lab`. */
export function kubeconfigOf(cluster, user = {}, namespace?) {
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'lab',
    clusters: [{ name: 'lab', cluster }],
    users: [{ name: 'me', user }],
    contexts: [{ name: 'lab', context: { cluster: 'lab', user: 'me', namespace } }],
  });
}
