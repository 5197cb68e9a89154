import { rmSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { cli, scratch } from '../support/cli';
import { describeWith, programs } from '../support/cluster';
import { eventually } from '../support/eventually';
import { useGitOps } from '../support/gitops';
import { scenarios } from '../support/scenarios';
import {
  actionBetween,
  applicationsUrl,
  contentOf,
  liveApplications,
  liveObjects,
  mergePatch,
  prediction,
  sync,
  urlOf,
} from './argocd-bench';
import { configMap, habits, sources, writeApplication } from './argocd-cases';
import { applyEdit, history, kinds, manifestOf, specOf, widgetGroup, widgetSchema } from './argocd-histories';
import { deleteGeneratedSets, playScenario } from './deletions';

const deletedSets = Number(process.env.KUBE_OWNERSHIP_TEST_DELETED_SETS ?? 4);
const histories = Number(process.env.KUBE_OWNERSHIP_TEST_ARGO_HISTORIES ?? 6);
const firstSeed = Number(process.env.KUBE_OWNERSHIP_TEST_SEED ?? 1);
const syncsInHistory = 3;
/** So many Applications share a repository, a commit and a run of the command line. */
const together = 30;
const deletedTogether = 15;

describeWith(
  'argocd',
  'helm',
  'kustomize',
)('whole Applications against the real Argo CD', () => {
  const checkout = useGitOps(programs, { withArgoCd: true });
  const tally = {};
  const count = (key) => (tally[key] = (tally[key] ?? 0) + 1);
  beforeAll(async () => defineWidgets(await checkout()));

  test('force, hooks, unknown fields, migration and a jq rule that closes del()', async () => {
    const fates = await play(await checkout(), habits, () => {});
    expect(fates).toEqual(Object.values(habits).map((habit) => habit.fates));
  });

  test('each kind of source is unchanged after its sync', async () => {
    const box = await checkout();
    const applications = Object.entries(sources).map(([name, { spec, files }]) => {
      for (const [file, text] of Object.entries(files)) box.write(file, text);
      return writeApplication(box, name, spec);
    });
    await box.bash('kubectl apply -f apps');
    const operations = await sync(box, applications);
    expect(operations.map(({ syncResult }) => syncResult.resources.map(({ name }) => name).sort())).toEqual(
      Object.values(sources).map(({ gives }) => gives.toSorted()),
    );

    const snapshot = scratch().write(
      'snapshot.json',
      await box.bash(`kubectl get configmaps,deployments -o json --show-managed-fields
        kubectl get applications -n argocd -l checkout=${box.namespace} -o json --show-managed-fields
        kubectl get crd applications.argoproj.io -o json --show-managed-fields`),
    );
    const names = [...Object.values(sources).flatMap(({ gives }) => gives), ...applications.map(nameOf)];
    const accesses = [
      ...['admin', 'viewer'].map((user) => `--kubeconfig=${box.kubeconfig(user)}`),
      `--snapshot=${snapshot}`,
    ];
    for (const access of accesses) {
      const [check, diff] = await Promise.all(
        ['check', 'diff'].map(async (command) => (await cli(box, [command, '.', '--format=json', access])).json()),
      );
      expect.soft(check.findings, access).toEqual([]);
      expect.soft(actionsIn(diff), access).toEqual(Object.fromEntries(names.map((name) => [name, 'none'])));
    }
  });

  test('a child that is dropped from an app of apps takes its members along', async () => {
    const box = await checkout();
    await box.step(`
      configmap member | put child/member.yaml
      configmap kept | annotated 'argocd.argoproj.io/sync-options: Delete=false' | put child/kept.yaml
      configmap other | put root/other.yaml
      application child child
      application root root
      mv apps/child.yaml root/
      argo_sync root
      argo_wait child
      rm root/child.yaml`);

    const child = `${box.namespace}-child`;
    const diff = (await cli(box, ['diff', 'root', '--format=json'])).json();
    expect(actionsIn(diff)).toEqual({ [child]: 'delete', member: 'delete', other: 'none' });

    await box.step('argo_sync root');
    await eventually(async () =>
      expect((await box.driver.send('GET', `${applicationsUrl}/${child}`)).status).toBe(404),
    );
    expect([...(await liveObjects(box)).keys()].sort()).toEqual(['kept', 'kube-root-ca.crt', 'other']);
  });

  test("a plugin's source, and an Application for another cluster, are not compared", async () => {
    const box = await checkout();
    const specs = {
      plugin: { source: { plugin: { name: 'secrets' } } },
      // Argo CD knows no cluster of this name, so it connects to none.
      remote: { destination: { name: 'staging', namespace: box.namespace } },
    };
    for (const [name, spec] of Object.entries(specs)) {
      box.write(`${name}/map.yaml`, configMap(name));
      await box.driver.must('POST', applicationsUrl, writeApplication(box, name, spec));
    }
    const [plugin, remote] = await Promise.all(
      Object.keys(specs).map((name) => cli(box, ['diff', name, '--format=json'])),
    );
    const unchecked = (text) => ({
      objects: [],
      findings: [{ code: 'unchecked', message: expect.stringContaining(text) }],
    });
    expect(plugin.json()).toMatchObject(unchecked('A plugin renders it'));
    expect(remote.json()).toMatchObject(unchecked('deploys to another cluster'));
  });

  const seeds = Array.from({ length: Math.ceil(histories / together) }, (_, round) => firstSeed + round);
  test.for(seeds)('generated histories, seed %i', { timeout: 400_000 }, async (seed) => {
    const numRuns = Math.min(together, histories - (seed - firstSeed) * together);
    const sampled = fc.sample(fc.noBias(history(syncsInHistory)), { seed, numRuns });
    await play(await checkout(), Object.fromEntries(sampled.map((each, index) => [`h${index}`, each])), count);
    if (histories >= together) console.log(JSON.stringify(tally));
  });

  test.concurrent.for(scenarios('sets-deleted'))('deleted: $about', async (scenario) => {
    await playScenario(await checkout(), scenario);
  });

  const timeout = 200_000 + deletedSets * 10_000;
  test.concurrent(`deleted: ${deletedSets} generated Applications and as many Helm releases`, { timeout }, async () => {
    const outcomes = [];
    for (let done = 0; done < deletedSets; done += deletedTogether) {
      const round = { seed: firstSeed + done, count: Math.min(deletedTogether, deletedSets - done) };
      outcomes.push(...(await deleteGeneratedSets(await checkout(), round)));
    }
    const met = (fate) => outcomes.filter(({ real }) => real === fate).length;
    const fates = Object.fromEntries(['deleted', 'terminating', 'orphaned', 'kept'].map((fate) => [fate, met(fate)]));
    const racing = outcomes.filter(({ otherwise }) => otherwise.length > 0).length;
    console.log('Deleted sets:', JSON.stringify({ objects: outcomes.length, ...fates, racing }));
    expect(Math.min(fates.deleted, fates.kept)).toBeGreaterThan(deletedSets);
    // A preview that called everything a race would agree with anything.
    expect(racing / outcomes.length).toBeLessThan(0.1);
  });
});

const nameOf = ({ metadata }) => metadata.name;
const actionsIn = ({ objects }) => Object.fromEntries(objects.map(({ object, action }) => [object.name, action]));

async function defineWidgets({ driver }) {
  const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: widgetSchema } }];
  await driver.must('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
    metadata: { name: `widgets.${widgetGroup}` },
    spec: { group: widgetGroup, scope: 'Namespaced', names: { kind: 'Widget', plural: 'widgets' }, versions },
  });
  await eventually(() => driver.must('GET', `/openapi/v3/apis/${widgetGroup}/v1`));
}

/** Takes the histories through their syncs side by side, and compares each sync with its predictions. Gives what the last did. */
async function play(box, named, count) {
  const states = Object.entries(named).map(([name, { slots, policy, steps }]) => {
    count('histories');
    return { name, policy, steps, slots: slots.map((slot, index) => ({ ...slot, name: `${name}-o${index}` })) };
  });
  let fates;
  for (let round = 0; round <= states[0].steps.length; round++) {
    await Promise.all(states.map((state) => advance(box, state, state.steps[round - 1])));
    const applications = states.map((state) => write(box, state));
    const [admin, viewer, before] = await Promise.all([
      prediction(box, 'admin'),
      prediction(box, 'viewer'),
      liveObjects(box),
    ]);
    const operations = await sync(box, applications);
    const after = await liveObjects(box);
    fates = states.map((state, index) =>
      compare({ ...state, round, admin, viewer, before, after, operation: operations[index] }, count),
    );
  }
  await Promise.all(
    (await liveApplications(box)).map(({ metadata }) =>
      box.driver.must('DELETE', `${applicationsUrl}/${metadata.name}`),
    ),
  );
  return fates;
}

async function advance(box, state, { edits = [], meddlings = [], policy = state.policy } = {}) {
  state.policy = policy;
  for (const [index, what] of meddlings) await meddle(box, state.slots[index], what);
  for (const [index, edit] of edits) applyEdit(state.slots[index], edit);
}

function write(box, { name, slots, policy }) {
  box.write(`${name}/.keep`, '');
  for (const slot of slots) {
    const file = `${name}/${slot.name}.yaml`;
    if (slot.isWritten) box.write(file, stringify(manifestOf(slot), { version: '1.1', aliasDuplicateObjects: false }));
    else rmSync(path.join(box.dir, file), { force: true });
  }
  return writeApplication(box, name, specOf(policy));
}

/** The server refuses some of these, where the object is not there or is there already. The history goes on. */
async function meddle(box, slot, what) {
  const { kind, name } = slot;
  const url = urlOf(box, slot);
  const patchType = kind === 'Widget' ? mergePatch : 'application/strategic-merge-patch+json';
  const labelled = (labels) => ({ apiVersion: kinds[kind].apiVersion, kind, metadata: { name, labels } });
  const spared = { metadata: { annotations: { 'argocd.argoproj.io/sync-options': 'Prune=false' } } };
  const twin = manifestOf({ ...slot, size: 9, extra: true, isInvalid: false, hook: undefined, options: undefined });
  const request = {
    patch: ['PATCH', `${url}?fieldManager=operator`, kinds[kind].patch ?? labelled({ size: '77' }), patchType],
    scale: ['PATCH', `${url}/scale?fieldManager=operator`, { spec: { replicas: 3 } }, mergePatch],
    kubectl: ['PATCH', `${url}?fieldManager=kubectl-client-side-apply`, labelled({ legacy: 'yes' }), mergePatch],
    'server-side apply': [
      'PATCH',
      `${url}?fieldManager=hotfix&force=true`,
      labelled({ size: '5', hotfix: 'yes' }),
      'application/apply-patch+yaml',
    ],
    delete: ['DELETE', `${url}?propagationPolicy=Background`],
    spare: ['PATCH', `${url}?fieldManager=kubectl-annotate`, spared, mergePatch],
    twin: ['POST', `${urlOf(box, { kind })}?fieldManager=kubectl-client-side-apply`, twin],
  }[what];
  await box.driver.send(...request);
  // A claim goes only once its controller has taken the finalizer off.
  if (what === 'delete') await eventually(async () => expect((await box.driver.send('GET', url)).status).toBe(404));
}

function compare({ slots, policy, round, admin, viewer, before, after, operation }, count) {
  const results = operation.syncResult?.resources ?? [];
  const failures = results.filter(({ status, hookPhase }) => status === 'SyncFailed' || hookPhase === 'Failed');
  count('syncs');
  const hasFailed = operation.phase !== 'Succeeded';
  if (hasFailed) count('syncs refused');
  // An object that Argo CD cannot compare stops the sync before it begins, and the error names none.
  if (hasFailed && failures.length === 0) {
    const refused = (said) => slots.filter(({ name }) => said.get(name)?.refusal);
    for (const said of [admin, viewer]) expect.soft(refused(said), operation.message).not.toEqual([]);
  }

  return slots.map((slot) => {
    const { name, isWritten } = slot;
    const [old, now] = [before.get(name), after.get(name)];
    const own = results.filter((each) => each.name === name);
    const failure = failures.find((each) => each.name === name);
    const isHook = own.some(({ hookType }) => hookType);
    const action = actionBetween(old, now, { isWritten, isHook });
    const isTouched = old?.metadata.uid !== now?.metadata.uid;
    // A refusal in the dry run or in an earlier phase keeps the sync from getting this far.
    if (hasFailed && own.length === 0 && !isTouched && (isWritten || old)) {
      count('held up');
      return 'held up';
    }
    // What is in neither the files nor the controller's result is no part of the Application.
    const isStranger = !isWritten && own.length === 0 && !isTouched && !isMember(old);
    // Whether or not another takes its place, the object is gone.
    const actionOfRefusal = old && isTouched && !isHook ? 'recreate' : undefined;
    const real = {
      refused: failure !== undefined,
      action: isStranger ? undefined : failure ? actionOfRefusal : action,
      content: action === 'update' && !failure ? contentOf(now) : undefined,
    };
    if (real.refused || real.action) count(real.refused ? 'refused' : real.action);

    for (const [user, said] of Object.entries({ admin: admin.get(name), viewer: viewer.get(name) })) {
      // Only a dry run knows what validation refuses, and so what Force=true then deletes.
      if (user === 'viewer' && restsOnValidation(slot, old, real, failure) && !said?.refusal) {
        count('beyond the viewer');
        continue;
      }
      const predicted = {
        refused: said?.refusal !== undefined,
        action: said?.refusal && said.action !== 'recreate' ? undefined : said?.action,
        content: said?.action === 'update' && !said.refusal ? contentOf(said.after) : undefined,
      };
      const context = JSON.stringify({ user, round, slot, policy, said, own, old });
      expect.soft(predicted, context).toEqual(real);
    }
    return [real.refused && 'refused', real.action].filter(Boolean).join(' ');
  });
}

function isMember(object) {
  const { annotations = {} } = object?.metadata ?? {};
  const isHook = annotations['argocd.argoproj.io/hook'] ?? annotations['helm.sh/hook'];
  return annotations['argocd.argoproj.io/tracking-id'] !== undefined && !isHook;
}

function restsOnValidation({ options }, old, { action }, failure) {
  if (failure) return /is invalid|Invalid value/.test(failure.message);
  const inForce = `${options} ${old?.metadata.annotations?.['argocd.argoproj.io/sync-options']}`;
  return action === 'recreate' && inForce.includes('Force=true') && !inForce.includes('Replace=true');
}
