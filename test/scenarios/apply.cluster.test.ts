import { expect, it } from 'vitest';
import { describeWith } from '../support/cluster';
import { scenarios } from '../support/scenarios';
import { applierFlags, expectFindings, expectRealApplyAgrees, prepare } from './run-apply';

describeWith()('server-side apply', () => {
  it.for(scenarios('apply'))('$name: $about', async (scenario) => {
    const box = await prepare(scenario);
    const flags = applierFlags(scenario);
    expect((await expectFindings(box, scenario, flags, 'dry-run')).notes).toEqual([]);

    if (!scenario.needsDryRun) {
      const { notes } = await expectFindings(
        box,
        scenario,
        [...flags, `--kubeconfig=${box.kubeconfig('viewer')}`],
        'local',
      );
      expect(notes).toEqual([
        expect.stringMatching(/^Webhooks.* were not consulted: a dry run needs the right to patch\.$/),
      ]);

      const isCustom = scenario.manifest.includes('kind: Widget');
      const dump = 'kubectl get -o yaml --show-managed-fields';
      await box.bash(
        `mkdir snapshot; ${dump} deploy,cm,secret,sa${isCustom ? ',widgets.scenarios.example.com' : ''} > snapshot/objects.yaml`,
      );
      if (isCustom) await box.bash(`${dump} crd widgets.scenarios.example.com > snapshot/crd.yaml`);
      await expectFindings(
        box,
        scenario,
        [...flags, '--snapshot=snapshot', '--kubeconfig=none', '-n', box.namespace],
        'local',
      );
    }
    await expectRealApplyAgrees(box, scenario);
  });
});
