import { expect, it } from 'vitest';
import { clusterOf, collectorCaughtUp, ownersOf, ownersOfSnapshot, realFate } from '../engine/owners/lab';
import { describeWith, sandbox } from '../support/cluster';
import { eventually } from '../support/eventually';
import { scenarios } from '../support/scenarios';

function countByKind(objects, wanted) {
  const counts = {};
  for (const { kind, fate } of objects) if (fate === wanted) counts[kind] = (counts[kind] ?? 0) + 1;
  return counts;
}

describeWith()('deletion scenarios', () => {
  it.concurrent.for(scenarios('delete'))('$name', async ({ setup, delete: { target, cascade }, expect: expected }) => {
    const box = await sandbox();
    await box.bash(setup);
    const [singular, name] = target.split('/');
    const { resources } = await clusterOf(box).catalog();
    const { apiVersion, kind } = resources.find((resource) => resource.singular === singular);
    const id = { apiVersion, kind, namespace: box.namespace, name };

    const live = await ownersOf(box).previewDeletion(id, { cascade });
    const recorded = await (await ownersOfSnapshot(box)).previewDeletion(id, { cascade });
    for (const { policies } of [live, recorded]) {
      const { objects } = policies[0];
      expect({ deleted: countByKind(objects, 'deleted'), terminating: countByKind(objects, 'terminating') }).toEqual(
        expected,
      );
    }

    const [{ objects, command }] = live.policies;
    await collectorCaughtUp(box);
    await box.bash(`${command} --wait=false --kubeconfig="$KUBECONFIG"`);
    await eventually(async () => {
      await collectorCaughtUp(box);
      for (const object of objects)
        expect([object.fate, ...object.otherwise], object.name).toContain(await realFate(box, object));
    });
  });
});
