import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { localOutcome } from '../../../server/src/core/apply/local-outcome';
import { inferShape } from '../../../server/src/core/blame/inferred-shape';
import { findingsOnObject } from '../../../server/src/core/findings/registry';
import { planApply } from '../../../server/src/core/tools/choose';
import { noRecords } from '../../../server/src/core/tools/records';
import { Owners } from '../../../server/src/engine/owners/owners';
import { describeWith, sandbox } from '../../support/cluster';
import { eventually } from '../../support/eventually';
import {
  clusterOf,
  clusterRole,
  collectorCaughtUp,
  configMap,
  create,
  ownersOf,
  ownersOfSnapshot,
  patchMetadata,
  referenceTo,
  urlOf,
} from './lab';

const manifestOf = (box, ownerReferences, type = configMap) => ({
  ...type,
  metadata:
    type === configMap
      ? { name: 'subject', namespace: box.namespace, ownerReferences }
      : { name: box.namespace, ownerReferences },
});

async function findings(box, manifest, live?, owners = ownersOf(box)) {
  const resource = await clusterOf(box).resource(manifest.apiVersion, manifest.kind);
  const references = await owners.factsFor(manifest, live, resource);
  const input = { manifest, live, shape: inferShape(manifest) };
  const plan = planApply({ ...input, choice: { applier: 'server-side' }, records: noRecords });
  return findingsOnObject({ ...input, plan, outcome: localOutcome({}), invocation: {}, history: [], references });
}
const brief = (found) =>
  found.map(({ code, severity, pointer }) => `${code} ${severity} ${pointer.slice(2).join('.')}`.trim());

/** What the cluster really does with the manifest. */
async function reality(box, manifest) {
  const { status } = await box.driver.send(
    'PATCH',
    `${urlOf(manifest)}?fieldManager=gitops`,
    manifest,
    'application/apply-patch+yaml',
  );
  if (status >= 400) return 'refused';
  for (let i = 0; i < 3; i++) await collectorCaughtUp(box, [configMap, clusterRole]);
  return (await box.driver.send('GET', urlOf(manifest))).status === 404 ? 'deleted' : 'stays';
}

const cases = {
  'a valid owner': [(a) => [a], [], 'stays'],
  'a stale uid': [(a) => [{ ...a, uid: randomUUID() }], ['owner-uid-mismatch error 0.uid'], 'deleted'],
  'the right uid under a wrong name': [(a) => [{ ...a, name: 'typo' }], ['owner-missing error 0.name'], 'deleted'],
  'a stale uid beside a valid owner': [
    (a, b) => [a, { ...b, uid: randomUUID() }],
    ['owner-uid-mismatch warning 1.uid'],
    'stays',
  ],
  'an owner in another namespace': [(_a, _b, foreign) => [foreign], ['owner-cross-namespace error 0.name'], 'deleted'],
  'two controllers': [
    (a, b) => [a, b].map((each) => ({ ...each, controller: true })),
    ['owner-multiple-controllers error 1.controller'],
    'refused',
  ],
  'no uid': [(a) => [{ ...a, uid: undefined }], ['rejected error 0.uid'], 'refused'],
  'a kind that is not served': [
    (a) => [{ ...a, apiVersion: 'example.com/v9' }],
    ['owner-scope warning 0.kind'],
    'stays',
  ],
};

describeWith()('ownerReferences in a manifest', () => {
  it.concurrent.for(Object.entries(cases))('%s', async ([, [referencesFrom, expected, outcome]]) => {
    const [box, other] = [await sandbox(), await sandbox()];
    const objects = [
      await create(box, configMap, { name: 'a' }),
      await create(box, configMap, { name: 'b' }),
      await create(other, configMap, { name: 'a' }),
    ];
    const manifest = manifestOf(box, referencesFrom(...objects.map((object) => referenceTo(object))));
    expect(brief(await findings(box, manifest))).toEqual(expected);
    await eventually(async () => expect(await reality(box, manifest)).toBe(outcome));
  });

  it('says that a stale uid passes the dry run and costs the object, and its fix saves it', async () => {
    const box = await sandbox();
    const owner = await create(box, configMap, { name: 'a' });
    const [{ message, fixes }] = await findings(box, manifestOf(box, [referenceTo(owner, { uid: randomUUID() })]));
    expect(message).toContain(
      'The apply and its dry run will succeed, and then the garbage collector will delete this object.',
    );
    expect(fixes[0].edits).toEqual([{ set: ['metadata', 'ownerReferences', 0, 'uid'], value: owner.metadata.uid }]);
  });

  it('warns of a namespaced owner on a cluster-scoped object', async () => {
    const box = await sandbox();
    const manifest = manifestOf(box, [{ ...configMap, name: 'none', uid: randomUUID() }], clusterRole);
    expect(brief(await findings(box, manifest))).toEqual(['owner-scope warning 0.kind']);
    expect(await reality(box, manifest)).toBe('stays');
  });

  it('warns of a cycle and of a self-reference', async () => {
    const box = await sandbox();
    const live = await create(box, configMap, { name: 'subject' });
    const child = await create(box, configMap, { name: 'child', ownerReferences: [referenceTo(live)] });
    const grandchild = await create(box, configMap, { name: 'grandchild', ownerReferences: [referenceTo(child)] });
    const found = await findings(box, manifestOf(box, [referenceTo(grandchild), referenceTo(live)]), live);
    expect(brief(found)).toEqual(['owner-cycle warning 0.name', 'owner-cycle warning 1.name']);
    expect(found[0].message).toContain(
      'ConfigMap/grandchild, which is owned by ConfigMap/child, which is owned by this object',
    );
  });

  it("points a controller's object at the root, and counts that controller against a second", async () => {
    const box = await sandbox();
    const controlledBy = (owner) => [referenceTo(owner, { controller: true })];
    const root = await create(box, configMap, { name: 'root' });
    const middle = await create(box, configMap, { name: 'middle', ownerReferences: controlledBy(root) });
    const live = await create(box, configMap, { name: 'subject', ownerReferences: controlledBy(middle) });
    const [note] = await findings(box, manifestOf(box, undefined), live);
    expect(note).toMatchObject({
      code: 'controller-owned',
      message: expect.stringContaining('Edit ConfigMap/root instead'),
    });

    const rival = manifestOf(box, controlledBy(root));
    expect(brief(await findings(box, rival, live))).toContain('owner-multiple-controllers error 0.controller');
    expect(await reality(box, rival)).toBe('refused');

    await patchMetadata(box, root, { ownerReferences: [referenceTo(live)] });
    expect((await ownersOf(box).chainOf(live)).map(({ name }) => name)).toEqual(['middle', 'root']);
  });

  it('is unchecked where the owner may not be read, or was only left out of a snapshot', async () => {
    const box = await sandbox();
    const ownerReferences = [referenceTo(await create(box, { apiVersion: 'v1', kind: 'Secret' }, { name: 'a' }))];
    const live = await create(box, configMap, { name: 'subject', ownerReferences });
    for (const owners of [ownersOf(box, 'nobody'), await ownersOfSnapshot(box)])
      expect(brief(await findings(box, manifestOf(box, ownerReferences), live, owners))).toEqual([
        'unchecked information 0.name',
      ]);
  });

  it('asks nothing about an object without references, and once about one with', async () => {
    const box = await sandbox();
    const owner = await create(box, configMap, { name: 'a' });
    const cluster = clusterOf(box);
    const asked = [];
    const owners = new Owners({ ...cluster, get: (address) => (asked.push(address.name), cluster.get(address)) });
    await findings(box, manifestOf(box, undefined), owner, owners);
    expect(asked).toEqual([]);
    await Promise.all([1, 2, 3].map(() => findings(box, manifestOf(box, [referenceTo(owner)]), undefined, owners)));
    expect(asked).toEqual(['a']);
  });
});
