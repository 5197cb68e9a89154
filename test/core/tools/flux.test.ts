import { describe, expect, test } from 'vitest';
import { by, edit, fluxLabels, hotfix, liveAfter, outcome, plan, settings } from './histories';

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
