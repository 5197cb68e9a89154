import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { describeWith, programs } from '../../support/cluster';
import { type Bench, benchOn, startStillPlane } from './bench';
import { builtinKinds } from './builtin-kinds';
import { customKinds } from './custom-kinds';
import { gadgetCrd, hardCases } from './hard-cases';
import { histories } from './histories';
import { bothShapes, play, witness } from './play';

const total = Number(process.env.KUBE_OWNERSHIP_TEST_HISTORIES ?? 300);
const seed = Number(process.env.KUBE_OWNERSHIP_TEST_SEED ?? 1);

const custom = customKinds(Math.min(40, Math.ceil(total / 30)), seed);
const builtinWeight = builtinKinds.reduce((sum, { weight = 1 }) => sum + weight, 0);
const subjects = [
  ...builtinKinds.map((subject) => ({
    ...subject,
    name: subject.kind,
    share: (0.6 * (subject.weight ?? 1)) / builtinWeight,
  })),
  ...custom.map((subject) => ({ ...subject, name: subject.crd.metadata.name, share: 0.4 / custom.length })),
];

describeWith()('the model against the API server', () => {
  let plane;
  let bench: Bench;
  const tally = { histories: 0, success: 0, conflict: 0, rejection: 0, foretold: 0, invalid: 0 };

  beforeAll(async () => {
    plane = await startStillPlane(programs);
    bench = benchOn(plane);
    await Promise.all([gadgetCrd, ...custom.map(({ crd }) => crd)].map(bench.define));
  });

  afterAll(async () => {
    console.log(`Histories, and how their writes ended: ${JSON.stringify(tally)}`);
    bench?.driver.close();
    await plane?.stop();
  });

  it.for(Object.keys(hardCases))('agrees that %s', (title) => {
    const shapes = (object) => bothShapes(bench, object.kind === 'Gadget' ? gadgetCrd : undefined)(object);
    const name = `case-${Object.keys(hardCases).indexOf(title)}`;
    return hardCases[title](witness(bench, shapes), name);
  });

  it.concurrent.for(subjects)(
    'predicts every write in histories of $name',
    { timeout: 120_000 + total * 1000 },
    async (subject) => {
      const disagreements = [];
      for (const steps of fc.sample(histories(subject), { numRuns: Math.ceil(total * subject.share), seed })) {
        await play(bench, subject, steps, (ending) => tally[ending]++).catch((error) =>
          disagreements.push(error.message),
        );
        tally.histories++;
      }
      if (disagreements.length > 0) expect.fail(disagreements.join('\n\n'));
    },
  );

  it('met each way that a write can end, and foretold nearly all refusals by validation', () => {
    const { success, conflict, rejection, foretold, invalid } = tally;
    const writes = success + conflict + rejection + foretold + invalid;
    expect(Math.min(success, conflict, rejection) / writes).toBeGreaterThan(0.08);
    expect(foretold / (foretold + invalid)).toBeGreaterThanOrEqual(0.95);
  });
});
