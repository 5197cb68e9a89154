import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import v8 from 'node:v8';
import vm from 'node:vm';
import pLimit from 'p-limit';
import { bin } from '../../package.json';
import { previewLines } from '../../server/src/cli/owners/preview-report';
import { treeLines } from '../../server/src/cli/owners/tree-report';
import { openSnapshot } from '../../server/src/cluster/snapshot';
import { Owners } from '../../server/src/engine/owners/owners';
import { configMap, create, ownersOf, referenceTo } from '../engine/owners/lab';
import { productRequests } from '../support/audit';
import type { Plane } from '../support/control-plane';
import { type Programs, projectRoot } from '../support/programs';
import { createSandbox } from '../support/sandbox';
import type { Result } from './measure';

/** Needs a build. */
export async function benchOwners(plane: Plane, programs: Programs): Promise<Result[]> {
  const dir = mkdtempSync(path.join(os.tmpdir(), 'kube-ownership-bench-'));
  try {
    return [
      ...(await largeNamespace(plane, programs)),
      ...(await growth(dir, 'a snapshot of 100,000 objects', 100_000, (i) => Math.floor((i - 1) / 20))),
      ...(await growth(dir, 'a chain 10,000 deep', 10_000, (i) => i - 1)),
    ];
  } finally {
    rmSync(dir, { recursive: true });
  }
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

/** One tree of 10,000 objects, nearly a third of them Pods, which are read twice: for the graph and for readiness. */
async function largeNamespace(plane: Plane, programs: Programs): Promise<Result[]> {
  const box = await createSandbox(plane, programs);
  await box.bash('until kubectl get serviceaccount default; do sleep 0.1; done');
  const limit = pLimit(16);
  const times = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => limit(make, i)));
  const leaves = [
    ['ConfigMap', { data: { settings: 'x'.repeat(500) } }],
    ['Secret', { stringData: { password: 'x'.repeat(100) } }],
    ['Pod', { spec: { containers: [{ name: 'app', image: 'nginx:1.25' }] } }],
  ];
  const root = await create(box, configMap, { name: 'root' });
  const branches = await times(99, (i) =>
    create(box, configMap, { name: `branch-${i}`, ownerReferences: [referenceTo(root)] }),
  );
  await times(9900, (i) => {
    const [kind, content] = leaves[Math.floor(i / 100) % leaves.length];
    return create(
      box,
      { apiVersion: 'v1', kind },
      { name: `leaf-${i}`, ownerReferences: [referenceTo(branches[i % 99])] },
      content,
    );
  });

  const listable = await box.bash('kubectl api-resources --verbs=list --namespaced -o name');
  const kinds = listable.split('\n').filter((kind) => kind && !kind.startsWith('events'));
  const theirs = await medianTime(() => box.bash(`kubectl get ${kinds.join(',')} -o json > /dev/null`));
  const tree = `node '${path.join(projectRoot, bin['kube-ownership'])}' tree configmap/root --all`;
  const ours = await medianTime(() => box.bash(`test "$(${tree} | wc -l)" -eq 10000`));

  const view = ownersOf(box).view(() => {});
  await view.show({ namespace: box.namespace });
  const requests = () => productRequests(plane).filter(({ verb }) => verb !== 'watch').length;
  const before = requests();
  for (const branch of branches) view.outline.children(view.outline.pathTo(branch.metadata.uid), Date.now());
  await box.bash('kubectl get configmap root');
  const sent = requests() - before;
  view.close();

  return [
    {
      work: '`tree` of 10,000 objects, whole process',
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
async function growth(dir: string, title: string, size: number, ownerOf: (i: number) => number): Promise<Result[]> {
  const root = { ...configMap, namespace: 'shop', name: 'object-0' };
  const [quarter, full] = [size / 4, size].map((count) => writeSnapshot(dir, count, ownerOf));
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

function writeSnapshot(dir: string, count: number, ownerOf: (i: number) => number): string {
  const identity = (i) => ({ name: `object-${i}`, uid: `00000000-0000-4000-8000-${String(i).padStart(12, '0')}` });
  const items = Array.from({ length: count }, (_, i) => ({
    ...configMap,
    metadata: {
      ...identity(i),
      namespace: 'shop',
      resourceVersion: String(i),
      creationTimestamp: '2025-01-01T00:00:00Z',
      ownerReferences:
        i === 0 ? [] : [{ ...configMap, ...identity(ownerOf(i)), controller: true, blockOwnerDeletion: true }],
      managedFields: [{ manager: 'operator', operation: 'Update', fieldsV1: { 'f:data': { 'f:settings': {} } } }],
    },
    data: { settings: 'x'.repeat(100) },
  }));
  const file = path.join(dir, `${count}.json`);
  writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  return file;
}

function megabytesInUse(): number {
  v8.setFlagsFromString('--expose-gc');
  vm.runInNewContext('gc')();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}
