import { it } from 'vitest';
import { describeWith } from '../support/cluster';
import { kubernetesMinor } from '../support/programs';
import { scenarios } from '../support/scenarios';
import { applierFlags, expectFindings, expectRealApplyAgrees, prepare } from './run-apply';

/** A switch of mode is the user's plan, which no history can show. */
const isSettledByHistory = ({ name }) => !/^migration-|switch/.test(name);

/** We predict for kubectl 1.26 and later. Before that, it left the client-side fields with their old manager. */
const kubectlMigrates = kubernetesMinor >= 26;

describeWith('helm')('real tools', () => {
  it.for(scenarios('appliers'))('$name: $about', async (scenario) => {
    const box = await prepare(scenario);
    const readOnly = `--kubeconfig=${box.kubeconfig('viewer')}`;
    for (const flags of [applierFlags(scenario), ...(isSettledByHistory(scenario) ? [[]] : [])]) {
      await expectFindings(box, scenario, flags, 'dry-run');
      await expectFindings(box, scenario, [...flags, readOnly], 'local');
    }
    if (kubectlMigrates || !scenario.name.startsWith('migration-')) await expectRealApplyAgrees(box, scenario);
  });
});
