import { it } from 'vitest';
import { describeWith } from '../support/cluster';
import { kubernetesMinor } from '../support/programs';
import { scenarios } from '../support/scenarios';
import { applierFlags, expectFindings, expectRealApplyAgrees, prepare } from './run-apply';

// Admission policies and ratcheting are on by default from 1.30.
const isRecent = kubernetesMinor >= 30;
const policies = isRecent ? ['validatingadmissionpolicies', 'validatingadmissionpolicybindings'] : [];
const everywhere = [...policies, 'mutatingwebhookconfigurations'].join();
const cases = scenarios('refusals').filter(
  ({ name }) => isRecent || !['admission-policy', 'crd-ratchet'].includes(name),
);

describeWith('helm')('refusals', () => {
  it.concurrent.for(cases)('$name: $about', async (scenario) => {
    const box = await prepare(scenario);
    const flags = applierFlags(scenario);
    const crd = /name: (\w+\.rules\.example\.com)/.exec(scenario.setup)?.[1];
    const dump = 'kubectl get -o json --show-managed-fields';
    await box.bash(
      `
      mkdir snapshot
      ${dump} ${['deploy,sts,jobs,pvc,cm', crd].filter(Boolean)},${everywhere} >snapshot/objects.json
      ${dump} namespace/$NS ${crd ? `crd/${crd}` : ''} >snapshot/cluster.json`.replace('$NS', box.namespace),
    );

    await expectFindings(box, scenario, flags, 'dry-run');
    await expectFindings(box, scenario, [...flags, `--kubeconfig=${box.kubeconfig('viewer')}`], 'local');
    await expectFindings(
      box,
      scenario,
      [...flags, '--snapshot=snapshot', '--kubeconfig=none', '-n', box.namespace],
      'local',
    );
    await expectRealApplyAgrees(box, scenario);
  });
});
