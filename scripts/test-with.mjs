// Runs some of the tests under other conditions than `npm test` does. It sets variables, which npm scripts cannot do portably.
import { spawnSync } from 'node:child_process';

const suites = {
  long: [
    [{ HISTORIES: '10000' }, 'test/differential/server-side/histories'],
    [{ TOOL_ROUNDS: '15' }, 'test/differential/tools'],
    [{ GRAPHS: '500' }, 'test/engine/owners/deletion.property'],
    [{ YAML_SCALE: '10' }, 'test/core/manifest'],
    [{ SCALE: '10' }, 'test/properties'],
    [{ GIT_INSTALL: '1' }, 'test/install'],
  ],
  versions: ['1.30.3', '1.25.3'].map((version) => [{ KUBERNETES: version }, 'test/scenarios']),
};

for (const [variables, files] of suites[process.argv[2]]) {
  const named = Object.entries(variables).map(([name, value]) => [`KUBE_OWNERSHIP_TEST_${name}`, value]);
  console.log(`\n${named.map((pair) => pair.join('=')).join(' ')} vitest run ${files}`);
  const env = { ...process.env, ...Object.fromEntries(named) };
  const { status } = spawnSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', files], {
    env,
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
