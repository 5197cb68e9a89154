import { describe, expect, test } from 'vitest';
import { formatPath } from '../../../server/src/core/fields/path';
import { applicationOf } from '../../../server/src/core/tools/argocd/marks';
import { annotated, by, edit, five, liveAfter, outcome, plan, settings } from './histories';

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
