import os from 'node:os';
import { afterAll, expect, it } from 'vitest';
import { describeWith, plane, programs, sandbox } from '../support/cluster';
import { benchEditing } from './editing';
import { benchFlux } from './flux';
import { benchFootprint } from './footprint';
import { benchHelm } from './helm';
import { benchOverlay } from './overlay';
import { benchOwners, benchSetSnapshot, benchSetTree } from './owners';
import { benchScaling } from './scaling';
import { benchWatching } from './watching';

// The figures of docs/performance.md. Run them on an otherwise idle Linux machine.
describeWith()('benchmarks', () => {
  const rows = [];
  const benchmarks = {
    editing: async () => benchEditing(await sandbox()),
    overlay: async () => benchOverlay(await sandbox()),
    helm: async () => benchHelm(await sandbox()),
    flux: () => benchFlux(programs),
    watching: async () => benchWatching(await sandbox()),
    scaling: async () => benchScaling(await sandbox()),
    footprint: async () => benchFootprint(await sandbox()),
    owners: () => benchOwners(plane, programs),
    'tree of sets': () => benchSetTree(programs),
    'snapshot of sets': benchSetSnapshot,
  };

  it.for(Object.keys(benchmarks))('%s', async (name) => {
    const results = await benchmarks[name]();
    rows.push(...results);
    expect(results.filter(({ met }) => !met)).toEqual([]);
  });

  afterAll(() => {
    const table = rows.map(
      ({ work, ours, reference, goal, met }) =>
        `| ${work} | ${ours} | ${reference} | ${goal}${met ? '' : ' (missed)'} |`,
    );
    const machine = `${os.availableParallelism()} cores of ${os.cpus()[0].model}, Node ${process.version}`;
    console.log([machine, '', '| Work | Ours | Reference | Goal |', '| --- | --- | --- | --- |', ...table].join('\n'));
  });
});
