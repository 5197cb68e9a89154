import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { findingsOnObject } from '../../server/src/core/findings/registry';
import { describeWith } from '../support/cluster';
import { bench, conflictsOf, essence } from './tools-bench';
import { gadget, gadgetSchema, history, kinds } from './tools-histories';
import { applyForReal } from './tools-real';

// A round is one history for each kind in `kinds`, applied together so that a tool starts once a step.
const rounds = Number(process.env.KUBE_OWNERSHIP_TEST_TOOL_ROUNDS ?? 1);
const firstSeed = Number(process.env.KUBE_OWNERSHIP_TEST_SEED ?? 1);

const client = { applier: 'kubectl-client-side' };
const server = { applier: 'kubectl-server-side' };
const gitops = { ...server, fieldManager: 'gitops' };
const helmClient = { applier: 'helm-client-side' };
const helmServer = { applier: 'helm-server-side' };
const flux = { applier: 'flux' };
const forced = (choice) => ({ ...choice, forceConflicts: true });

const courses = {
  'kubectl, client-side and then server-side': [client, client, client, server, forced(server), client],
  'kubectl, server-side under another name': [gitops, gitops, client, gitops, forced(gitops)],
  'Helm, client-side and then server-side': [helmClient, helmClient, helmClient, helmServer, forced(helmServer)],
  'Helm, server-side and then client-side': [helmServer, helmServer, forced(helmServer), helmClient, helmClient],
  Flux: [client, flux, flux, forced(server), flux],
};

describeWith('helm')('predictions against the real tools', () => {
  const tally = { histories: 0, accepted: 0, conflicting: 0, rejected: 0, notApplied: 0 };
  afterAll(() => rounds > 1 && console.log(tally));

  const seeds = Array.from({ length: rounds }, (_, round) => firstSeed + round);
  test.for(seeds.flatMap((seed) => Object.keys(courses).map((name) => [name, seed])))(
    '%s, seed %i',
    async ([name, seed]) => {
      const box = await bench();
      await box.define(gadget.apiVersion, gadget.kind, gadgetSchema);
      const course = courses[name];
      const arbitrary = fc.tuple(...kinds.map((kind) => history(kind, course.length)));
      const [histories] = fc.sample(fc.noBias(arbitrary), {
        seed: seed * 100 + Object.keys(courses).indexOf(name),
        numRuns: 1,
      });
      tally.histories += histories.length;

      for (const [step, choice] of course.entries()) {
        // The label tells afterwards which of the objects the tool got through.
        const manifests = histories.map((steps, index) => {
          const { metadata, ...rest } = steps[step].manifest;
          return {
            ...rest,
            metadata: { ...metadata, name: `o${index}`, labels: { ...metadata.labels, step: `${step}` } },
          };
        });
        if (step > 0)
          await Promise.all(manifests.map((each, index) => meddle(box, each, histories[index][step].meddlings)));

        const foreseen = await Promise.all(manifests.map((manifest) => box.foresee(manifest, choice)));
        if (step > 0 && course.slice(0, step + 1).every((earlier) => earlier === choice))
          await Promise.all(manifests.map((manifest, index) => expectAutoToFind(foreseen[index], box, manifest)));
        const complaints = await applyForReal(box, manifests, choice);
        for (const [index, manifest] of manifests.entries()) {
          const context = JSON.stringify({ step, choice, manifest, live: foreseen[index].live, complaints });
          const after = await box.get(manifest);
          const verdict = compare(foreseen[index], after, `${step}`, context);
          tally[verdict]++;
          if (verdict === 'accepted') tally.notApplied += countNotApplied(foreseen[index], after, context);
        }
      }
    },
  );
});

function compare({ live, local, server: verdict }, after, step, context) {
  // Where the tool can make no request, there is none to dry-run.
  const server = verdict.unconfirmed ? local : verdict;
  const wasApplied = after?.metadata.labels?.step === step;
  expect.soft(conflictsOf(local), context).toEqual(conflictsOf(server));
  if (!wasApplied) {
    expect.soft([...server.conflicts, ...server.rejections], context).not.toEqual([]);
    return server.conflicts.length > 0 ? 'conflicting' : 'rejected';
  }

  // On the first apply the release or Kustomization has no name that we could know.
  const isFirst = (key) => !live?.metadata.labels?.[key] && !live?.metadata.annotations?.[key];
  const expected = essence(after);
  const unknown = Object.keys({ ...expected.labels, ...expected.annotations }).filter(
    (key) => /helm\.sh|fluxcd/.test(key) && isFirst(key),
  );
  const shown = (object) => (unknown.length > 0 ? withoutMarks(essence(object), unknown) : essence(object));

  // Only the server knows when validation stops the apply that follows a migration.
  const migrationFailed = ({ caution = '' }) => caution.includes('fail to remove');
  for (const outcome of migrationFailed(server) && !migrationFailed(local) ? [server] : [server, local]) {
    expect.soft([...outcome.conflicts, ...outcome.rejections], `${outcome.basis} ${context}`).toEqual([]);
    expect.soft(shown(outcome.result), `${outcome.basis} ${context}`).toEqual(shown(after));
  }
  return 'accepted';
}

/** Only a client-side patch loses a value here: a port that shares its number, or drift in a custom resource. */
function countNotApplied({ manifest, shape, live, plan }, after, context): number {
  const outcome = { basis: 'dry-run', conflicts: [], rejections: [], warnings: [], doubts: [], result: after };
  const findings = findingsOnObject({ manifest, shape, live, plan, outcome, invocation: {}, history: [] });
  const lost = findings.filter(({ code }) => code === 'not-applied');
  for (const { message, pointer } of lost) {
    const isDrift = plan.applier === 'helm-client-side' && manifest.kind === gadget.kind;
    expect
      .soft(isDrift || (plan.mechanism === 'client-side' && pointer.includes('ports')), `${message} ${context}`)
      .toBe(true);
  }
  return lost.length;
}

async function expectAutoToFind({ live, plan: { applier, manager } }, box, manifest) {
  if (!live) return;
  const { plan } = await box.foresee(manifest, { applier: 'auto' }, box.viewer);
  const offered = [{ applier: plan.applier, fieldManager: plan.manager }, ...plan.alternatives];
  expect.soft(offered, JSON.stringify({ manifest, live })).toContainEqual({ applier, fieldManager: manager });
}

function withoutMarks(object, marks) {
  const isMark = (text) => text === '.metadata.annotations' || marks.some((mark) => text.endsWith?.(mark));
  const strip = (key, value) =>
    isMark(key) ? undefined : Array.isArray(value) ? value.filter((item) => !isMark(item)) : value;
  return object && JSON.parse(JSON.stringify(object, strip));
}

/** The server refuses some of these, which is no matter. */
async function meddle(box, object, meddlings) {
  const { apiVersion, kind } = object;
  const url = await box.urlOf(object);
  if (!(await box.get(object))) return;
  for (const { by, fragment } of meddlings) {
    const patchType = kind === gadget.kind ? 'merge-patch+json' : 'strategic-merge-patch+json';
    const applied = { ...fragment, apiVersion, kind, metadata: { ...fragment.metadata, name: object.metadata.name } };
    const [suffix, body, type] = {
      scale: ['/scale?fieldManager=kubectl', { spec: { replicas: 7 } }, 'merge-patch+json'],
      hotfix: ['?fieldManager=hotfix&force=true', applied, 'apply-patch+yaml'],
    }[by] ?? [`?fieldManager=${by}`, fragment, patchType];
    await box.driver.send('PATCH', url + suffix, body, `application/${type}`);
  }
}
