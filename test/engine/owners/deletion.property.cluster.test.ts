import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { describeWith, sandbox } from '../../support/cluster';
import { eventually } from '../../support/eventually';
import {
  clusterRole,
  collectorCaughtUp,
  configMap,
  create,
  idOf,
  ownersOf,
  patchMetadata,
  realFate,
  referenceTo,
  remove,
  urlOf,
} from './lab';

const graphCount = Number(process.env.KUBE_OWNERSHIP_TEST_GRAPHS ?? 10);
const seed = Number(process.env.KUBE_OWNERSHIP_TEST_SEED ?? 1);
const graphsAtOnce = 10;
const policies = { background: 'Background', foreground: 'Foreground', orphan: 'Orphan' };

const definition = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };
/** It is on a Node that is not ready. */
const pod = { apiVersion: 'v1', kind: 'Pod' };

const weighted = (...choices) =>
  fc.oneof(...choices.map(([weight, value]) => ({ weight, arbitrary: fc.constant(value) })));
const edge = fc.record({ to: fc.nat(1000), blockOwnerDeletion: fc.boolean() });
const plan = fc.record({
  type: weighted([16, configMap], [4, clusterRole], [2, pod], [1, definition]),
  finalizers: weighted(
    [14, []],
    [4, ['example.com/hold']],
    [1, ['orphan']],
    [1, ['foregroundDeletion']],
    [1, ['example.com/hold', 'orphan']],
  ),
  // The first leads to an earlier object, which keeps the graph connected. The others lead anywhere.
  first: fc.option(edge, { freq: 8 }),
  others: fc.oneof(fc.constant([]), fc.array(edge, { maxLength: 2 })),
  hasUnservedOwner: weighted([30, false], [1, true]),
});
const blocking = (type, to, finalizers = []) => ({
  type,
  finalizers,
  first: { to, blockOwnerDeletion: true },
  others: [],
});
// Even the shortest run has a CRD for a target, and a Pod that holds its owner.
const examples = [
  [blocking(definition, 0), blocking(configMap, 0), blocking(configMap, 0, ['example.com/hold'])],
  [blocking(configMap, 0), blocking(pod, 0), blocking(configMap, 1)],
];
const graphs = fc.sample(fc.array(plan, { minLength: 2, maxLength: 9, size: 'max' }), {
  seed,
  numRuns: graphCount,
  unbiased: true,
  examples,
});

function createOne(box, { type, finalizers }, name) {
  if (type === pod) {
    const spec = { nodeName: box.namespace, containers: [{ name: 'app', image: 'app:1' }] };
    return eventually(() => create(box, type, { name, finalizers }, { spec }));
  }
  if (type !== definition) return create(box, type, { name, finalizers });
  const group = `${name}.example.com`;
  // With no version served, it changes nothing for the other tests' discovery.
  const versions = [{ name: 'v1', served: false, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }];
  const spec = { group, scope: 'Namespaced', names: { kind: 'Widget', plural: 'widgets' }, versions };
  return create(box, type, { name: `widgets.${group}`, finalizers }, { spec });
}

async function build(box, plans, prefix) {
  const objects = await Promise.all(plans.map((each, i) => createOne(box, each, `${prefix}-${i}`)));
  return Promise.all(
    plans.map(({ first, others, hasUnservedOwner }, i) => {
      const edges = [...(first && i > 0 ? [{ ...first, to: first.to % i }] : []), ...others];
      const byOwner = new Map(edges.map(({ to, ...flags }) => [objects[to % objects.length], flags]));
      const ownerReferences = [...byOwner].map(([owner, flags]) => referenceTo(owner, flags));
      if (hasUnservedOwner)
        ownerReferences.push({ apiVersion: 'example.com/v1', kind: 'Gone', name: 'x', uid: randomUUID() });
      return patchMetadata(box, objects[i], { ownerReferences });
    }),
  );
}

const realFates = (box, objects) =>
  Promise.all(
    objects.map((object) =>
      realFate(box, { ...idOf(object), uid: object.metadata.uid }, !!object.metadata.ownerReferences),
    ),
  );

async function tearDown(box, object) {
  const bare = { metadata: { finalizers: null, ownerReferences: null } };
  await box.driver.send('PATCH', urlOf(object), bare, 'application/merge-patch+json');
  await box.driver.send('DELETE', `${urlOf(object)}?propagationPolicy=Background&gracePeriodSeconds=0`);
}

describeWith()('the deletion preview, against the real garbage collector', () => {
  it(
    `is right for every object of ${graphCount} random graphs under each policy`,
    { timeout: 120_000 + graphCount * 10_000 },
    async () => {
      const box = await sandbox();
      const owners = ownersOf(box);
      const status = { conditions: [{ type: 'Ready', status: 'Unknown' }] };
      const node = await create(box, { apiVersion: 'v1', kind: 'Node' }, { name: box.namespace }, { status });
      onTestFinished(() => remove(box, node));
      const caughtUp = () => collectorCaughtUp(box, [configMap, clusterRole]);
      const tally = {
        objects: 0,
        deleted: 0,
        terminating: 0,
        orphaned: 0,
        kept: 0,
        markedAsRacing: 0,
        metTheOtherFate: 0,
      };
      const disagreements = [];

      for (let start = 0; start < graphCount; start += graphsAtOnce) {
        const cases = [];
        for (const [offset, plans] of graphs.slice(start, start + graphsAtOnce).entries())
          for (const cascade of Object.keys(policies))
            cases.push({ cascade, objects: await build(box, plans, `${box.namespace}-${start + offset}-${cascade}`) });
        await caughtUp();

        for (const each of cases) {
          const preview = await owners.previewDeletion(idOf(each.objects[0]), { cascade: each.cascade });
          const byUid = new Map(preview.policies[0].objects.map((object) => [object.uid, object]));
          each.predicted = each.objects.map(
            ({ metadata }) => byUid.get(metadata.uid) ?? { fate: 'kept', otherwise: [] },
          );
          await remove(box, each.objects[0], policies[each.cascade]);
        }

        const objects = cases.flatMap((each) => each.objects);
        const predicted = cases.flatMap((each) => each.predicted);
        const isRight = (fate, i) => [predicted[i].fate, ...predicted[i].otherwise].includes(fate);
        let real = [];
        await eventually(async () => {
          const before = await realFates(box, objects);
          for (let i = 0; i < 3; i++) await caughtUp();
          real = await realFates(box, objects);
          expect(real).toEqual(before);
          expect(real.every(isRight)).toBe(true);
        }).catch(() => {});

        for (const [i, fate] of real.entries()) {
          tally.objects++;
          tally[fate]++;
          if (predicted[i].otherwise.length > 0) tally.markedAsRacing++;
          if (predicted[i].otherwise.includes(fate)) tally.metTheOtherFate++;
          if (isRight(fate, i)) continue;
          const graph = cases.find((each) => each.objects.includes(objects[i])).objects.map(sketch);
          disagreements.push({ name: objects[i].metadata.name, real: fate, predicted: predicted[i].fate, graph });
        }
        await Promise.all(objects.map((object) => tearDown(box, object)));
      }

      console.log(`Deletion preview, seed ${seed}:`, JSON.stringify(tally));
      expect(disagreements).toEqual([]);
      expect(tally.objects).toBe(3 * graphs.flat().length);
      // A preview that called everything a race would pass the check above.
      expect(tally.markedAsRacing / tally.objects).toBeLessThan(0.1);
    },
  );
});

function sketch({ kind, metadata: { name, finalizers = [], ownerReferences = [] } }) {
  const owners = ownerReferences.map((owner) => owner.name.split('-').at(-1) + (owner.blockOwnerDeletion ? '!' : ''));
  return `${name.split('-').at(-1)} ${kind} finalizers [${finalizers}] owners [${owners}]`;
}
