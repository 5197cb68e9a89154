import { describe, expect, test } from 'vitest';
import { lastAppliedAnnotation } from '../../../server/src/core/object';
import { by, edit, five, fluxLabels, hotfix, liveAfter, outcome, plan, release, settings, tracking } from './histories';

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
