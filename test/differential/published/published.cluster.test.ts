import { afterAll, beforeAll, describe } from 'vitest';
import { describeWith, programs } from '../../support/cluster';
import { benchOn, startStillPlane } from '../server-side/bench';
import { celCases } from './cel';
import { policyCases } from './policies';
import { ratchetCases } from './ratchet';

// Policies hold for a whole cluster, so these tests have one to themselves.
describeWith()('the rules that a cluster publishes, against the API server', () => {
  let plane;
  let bench;

  beforeAll(async () => {
    plane = await startStillPlane(programs);
    bench = benchOn(plane);
  });

  afterAll(async () => {
    bench?.driver.close();
    await plane?.stop();
  });

  describe.concurrent('rules', () => {
    celCases(() => bench);
    ratchetCases(() => bench);
  });

  describe('policies', () => policyCases(() => bench, () => plane));
});
