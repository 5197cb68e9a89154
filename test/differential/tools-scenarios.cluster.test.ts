import { expect, test } from 'vitest';
import { readManifests } from '../../server/src/core/manifest/read';
import { describeWith } from '../support/cluster';
import { scenarios } from '../support/scenarios';
import { bench, conflictsOf, essence } from './tools-bench';

/** Their setup shows nothing of the change of tool or mode that is to come. */
const isSwitch = (name) => /^migration-|-switch-/.test(name);

describeWith('helm')('the outcome of each applier scenario is what the real command does', () => {
  test.for(scenarios('appliers'))(
    '$name',
    async ({ name, setup, manifest, applier, manager, apply, expect: findings }) => {
      const box = await bench();
      await box.bash(setup);
      const [{ object }] = readManifests(manifest).manifests;
      const choice = { applier, fieldManager: manager };
      const named = await box.foresee(object, choice);
      const readOnly = await box.foresee(object, choice, box.viewer);
      const auto = await box.foresee(object, { applier: 'auto' }, box.viewer);
      const { status } = await box.run('bash', ['-ec', apply], { env: { FILE: box.write('file.yaml', manifest) } });
      const after = essence(await box.get(object));

      expect(readOnly.server).toEqual({ unconfirmed: 'no-rights' });
      expect(auto.plan).toMatchObject({
        applier: isSwitch(name) ? applier.replace('server', 'client') : applier,
        alternatives: [],
      });
      const conflicts = findings
        .filter(({ code }) => code === 'conflict')
        .map(({ path, managers }) => `${path} ${managers} Update`);
      expect(status !== 0).toBe(conflicts.length > 0);
      for (const outcome of [named.server, readOnly.local, ...(isSwitch(name) ? [] : [auto.local])]) {
        expect(conflictsOf(outcome)).toEqual(conflicts);
        if (status === 0) expect(essence(outcome.result)).toEqual(after);
      }
    },
  );
});
