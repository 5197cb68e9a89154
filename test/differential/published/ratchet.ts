import fc from 'fast-check';
import { expect, it } from 'vitest';
import { applyServerSide } from '../../../server/src/core/apply/server-side';
import { shapeFromCrd } from '../../../server/src/core/fields/crd';
import { eventually } from '../../support/eventually';
import type { Bench } from '../server-side/bench';
import { customKinds } from '../server-side/custom-kinds';
import { edited } from '../server-side/histories';
import { dryRun, losesParts, validateCustom } from './support';

const total = Number(process.env.KUBE_OWNERSHIP_TEST_HISTORIES ?? 300);
const seed = Number(process.env.KUBE_OWNERSHIP_TEST_SEED ?? 1);
const objectsOfEachKind = 12;

/** Objects that were stored before their schema gained its constraints, and small changes to them. */
export function ratchetCases(benchOf: () => Bench) {
  const count = Math.min(100, Math.ceil(total / 60));
  const [loose, strict] = [0, 2].map((strictness) => customKinds(count, seed, strictness));
  const seen = { refused: 0, ratcheted: 0 };

  async function compare({ crd, kind, versions }, before) {
    const bench = benchOf();
    const [[apiVersion, manifests]] = Object.entries(versions);
    const bodies = fc.sample(fc.noBias(manifests), { numRuns: objectsOfEachKind + 1, seed });
    const [donor, ...objects] = bodies.map((body, i) => ({ apiVersion, kind, metadata: { name: `o${i}` }, ...body }));
    await bench.define(before);
    const answers = await Promise.all(objects.map((object) => bench.apply(object, { manager: 'test' })));

    // A rule that one name breaks shows when the new schema is in force.
    const marked = structuredClone(crd);
    for (const { schema } of marked.spec.versions)
      schema.openAPIV3Schema['x-kubernetes-validations'] = [{ rule: "self.metadata.name != 'probe'" }];
    await bench.write('PATCH', bench.urlOf(crd), { spec: marked.spec }, 'application/merge-patch+json');
    const probe = { apiVersion, kind, metadata: { name: 'probe' } };
    await eventually(async () => expect((await bench.apply(probe, dryRun)).status).toBe(422));

    const shape = shapeFromCrd(marked, 'v1');
    for (const [i, { status, body: live }] of answers.entries()) {
      for (const how of status < 300 ? ['keep', 'graft', 'drop', 'reverse'] : []) {
        const sent = edited(objects[i], [{ how, at: seed + 7 * i }], donor);
        const { result: object } = applyServerSide({ sent, live, shape, manager: 'test', force: true });
        if (!object) continue;
        const answer = await bench.apply(sent, dryRun);
        const { violations, skipped } = validateCustom({ object, live, shape });
        const story = JSON.stringify({ server: answer.body.message, violations, skipped, live: live.spec, sent, crd });
        if (violations.length > 0 || !losesParts(sent, shape))
          expect(violations.length > 0, story).toBe(answer.status >= 300);
        if (violations.length > 0) seen.refused++;
        else if (validateCustom({ object, live: undefined, shape }).violations.length > 0) seen.ratcheted++;
      }
    }
  }

  it('lets old faults pass where the server does', { timeout: 120_000 + total * 100 }, async () => {
    for (let i = 0; i < count; i += 5)
      await Promise.all(strict.slice(i, i + 5).map((kind, j) => compare(kind, loose[i + j].crd)));
    console.log(`Changes under a tightened schema: ${JSON.stringify(seen)}`);
    expect(Math.min(seen.refused, seen.ratcheted)).toBeGreaterThan(5);
  });
}
