import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../support/cli';
import { projectRoot } from '../support/programs';

it('npm start shows the findings and the tree without a kubeconfig, and opens the editor on the examples', () => {
  const { dir, env, write } = scratch();
  chmodSync(write('code', '#!/bin/sh\necho "code $*"'), 0o755);
  const options = { cwd: projectRoot, env: { ...env, PATH: dir + path.delimiter + env.PATH }, encoding: 'utf8' };
  const output = execFileSync(process.execPath, ['scripts/start.mjs'], options);

  expect(output).toContain('hotfix owns image');
  expect(output).toContain('kubectl (scale) owns replicas');
  expect(output).toContain('replicas will drop from 5 to 1');
  expect(output).toContain(
    'will delete PersistentVolumeClaim report-archive (50Gi), which CronJob report still mounts',
  );
  expect(output).toMatch(/Deployment\/checkout[^]*ReplicaSet\/checkout-[^]*Pod\/checkout-/);
  expect(output).toContain(`--extensionDevelopmentPath=${projectRoot} ${projectRoot}/examples/shop`);
});
