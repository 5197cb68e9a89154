import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applierNames } from '../../../server/src/core/tools/plan';
import { lastAppliedAnnotation } from '../../../server/src/core/object';
import { by, five, liveAfter, outcome, plan, settings } from './histories';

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
