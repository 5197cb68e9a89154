import { writeFileSync } from 'node:fs';
import path from 'node:path';
import v8 from 'node:v8';
import vm from 'node:vm';
import pLimit from 'p-limit';
import { bin } from '../../package.json';
import { previewLines } from '../../server/src/cli/owners/preview-report';
import { treeLines } from '../../server/src/cli/owners/tree-report';
import { openSnapshot } from '../../server/src/cluster/snapshot';
import { Owners } from '../../server/src/engine/owners/owners';
import { configMap, create, idOf, ownersOf, referenceTo, urlOf } from '../engine/owners/lab';
import { productRequests } from '../support/audit';
import { scratch } from '../support/cli';
import type { Plane } from '../support/control-plane';
import { startGitOpsPlane } from '../support/gitops';
import { type Programs, projectRoot } from '../support/programs';
import { createSandbox } from '../support/sandbox';
import type { Result } from './measure';
import { application, helmRelease, kustomization, recordOf } from './owner-sets';

/** Needs a build. */
export async function benchOwners(plane: Plane, programs: Programs): Promise<Result[]> {
  const twentyEach = (i: number) => Math.floor((i - 1) / 20);
  return [
    ...(await largeNamespace(plane, programs, '10,000 objects', fillWithOwners)),
    ...(await growth('a snapshot of 100,000 objects', 100_000, (count) => owned(count, twentyEach))),
    ...(await growth('a chain 10,000 deep', 10_000, (count) => owned(count, (i) => i - 1))),
  ];
}

/** The same goals, where sets hold the objects. */
export async function benchSetTree(programs: Programs): Promise<Result[]> {
  const plane = await startGitOpsPlane(programs);
  return largeNamespace(plane, programs, '10,000 objects in 100 sets', fillWithSets).finally(() => plane.stop());
}

export function benchSetSnapshot(): Promise<Result[]> {
  return growth('a snapshot of 100,000 objects in 1,000 sets', 100_000, inSets);
}

const seconds = (milliseconds: number) => `${(milliseconds / 1000).toFixed(2)} s`;

async function medianTime(work: () => Promise<unknown>): Promise<number> {
  const times = [];
  for (let run = 0; run < 3; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[1];
}

const limit = pLimit(16);
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => limit(make, i)));

/** Nearly a third of them are Pods, which are read twice: for the graph and for readiness. */
function leafOf(i: number) {
  const [kind, content] = [
    ['ConfigMap', { data: { settings: 'x'.repeat(500) } }],
    ['Secret', { stringData: { password: 'x'.repeat(100) } }],
    ['Pod', { spec: { containers: [{ name: 'app', image: 'nginx:1.25' }] } }],
  ][Math.floor(i / 100) % 3];
  return { type: { apiVersion: 'v1', kind }, content };
}

async function fillWithOwners(box) {
  const root = await create(box, configMap, { name: 'root' });
  const branches = await times(99, (i) =>
    create(box, configMap, { name: `branch-${i}`, ownerReferences: [referenceTo(root)] }),
  );
  await times(9900, (i) => {
    const { type, content } = leafOf(i);
    return create(box, type, { name: `leaf-${i}`, ownerReferences: [referenceTo(branches[i % 99])] }, content);
  });
  return { root: 'configmap/root', branches };
}

/** A Kustomization of 33 Kustomizations, 33 Applications and 33 HelmReleases, each with 100 members. */
async function fillWithSets(box) {
  const { namespace } = box;
  const post = ({ apiVersion, kind, metadata, ...rest }) => create(box, { apiVersion, kind }, metadata, rest);
  async function declare(tool, metadata, members) {
    const { status, ...body } = tool.body(members);
    const head = await post({ ...tool.type, metadata, ...body, status });
    if (tool === helmRelease) await post(recordOf(metadata, members));
    if (tool === kustomization) await box.driver.must('PUT', `${urlOf(head)}/status`, { ...head, status });
    return head;
  }

  const root = { name: 'root', namespace };
  const branches = await times(99, async (branch) => {
    const tool = [kustomization, application, helmRelease][branch % 3];
    const set = { name: `branch-${branch}`, namespace };
    const members = Array.from({ length: 100 }, (_, turn) => {
      const [name, { type, content }] = [`leaf-${branch + 99 * turn}`, leafOf(branch + 99 * turn)];
      return { ...type, metadata: { name, namespace, ...tool.marks(set, { ...type, name }) }, ...content };
    });
    for (const member of members) await post(member);
    return declare(tool, { ...set, ...kustomization.marks(root) }, members);
  });
  await declare(kustomization, root, branches);
  return { root: 'kustomization/root', branches };
}

/** One tree with 99 branches and 9,900 leaves. */
async function largeNamespace(plane: Plane, programs: Programs, title: string, fill): Promise<Result[]> {
  const box = await createSandbox(plane, programs);
  await box.bash('until kubectl get serviceaccount default; do sleep 0.1; done');
  const { root, branches } = await fill(box);

  const listable = await box.bash('kubectl api-resources --verbs=list --namespaced -o name');
  const kinds = listable.split('\n').filter((kind) => kind && !kind.startsWith('events'));
  const theirs = await medianTime(() => box.bash(`kubectl get ${kinds.join(',')} -o json > /dev/null`));
  const tree = `node '${path.join(projectRoot, bin['kube-ownership'])}' tree ${root} --all`;
  const ours = await medianTime(() => box.bash(`test "$(${tree} | grep -cE '/(root|branch-|leaf-)')" -eq 10000`));

  const view = ownersOf(box).view(() => {});
  await view.show({ namespace: box.namespace });
  const requests = () => productRequests(plane).filter(({ verb }) => verb !== 'watch').length;
  const before = requests();
  for (const branch of branches) view.outline.children(view.outline.pathTo(branch.metadata.uid), Date.now());
  await box.bash(`kubectl get ${root}`);
  const sent = requests() - before;
  view.close();

  return [
    {
      work: `\`tree\` of ${title}, whole process`,
      ours: seconds(ours),
      reference: `${seconds(theirs)} for \`kubectl get\` of all kinds but events`,
      goal: 'half the time',
      met: ours <= theirs / 2,
    },
    {
      work: 'Expanding 99 nodes of that tree',
      ours: `${sent} requests`,
      reference: '',
      goal: 'no request',
      met: sent === 0,
    },
  ];
}

/** Loads a snapshot, prints its tree and previews all three policies, at a quarter of the size and in full. */
async function growth(title: string, size: number, itemsOf): Promise<Result[]> {
  const { dir } = scratch();
  const root = idOf(itemsOf(1)[0]);
  const [quarter, full] = [size / 4, size].map((count) => writeSnapshot(dir, itemsOf(count)));
  const timeOf = (file: string) =>
    medianTime(async () => {
      const owners = new Owners(await openSnapshot(file));
      treeLines(await owners.tree(root), Date.now(), true);
      previewLines(await owners.previewDeletion(root), true);
    });
  const [small, large] = [await timeOf(quarter), await timeOf(full)];

  const before = megabytesInUse();
  const owners = new Owners(await openSnapshot(full));
  const tree = await owners.tree(root);
  const held = megabytesInUse() - before;
  if (tree.family.members.size !== size || !(await owners.candidates(root, 'shop')).length)
    throw new Error('The tree is incomplete');

  return [
    {
      work: `Tree and preview of ${title}`,
      ours: seconds(large),
      reference: `${seconds(small)} at a quarter of the size`,
      goal: 'linear: under 6 times as long',
      met: large < 6 * small,
    },
    {
      work: `Memory for ${title}, with its graph`,
      ours: `${Math.round(held)} MB`,
      reference: '',
      goal: 'under 300 MB',
      met: held < 300,
    },
  ];
}

const identity = (i) => ({ name: `object-${i}`, uid: `00000000-0000-4000-8000-${String(i).padStart(12, '0')}` });

function item(i: number, metadata: object) {
  return {
    ...configMap,
    metadata: {
      ...identity(i),
      namespace: 'shop',
      resourceVersion: String(i),
      creationTimestamp: '2025-01-01T00:00:00Z',
      managedFields: [{ manager: 'operator', operation: 'Update', fieldsV1: { 'f:data': { 'f:settings': {} } } }],
      ...metadata,
    },
    data: { settings: 'x'.repeat(100) },
  };
}

function owned(count: number, ownerOf: (i: number) => number) {
  const ownerAt = (i) => ({ ...configMap, ...identity(ownerOf(i)), controller: true, blockOwnerDeletion: true });
  return Array.from({ length: count }, (_, i) => item(i, { ownerReferences: i === 0 ? [] : [ownerAt(i)] }));
}

/** Kustomizations of 100 members each. The first hundredth of the objects are Kustomizations themselves. */
function inSets(count: number) {
  const marksAt = (i) => kustomization.marks({ ...identity(Math.floor((i - 1) / 100)), namespace: 'shop' });
  const items = Array.from({ length: count }, (_, i) => item(i, i === 0 ? {} : marksAt(i)));
  for (let i = Math.ceil(count / 100) - 1; i >= 0; i--) {
    const members = items.slice(100 * i + 1, 100 * i + 101);
    items[i] = { ...kustomization.type, metadata: items[i].metadata, ...kustomization.body(members) };
  }
  return items;
}

function writeSnapshot(dir: string, items: object[]): string {
  const file = path.join(dir, `${items.length}.json`);
  writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  return file;
}

function megabytesInUse(): number {
  v8.setFlagsFromString('--expose-gc');
  vm.runInNewContext('gc')();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}
