import { expect, it } from 'vitest';
import { dump } from '../engine/owners/lab';
import { cli } from '../support/cli';
import { describeWith, sandbox } from '../support/cluster';
import { eventually } from '../support/eventually';
import { scenarios } from '../support/scenarios';

describeWith()('ownerReference scenarios', () => {
  it.concurrent.for(scenarios('owner-references'))('$name', async (scenario) => {
    const box = await sandbox();
    await box.bash(scenario.setup ?? '');
    await eventually(() => box.bash('kubectl get configmap kube-root-ca.crt'));
    const file = box.write('manifest.yaml', scenario.manifest);
    const check = [
      'check',
      file,
      '--format=json',
      `--applier=${scenario.applier}`,
      `--field-manager=${scenario.manager}`,
    ];

    for (const source of [[], ['--kubeconfig', box.kubeconfig('viewer')], ['--snapshot', await dump(box)]]) {
      const { status, json } = await cli(box, [...check, '-n', box.namespace, ...source]);
      expect(json().findings.filter(({ code }) => code !== 'not-in-snapshot')).toMatchObject(scenario.expect);
      expect(status).toBe(1);
    }

    await box.bash(`FILE=manifest.yaml; ${scenario.apply}`);
    await eventually(async () => expect(await box.bash('kubectl get -f manifest.yaml --ignore-not-found')).toBe(''));
  });
});
