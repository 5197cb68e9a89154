import { describe, expect, it } from 'vitest';
import { update } from '../../../server/src/core/apply/update';
import { builtinShape } from '../../../server/src/core/fields/builtin';
import { formatPath } from '../../../server/src/core/fields/path';
import { findingsOnObject } from '../../../server/src/core/findings/registry';
import { planApply } from '../../../server/src/core/tools/choose';
import { predict } from '../../../server/src/core/tools/predict';
import { noRecords } from '../../../server/src/core/tools/records';

const metadata = { name: 'settings', namespace: 'shop' };
const settings = (data, more = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { ...metadata, ...more },
  data,
});
const secret = (fields) => ({ apiVersion: 'v1', kind: 'Secret', metadata, ...fields });

const writtenBy = (manager, next, live = undefined) =>
  update({
    live,
    next: { ...live, ...next, metadata: { ...live?.metadata, ...next.metadata } },
    shape: builtinShape('v1', next.kind),
    manager,
  }).result;

function findings(manifest, rivals, live = undefined, applier = 'kubectl-client-side') {
  const shape = builtinShape('v1', manifest.kind);
  const plan = planApply({ manifest, live, shape, choice: { applier }, records: noRecords });
  const outcome = predict(plan, live, shape);
  return findingsOnObject({ manifest, live, shape, plan, outcome, invocation: {}, history: [], rivals });
}

const brief = (found) => found.map(({ code, path }) => (path ? `${code} ${formatPath(path)}` : code));
const canary = (object) => ({ type: 'other-set', object, name: 'overlays/canary' });

describe('an object that its set holds twice', () => {
  it.for([
    [true, 'The other copy'],
    [false, 'This copy'],
  ])('goes to the later copy: %s', ([isAppliedLater, winner]) => {
    const rival = { type: 'same-set', object: settings({ mode: 'slow', same: 'x' }), place: 'b.yaml', isAppliedLater };
    expect(findings(settings({ mode: 'fast', same: 'x' }), [rival])).toMatchObject([
      {
        code: 'claimed-twice',
        pointer: ['metadata', 'name'],
        message: `ConfigMap settings is declared again (b.yaml), and the copies differ in data.mode. ${winner} is applied later, so it wins. Keep one copy, or rename one.`,
      },
    ]);
  });
});

describe('an object that another set declares', () => {
  const live = writtenBy(
    'hotfix',
    settings({ mode: 'slow', size: '9' }),
    writtenBy('canary', settings({ mode: 'slow' })),
  );
  const [mine, theirs] = [settings({ mode: 'fast', size: '1' }), settings({ mode: 'slow' })];

  it("is no overwrite of that set's value, but still one of a third's", () => {
    expect(brief(findings(mine, [], live))).toEqual(['overwrite .data.mode', 'overwrite .data.size']);
    const found = findings(mine, [canary(theirs)], live);
    expect(brief(found)).toEqual(['overwrite .data.size', 'claimed-twice']);
    expect(found[1].message).toContain('which differs in data.mode and data.size. Whichever is applied last wins.');
  });

  it('keeps its conflicts, and then nobody is said to win', () => {
    const found = findings(mine, [canary(theirs)], live, 'kubectl-server-side');
    expect(brief(found)).toEqual(['conflict .data.mode', 'conflict .data.size', 'claimed-twice']);
    expect(found[2].message).not.toContain('wins');
  });

  it('is at risk even while the two agree', () => {
    expect(findings(mine, [canary(mine)])[0].message).toContain('a prune of either set can delete it for both');
  });

  it('gets one finding however many do', () => {
    expect(brief(findings(mine, [canary(theirs), canary(mine)]))).toEqual(['claimed-twice']);
  });

  it("shows a Secret's keys, but no value, even one that has slipped into a field's name", () => {
    const other = secret({
      data: { same: 'eA==' },
      stringData: { pin: 'swordfish', 'pass hunter2': 'x' },
      hunter3: null,
    });
    const [{ message }] = findings(secret({ stringData: { pin: 'hunter1', same: 'x' } }), [canary(other)]);
    expect(message).toContain('differs in data.pin and fields that are not shown.');
    expect(message).not.toMatch(/hunter|swordfish/);
  });
});

it("an object that is marked for another set is no overwrite of what that set's tool wrote", () => {
  const annotations = { 'meta.helm.sh/release-name': 'web', 'meta.helm.sh/release-namespace': 'shop' };
  const released = writtenBy('helm', settings({ mode: 'slow' }, { annotations }));
  const live = writtenBy('hotfix', settings({ mode: 'slow', size: '9' }), released);
  const rival = { type: 'marked', set: { tool: 'helm', namespace: 'shop', name: 'web' } };
  const found = findings(settings({ mode: 'fast', size: '1' }), [rival], live);
  expect(brief(found)).toEqual(['overwrite .data.size', 'claimed-twice']);
  expect(found[1].message).toMatch(
    /^ConfigMap settings belongs to the release shop\/web, .* will change data.mode and data.size/,
  );
});
