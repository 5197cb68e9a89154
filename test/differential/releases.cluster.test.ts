import { rmSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseAllDocuments, stringify } from 'yaml';
import { cli } from '../support/cli-in-process';
import { describeWith, plane, programs, sandbox } from '../support/cluster';
import { createSandbox } from '../support/sandbox';
import { bodyOf, edit, firstSlots, history, templateOf } from './releases-histories';

const rounds = Number(process.env.KUBE_OWNERSHIP_TEST_RELEASE_ROUNDS ?? 1);
const firstSeed = Number(process.env.KUBE_OWNERSHIP_TEST_SEED ?? 1);
const upgradesInHistory = 5;
const group = 'releases.example.com';

const courses = {
  'Helm 3': { program: 'helm3', flags: '' },
  'Helm 4, server-side': { program: 'helm', flags: '' },
  'Helm 4, client-side': { program: 'helm', flags: '--server-side=false' },
};

describeWith('helm', 'helm3')('whole releases against the real Helm', () => {
  const tally = { upgrades: 0, refused: 0, none: 0, create: 0, update: 0, delete: 0, leave: 0 };
  beforeAll(defineWidgets);
  afterAll(() => rounds > 1 && console.log(tally));

  const seeds = Array.from({ length: rounds }, (_, round) => firstSeed + round);
  test.for(seeds.flatMap((seed) => Object.keys(courses).map((name) => [name, seed])))(
    '%s, seed %i',
    async ([name, seed]) => {
      const { program, flags } = courses[name];
      const box = await createSandbox(plane, { ...programs, helm: programs[program] });
      const [steps] = fc.sample(fc.noBias(history(upgradesInHistory)), {
        seed: seed * 10 + Object.keys(courses).indexOf(name),
        numRuns: 1,
      });
      const slots = firstSlots();
      const commit =
        'git add -A; git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m change';
      writeChart(box, slots);
      await box.bash(`git init -q; ${commit}; helm install shop chart -f prod.yaml ${flags}`);

      for (const [index, step] of steps.entries()) {
        for (const change of step) edit(slots[change.slot], change.edit);
        writeChart(box, slots);
        for (const { slot, meddling } of step) if (meddling) await meddle(box, slots[slot], meddling);

        // Every other prediction is the local model's alone.
        const user = `--kubeconfig=${box.kubeconfig(index % 2 ? 'viewer' : 'admin')}`;
        const { objects, findings } = (
          await cli(box, ['diff', 'chart', '-n', box.namespace, '--format=json', user])
        ).json();
        const [before, held] = await Promise.all([liveObjects(box), heldBy(box)]);
        const real = await box.run('bash', ['-ec', `${commit}; helm upgrade shop chart -f prod.yaml`]);

        const context = JSON.stringify({ index, step, findings, complaint: real.stderr });
        const codes = findings.map(({ code }) => code);
        expect(codes, context).not.toContain('unchecked');
        expect(codes.includes('conflict') || codes.includes('rejected'), context).toBe(real.status !== 0);
        tally.upgrades++;
        if (real.status !== 0) {
          tally.refused++;
          await clearTheWay(box, findings);
          continue;
        }
        const actions = actionsBetween(before, await liveObjects(box), held, await heldBy(box));
        const predicted = objects.map(({ object, action }) => [`${object.kind}/${object.name}`, action]);
        expect(Object.fromEntries(predicted), context).toEqual(actions);
        for (const action of Object.values(actions)) tally[action]++;
      }
    },
  );
});

async function defineWidgets() {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `widgets.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  };
  await (
    await sandbox()
  ).bash(`kubectl apply -f -; kubectl wait --for=condition=established crd/widgets.${group}`, JSON.stringify(crd));
}

function writeChart(box, slots) {
  box.write('chart/Chart.yaml', 'apiVersion: v2\nname: generated\nversion: 1.0.0\n');
  const values = slots.map(({ enabled, name, size, keep }, index) => [`slot${index}`, { enabled, name, size, keep }]);
  box.write('prod.yaml', stringify(Object.fromEntries(values)));
  for (const [index, slot] of slots.entries()) {
    const file = `chart/templates/slot${index}.yaml`;
    if (slot.isWritten) box.write(file, templateOf(slot, index, group));
    else rmSync(path.join(box.dir, file), { force: true });
  }
}

const typeOf = (kind: string) => (kind === 'Widget' ? `widgets.${group}` : kind);

/** A command fails where the object is not there, or is there already. The history goes on without it. */
async function meddle(box, { kind, name }, what) {
  const target = `${typeOf(kind)}/${name}`;
  const [apiVersion, body] = bodyOf(kind, '77', group);
  const marks = `, labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: ${box.namespace}}`;
  const twin = (more: string) =>
    `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: ${name}${more}}\n${body}\n`;
  const [command, input] = {
    'keep by hand': [`annotate ${target} helm.sh/resource-policy=keep`],
    'edit by hand': [`label ${target} size=by-hand --overwrite`],
    'delete by hand': [`delete ${target}`],
    'adoptable twin': ['create -f -', twin(marks)],
    'foreign twin': ['create -f -', twin('')],
  }[what];
  await box.run('kubectl', command.split(' '), { input });
}

/** Deletes what stood in an upgrade's way, so that the history does not end there. */
async function clearTheWay(box, findings) {
  const refused = findings.filter(({ code }) => code === 'conflict' || code === 'rejected');
  await box.bash(
    `kubectl delete --ignore-not-found ${refused.map(({ object }) => `${typeOf(object.kind)}/${object.name}`).join(' ')}`,
  );
}

/** What the deployed revision's manifest holds. */
async function heldBy(box): Promise<string[]> {
  const { items } = await box.driver.must(
    'GET',
    `/api/v1/namespaces/${box.namespace}/secrets?labelSelector=status%3Ddeployed`,
  );
  const manifest = await box.bash(`helm get manifest shop --revision ${items[0].metadata.labels.version}`);
  return parseAllDocuments(manifest)
    .flatMap((document) => document.toJS() ?? [])
    .map(({ kind, metadata }) => `${kind}/${metadata.name}`);
}

/** Each object as far as an upgrade can change it, with the owners of its one value. */
async function liveObjects(box): Promise<Map<string, string>> {
  const types = `configmaps,secrets,deployments,persistentvolumeclaims,widgets.${group}`;
  const { items } = JSON.parse(await box.bash(`kubectl get ${types} -o json --show-managed-fields`));
  const entries = items
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map(({ kind, metadata: { name, uid, labels, annotations, managedFields }, spec, data }) => {
      const owners = managedFields
        .filter(({ fieldsV1 }) => /"f:(size|minReadySeconds|helm.sh\/resource-policy)"/.test(JSON.stringify(fieldsV1)))
        .map(({ manager }) => manager);
      const policy = annotations?.['helm.sh/resource-policy'];
      return [`${kind}/${name}`, JSON.stringify([uid, labels?.size, policy, spec, data, [...new Set(owners)].sort()])];
    });
  return new Map(entries);
}

function actionsBetween(before: Map<string, string>, after: Map<string, string>, held: string[], holds: string[]) {
  const applied = holds.map((key) => [
    key,
    !before.has(key) ? 'create' : before.get(key) === after.get(key) ? 'none' : 'update',
  ]);
  const left = held
    .filter((key) => !holds.includes(key) && before.has(key))
    .map((key) => [key, after.has(key) ? 'leave' : 'delete']);
  return Object.fromEntries([...applied, ...left]) as Record<string, string>;
}
