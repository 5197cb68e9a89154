import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applicationOf } from '../../../server/src/core/appliers/argocd';
import { noRecords, planApply } from '../../../server/src/core/appliers/choose';
import { applierNames } from '../../../server/src/core/appliers/plan';
import { predict } from '../../../server/src/core/appliers/predict';
import { update } from '../../../server/src/core/apply/update';
import { builtinShape } from '../../../server/src/core/fields/builtin';
import { formatPath } from '../../../server/src/core/fields/path';
import { lastAppliedAnnotation } from '../../../server/src/core/object';

const shape = builtinShape('v1', 'ConfigMap');
const settings = (data, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'settings', namespace: 'shop', ...metadata },
  data,
});
const annotated = (manifest, annotations) => ({ ...manifest, metadata: { ...manifest.metadata, annotations } });
const five = { a: '1', b: '1', c: '1', d: '1', e: '1' };

const release = { annotations: { 'meta.helm.sh/release-name': 'shop', 'meta.helm.sh/release-namespace': 'shop' } };
const tracking = { annotations: { 'argocd.argoproj.io/tracking-id': 'shop:/ConfigMap:shop/settings' } };
const fluxLabels = {
  labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps', 'kustomize.toolkit.fluxcd.io/namespace': 'flux-system' },
};
const marks = { helm: release, argocd: tracking, flux: fluxLabels };

const plan = (manifest, live, choice = {}, records = noRecords) =>
  planApply({ manifest, live, shape, choice: { applier: 'auto', ...choice }, records });
const outcome = (manifest, live, choice, records) => predict(plan(manifest, live, choice, records), live, shape);

// A history is a list of steps, each from the live object to the next, a minute apart.
const by =
  (applier, data = five, fieldManager = undefined) =>
  (live) =>
    outcome(settings(data, marks[applier.split('-')[0]]), live, { applier, fieldManager, forceConflicts: true }).result;
const hotfix = (data, manager = 'hotfix') => by('server-side', data, manager);
const edit =
  (data, manager = 'kubectl-edit') =>
  (live) =>
    update({ live, next: { ...(live ?? settings()), data: { ...live?.data, ...data } }, shape, manager }).result;
const liveAfter = (...steps) =>
  steps.reduce((live, step, minute) => {
    const { metadata, ...rest } = step(live);
    const managedFields = metadata.managedFields.map((entry) => ({ time: `2026-01-01T00:0${minute}:00Z`, ...entry }));
    return { ...rest, metadata: { ...metadata, managedFields } };
  }, undefined);

const picked = ({ applier, manager, alternatives }) => [
  `${applier} as ${manager}`,
  ...alternatives.map((each) => each.fieldManager ?? each.applier),
];

describe('auto', () => {
  const tools = [
    ['kubectl-client-side', 'kubectl-client-side-apply'],
    ['kubectl-client-side', 'pipeline'],
    ['kubectl-server-side', 'kubectl'],
    ['kubectl-server-side', 'gitops'],
    ['helm-client-side', 'helm'],
    ['helm-server-side', 'helm'],
    ['helm-server-side', 'helm-controller'],
    ['helm-client-side', 'terraform-provider-helm_v2.17.0'],
    ['argocd-client-side', 'argocd-controller'],
    ['argocd-server-side', 'argocd-controller'],
    ['flux', 'kustomize-controller'],
    ['server-side', 'Terraform'],
  ];
  const meddlings = [
    [],
    [edit({ a: '2', b: '2', c: '2', d: '2', f: '2' })],
    [hotfix({ a: '2' })],
    [edit({ b: '2' }), hotfix({ a: '2' })],
  ];

  test.for(tools)('finds %s as %s behind edits and hotfixes', ([applier, manager]) => {
    for (const later of meddlings) {
      const found = plan(settings(five), liveAfter(by(applier, five, manager), ...later));
      expect(picked(found)).toEqual([`${applier} as ${manager}`]);
      expect(found.reason).toContain(manager);
    }
  });

  const abc = { a: '1', b: '1', c: '1' };
  test.for([
    [
      "a hotfix of Helm's only field",
      [by('helm-client-side', { a: '1' }), hotfix({ a: '2' })],
      { a: '1' },
      'helm-client-side as helm',
    ],
    [
      'a partial kubectl apply',
      [by('kubectl-server-side', five, 'gitops'), by('kubectl-client-side', { a: '2' })],
      five,
      'kubectl-server-side as gitops',
    ],
    [
      'the hotfix file itself',
      [by('helm-server-side'), hotfix({ a: '2' })],
      { a: '3' },
      'kubectl-server-side as hotfix',
    ],
    ['a file with nothing left of the old one', [hotfix(five, 'gitops')], { z: '1' }, 'kubectl-server-side as gitops'],
    [
      'a migration to server-side',
      [by('kubectl-client-side'), by('kubectl-server-side')],
      five,
      'kubectl-server-side as kubectl',
    ],
    [
      'Helm going client-side',
      [by('helm-server-side'), by('helm-client-side', { ...five, a: '2' })],
      five,
      'helm-client-side as helm',
    ],
    [
      'Argo CD after Helm',
      [by('helm-server-side'), by('argocd-client-side')],
      five,
      'argocd-client-side as argocd-controller',
    ],
    ['Flux after Terraform', [hotfix(five, 'Terraform'), by('flux')], five, 'flux as kustomize-controller'],
    [
      'a hand-made object that the file leaves as it is',
      [edit(five, 'kubectl-create')],
      five,
      'kubectl-server-side as kubectl',
    ],
    [
      'a hand-made object that the file changes',
      [edit(five, 'kubectl-create'), hotfix({ a: '2' })],
      five,
      'kubectl-server-side as kubectl',
      'kubectl-client-side',
    ],
    [
      'two appliers of the whole',
      [hotfix(five, 'blue'), hotfix(abc, 'green')],
      five,
      'kubectl-server-side as blue',
      'green',
    ],
    [
      'kubectl over Helm',
      [by('helm-server-side'), hotfix(five, 'kubectl')],
      five,
      'helm-server-side as helm',
      'kubectl',
    ],
    [
      'Helm over Argo CD',
      [by('argocd-server-side'), by('helm-server-side')],
      five,
      'helm-server-side as helm',
      'argocd-controller',
    ],
  ])('%s', ([, steps, data, ...expected]) => {
    expect(picked(plan(settings(data), liveAfter(...steps)))).toEqual(expected);
  });

  test.for([
    [{}, 'kubectl-server-side'],
    [{ labels: { 'app.kubernetes.io/managed-by': 'Helm' } }, 'helm-server-side'],
    [{ annotations: { 'argocd.argoproj.io/sync-wave': '1' } }, 'argocd-client-side'],
    [{ annotations: { 'argocd.argoproj.io/sync-options': 'Prune=false, ServerSideApply=true' } }, 'argocd-server-side'],
    [{ annotations: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' } }, 'flux'],
  ])('a new object with %j gets %s', ([metadata, applier]) => {
    expect(plan(settings(five, metadata), undefined)).toMatchObject({ applier, alternatives: [] });
  });

  test.for([
    [release, 'helm-client-side'],
    [tracking, 'argocd-client-side'],
    [fluxLabels, 'flux'],
    [{ annotations: { [lastAppliedAnnotation]: '{}' } }, 'kubectl-client-side'],
  ])('without managedFields, %j means %s', ([metadata, applier]) => {
    expect(plan(settings(five), settings(five, metadata)).applier).toBe(applier);
  });

  test.for(['OpenAPI-Generator', 'before-first-apply', 'shop-operator'])(
    'a hotfix of what %s created is no applier',
    (creator) => {
      const live = liveAfter(edit(five, creator), hotfix({ a: '2' }));
      expect(outcome(settings(five), live).conflicts).toMatchObject([{ owner: { name: 'hotfix' } }]);
      expect(plan(settings({ a: '3' }), live).manager).toBe('hotfix');
    },
  );

  test.for(['shop-operator', 'kube-controller-manager', 'kubectl-patch'])('%s does not outvote the applier', (name) => {
    const live = liveAfter(hotfix(five, 'gitops'), edit({ a: '2', b: '2', c: '2', d: '2' }, name));
    expect(picked(plan(settings(five), live))).toEqual(['kubectl-server-side as gitops']);
  });

  test.for([
    ['argocd-application-controller', 'Update'],
    ['helm', 'Update'],
    ['reporter', 'Apply'],
  ])('%s is no applier for writing status and finalizers', ([manager, operation]) => {
    const fieldsV1 = { 'f:status': { 'f:health': {} }, 'f:metadata': { 'f:finalizers': { '.': {}, 'v:"a/b"': {} } } };
    const entry = { manager, operation, apiVersion: 'v1', fieldsType: 'FieldsV1', fieldsV1 };
    for (const before of [hotfix(five, 'kubectl'), edit(five)]) {
      const { managedFields } = liveAfter(before).metadata;
      const live = settings(five, { managedFields: [...managedFields, entry] });
      expect(picked(plan(settings(five), live))).toEqual(['kubectl-server-side as kubectl']);
    }
  });

  test('a given manager or force still counts', () => {
    const live = liveAfter(by('helm-server-side'), hotfix({ a: '2' }));
    const choose = (choice, object = live) => plan(settings(five), object, choice);
    expect(picked(choose({ fieldManager: 'hotfix' }))).toEqual(['kubectl-server-side as hotfix']);
    expect(picked(choose({ fieldManager: 'new' }))).toEqual(['kubectl-server-side as new']);
    expect(choose({ forceConflicts: true })).toMatchObject({ applier: 'helm-server-side', force: true });
    expect(choose({ forceConflicts: true }, liveAfter(by('kubectl-client-side')))).toMatchObject({
      applier: 'kubectl-server-side',
      manager: 'kubectl',
      force: true,
    });
  });
});

test.for(applierNames)('%s changes nothing of its own when the file is unchanged', (applier) => {
  const live = liveAfter(by(applier));
  const { result } = outcome(settings(five), live, { applier });
  const withoutRecord = ({ labels, annotations }) => ({
    labels,
    annotations: { ...annotations, [lastAppliedAnnotation]: undefined },
  });
  expect(withoutRecord(result.metadata)).toEqual(withoutRecord(live.metadata));
  expect(result.data).toEqual(five);
});

test('no manifest, however malformed, makes a plan or a prediction throw', () => {
  const json = fc.jsonValue({ maxDepth: 3 });
  const metadata = fc.record(
    { labels: json, annotations: json, finalizers: json, ownerReferences: json },
    { requiredKeys: [] },
  );
  const manifests = fc.tuple(json, metadata).map((parts) => JSON.parse(JSON.stringify(settings(...parts))));
  const appliers = fc.constantFrom(...applierNames);
  const property = fc.property(
    manifests,
    appliers,
    fc.constantFrom('auto', ...applierNames),
    (manifest, before, applier) => {
      for (const live of [undefined, liveAfter(by(before))]) {
        const { result, rejections } = outcome(manifest, live, { applier });
        expect(result === undefined).toBe(rejections.length > 0);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('kubectl cannot patch against an annotation that is not JSON', () => {
  const live = settings(five, { annotations: { [lastAppliedAnnotation]: '{' } });
  expect(outcome(settings(five), live).rejections).toEqual([{ message: expect.stringContaining('last-applied') }]);
});

test("a DaemonSet's template count is never reported", () => {
  const path = ['f:metadata', 'f:annotations', 'f:deprecated.daemonset.template.generation'];
  expect(plan(settings(five), undefined).bookkeeping.has(path)).toBe(true);
});

describe('Helm', () => {
  test("without its release, goes by what it owns and says so, leaving others' fields", () => {
    const live = liveAfter(by('helm-client-side', { a: '1', b: '1' }), edit({ c: '1' }));
    const records = { helm: { unread: 'you may not read it' } };
    expect(outcome(settings({ a: '2' }), live, {}, records).result.data).toEqual({ a: '2', c: '1' });
    expect(plan(settings({}), live, {}, records).notes).toEqual([
      expect.stringMatching(/inferred .*, because you may not read it\.$/),
    ]);
  });

  test("follows the release's mode", () => {
    expect(plan(settings(five), liveAfter(by('helm-client-side')), {}, { helm: { serverSide: true } }).applier).toBe(
      'helm-server-side',
    );
  });

  test("forces under Flux's controller", () => {
    expect(plan(settings(five), liveAfter(by('helm-server-side', five, 'helm-controller'))).force).toBe(true);
  });

  test.for([
    ['a new object', [], 'web', 'shop', 'helm-server-side', ''],
    ['its own object', [by('helm-client-side')], 'shop', 'shop', 'helm-client-side', ''],
    ["another release's", [by('helm-server-side')], 'web', 'shop', 'helm-server-side', 'the release shop'],
    ["a namesake's", [by('helm-client-side')], 'shop', 'test', 'helm-client-side', 'in namespace shop'],
    ["kubectl's", [by('kubectl-client-side')], 'web', 'shop', 'helm-server-side', 'no release'],
    ["Argo CD's", [by('argocd-client-side')], 'web', 'shop', 'argocd-client-side', ''],
    ["Flux's", [by('helm-server-side', five, 'helm-controller')], 'web', 'shop', 'helm-server-side', ''],
  ])('a chart that renders %s', ([, steps, name, namespace, applier, owner]) => {
    const live = liveAfter(...steps);
    const input = { manifest: settings(five), live, shape, records: noRecords, release: { name, namespace } };
    const planned = planApply({ ...input, choice: { applier: 'auto' } });
    expect(planned.applier).toBe(applier);
    expect(predict(planned, live, shape).rejections).toEqual(
      owner ? [{ message: expect.stringMatching(`${owner}.*--take-ownership`) }] : [],
    );
  });

  test('does not update a hook', () => {
    expect(
      plan(annotated(settings({}), { 'helm.sh/hook': 'pre-upgrade' }), liveAfter(by('helm-server-side'))).mechanism,
    ).toBe('skip');
  });
});

describe('Argo CD', () => {
  const live = liveAfter(by('argocd-client-side'), edit({ f: '1' }));
  const application = (syncPolicy) => ({
    argocd: {
      application: { metadata: { name: 'shop' }, spec: { syncPolicy } },
      syncOptions: syncPolicy.syncOptions ?? [],
    },
  });
  const withOptions = (options) => annotated(settings(five), { 'argocd.argoproj.io/sync-options': options });

  test("the Application's options outrank the history, and the object's outrank both", () => {
    const records = application({ syncOptions: ['ServerSideApply=true'] });
    expect(plan(settings(five), live, {}, records)).toMatchObject({ applier: 'argocd-server-side', force: true });
    expect(plan(withOptions('ServerSideApply=false'), live, {}, records).mechanism).toBe('client-side');
    expect(plan(withOptions('ServerSideApply=true'), live, { applier: 'argocd-client-side' }).mechanism).toBe(
      'server-side',
    );
  });

  test("Replace outranks both modes, and takes others' fields with it", () => {
    const manifest = withOptions('ServerSideApply=true,Replace=true');
    expect(plan(manifest, live).previous.leaves().map(formatPath)).toContain('.data.f');
    expect(outcome(manifest, live).result.data).toEqual(five);
  });

  test('only self-healing reconciles', () => {
    const heals = (automated) => plan(settings(five), live, {}, application({ automated })).reconciles;
    expect([{ selfHeal: true }, {}, { selfHeal: true, enabled: false }].map(heals)).toEqual([true, false, false]);
  });

  test('its own migration can be turned off', () => {
    const migrated = (syncOptions) =>
      plan(
        settings(five),
        liveAfter(by('kubectl-client-side')),
        { applier: 'argocd-server-side' },
        application({ syncOptions }),
      ).procedure.takeover;
    expect(migrated([]).managers).toMatchObject([{ name: 'kubectl-client-side-apply' }]);
    expect(migrated(['ClientSideApplyMigration=false'])).toBeUndefined();
  });

  test("says that it leaves out the Application's Kustomize options", () => {
    const notes = (spec) =>
      plan(settings(five), live, {}, { argocd: { application: { spec }, syncOptions: [] } }).notes;
    const source = { kustomize: { images: ['web:2'] } };
    for (const spec of [{ source }, { sources: [{}, source] }])
      expect(notes(spec)).toEqual([expect.stringContaining('source.kustomize')]);
    expect(notes({ source: { kustomize: { version: 'v5' } } })).toEqual([]);
  });

  test("its own instance label outranks a chart's", () => {
    const labels = { 'app.kubernetes.io/instance': 'chart', 'argocd.argoproj.io/instance': 'shop' };
    expect(applicationOf(settings(five, { labels }))).toEqual({ name: 'shop' });
  });

  test.for(['app.kubernetes.io/instance', 'argocd.argoproj.io/instance'])('keeps the tracking label %s', (label) => {
    const labels = { [label]: 'shop' };
    const tracked = outcome(settings(five, { labels }), undefined, { applier: 'argocd-client-side' }).result;
    expect(outcome(settings(five), tracked).result.metadata.labels).toEqual(labels);
  });
});

describe('Flux', () => {
  const live = liveAfter(
    by('flux', { a: '1', b: '1' }),
    edit({ a: '2', c: '1' }),
    edit({ d: '1' }, 'flux-client-side-apply'),
  );
  const file = settings({ a: '1', b: '2' });
  const kustomization = (spec) => ({ flux: { kustomization: { spec } } });

  test('undoes kubectl edits, and names them', () => {
    expect(plan(file, live)).toMatchObject({
      reconciles: true,
      adopted: [{ name: 'kubectl-edit' }],
      own: [{ name: 'kustomize-controller' }],
    });
    expect(outcome(file, live).result.data).toEqual({ a: '1', b: '2', d: '1' });
  });

  test.for([
    ['ssa', 'merge', { a: '1', b: '2', c: '1', d: '1' }],
    ['ssa', 'IfNotPresent', live.data],
    ['ssa', 'IGNORE', live.data],
    ['reconcile', 'disabled', live.data],
  ])('obeys %s: %s as a label or an annotation', ([name, value, data]) => {
    for (const section of ['labels', 'annotations']) {
      const manifest = settings(file.data, { [section]: { [`kustomize.toolkit.fluxcd.io/${name}`]: value } });
      expect(outcome(manifest, live).result.data).toEqual(data);
    }
  });

  test('says which rewriting settings it leaves out', () => {
    const spec = { patches: [{ patch: '[]' }], images: [], postBuild: { substitute: { a: '1' } } };
    expect(plan(file, live, {}, kustomization(spec)).notes).toEqual([expect.stringContaining('patches and postBuild')]);
  });

  test('adds commonMetadata, and drops unknown fields with a note', () => {
    const planned = plan(
      { ...file, dta: {} },
      live,
      {},
      kustomization({ commonMetadata: { labels: { team: 'pay' } } }),
    );
    expect(planned.sent).toEqual(settings(file.data, { labels: { ...fluxLabels.labels, team: 'pay' } }));
    expect(planned.bookkeeping.has(['f:metadata', 'f:labels', 'f:team'])).toBe(true);
    expect(planned.notes).toEqual([expect.stringContaining('dta')]);
  });

  test.for([
    [undefined, '2'],
    [{ kind: 'Config.*', name: 'settings', version: 'v1' }, '2'],
    [{ kind: 'Config' }, '1'],
    [{ name: '(' }, '1'],
    [{ labelSelector: 'kustomize.toolkit.fluxcd.io/name in (infra, apps),!team,tier!=db' }, '2'],
    [{ labelSelector: 'kustomize.toolkit.fluxcd.io/name notin (apps)' }, '1'],
    [{ annotationSelector: 'team' }, '1'],
  ])('an ignore rule for %j leaves a at %s', ([target, value]) => {
    expect(outcome(file, live, {}, kustomization({ ignore: [{ paths: ['/data/a'], target }] })).result.data.a).toBe(
      value,
    );
  });

  test('leaves an ignored field to the applier that owns it', () => {
    const fixed = liveAfter(by('flux', file.data), hotfix({ a: '2' }));
    expect(plan(file, fixed, {}, kustomization({ ignore: [{ paths: ['/data/a'] }] })).sent.data).toEqual({ b: '2' });
  });
});
