import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { cli, scratch } from '../../support/cli';
import { describeWith, programs } from '../../support/cluster';
import { contextName, writeKubeconfig } from '../../support/control-plane';
import { benchOn, startStillPlane } from '../server-side/bench';
import { celCases } from './cel';
import { policyCases } from './policies';
import { ratchetCases } from './ratchet';
import { crdOf, instanceOf } from './support';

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

  it('passes over a dry run that is refused by a rule which the CRD in the files drops', async () => {
    const tiers = (...names) => crdOf('Tiered', { type: 'string', enum: names });
    await bench.define(tiers('gold'));
    const object = instanceOf(tiers(), 'tin');
    await bench.shapeOf(object);
    const place = scratch();
    const check = async (crd) => {
      place.write('files.json', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [crd, object] }));
      const flags = ['--format=json', '--applier=kubectl-server-side', '--force-conflicts', `--context=${contextName}`];
      const { findings } = (
        await cli(place, ['check', 'files.json', `--kubeconfig=${writeKubeconfig(plane, 'admin')}`, ...flags])
      ).json();
      return findings.filter(({ code }) => code === 'rejected' || code === 'unchecked');
    };
    expect(await check(tiers('gold', 'silver'))).toMatchObject([{ code: 'rejected', basis: 'dry-run' }]);
    expect(await check(tiers('gold', 'tin'))).toEqual([]);
  });

  describe('policies', () =>
    policyCases(
      () => bench,
      () => plane,
    ));
});
