// Runs some of the tests under other conditions than `npm test` does. It sets variables, which npm scripts cannot do portably.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { obtainNode } from '../test/support/programs';

interface Run {
  files: string;
  variables?: Record<string, string>;
  node?: string;
}

const suites: Record<string, Run[]> = {
  long: [
    { files: 'test/differential/server-side/histories', variables: { HISTORIES: '10000' } },
    { files: 'test/differential/published', variables: { HISTORIES: '6000' } },
    { files: 'test/differential/server-side/defaults', variables: { BAD_VALUE_STRIDE: '1' } },
    { files: 'test/differential/tools', variables: { TOOL_ROUNDS: '15' } },
    { files: 'test/core/findings/put-back', variables: { PUT_BACKS: '1000' } },
    { files: 'test/differential/releases', variables: { RELEASE_ROUNDS: '15' } },
    { files: 'test/differential/argocd', variables: { ARGO_HISTORIES: '300', DELETED_SETS: '150' } },
    { files: 'test/flux', variables: { FLUX_BUILDS: '200' } },
    { files: 'test/engine/owners/deletion.property', variables: { GRAPHS: '500' } },
    { files: 'test/core/manifest', variables: { YAML_SCALE: '10' } },
    { files: 'test/properties', variables: { SCALE: '10' } },
    { files: 'test/install', variables: { GIT_INSTALL: '1' } },
  ],
  versions: [
    { files: 'test/scenarios', variables: { KUBERNETES: '1.30.3' } },
    { files: 'test/scenarios', variables: { KUBERNETES: '1.25.3' } },
    { files: 'test', node: '26' },
  ],
};

for (const { files, variables = {}, node } of suites[process.argv[2]]) {
  const named = Object.entries(variables).map(([name, value]) => [`KUBE_OWNERSHIP_TEST_${name}`, value] as const);
  const conditions = [...named.map((pair) => pair.join('=')), `Node ${node ?? process.versions.node}`];
  console.log(`\nvitest run ${files} (${conditions.join(', ')})`);
  const PATH = [node ? obtainNode(node) : path.dirname(process.execPath), process.env.PATH].join(path.delimiter);
  const { status } = spawnSync('node', ['node_modules/vitest/vitest.mjs', 'run', files], {
    env: { ...process.env, ...Object.fromEntries(named), PATH },
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
