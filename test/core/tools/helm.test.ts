import { describe, expect, test } from 'vitest';
import { planApply } from '../../../server/src/core/tools/choose';
import { predict } from '../../../server/src/core/tools/predict';
import { noRecords } from '../../../server/src/core/tools/records';
import { annotated, by, edit, five, liveAfter, outcome, plan, settings, shape } from './histories';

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
    const input = {
      manifest: settings(five),
      live,
      shape,
      records: noRecords,
      declaredSet: { tool: 'helm', name, namespace },
    };
    const planned = planApply({ ...input, choice: { applier: 'auto' } });
    expect(planned.applier).toBe(applier);
    expect(predict(planned, live, shape).rejections).toEqual(
      owner ? [{ message: expect.stringMatching(`${owner}.*--take-ownership`) }] : [],
    );
  });

  test('does not update a hook', () => {
    const hook = annotated(settings({}), { 'helm.sh/hook': 'pre-upgrade' });
    const live = liveAfter(by('helm-server-side'));
    expect(plan(hook, live)).toMatchObject({ mechanism: 'skip', isHook: true });
    expect(plan(settings({}), live).isHook).toBe(false);
  });
});
