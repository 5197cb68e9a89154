import { describe, expect, it } from 'vitest';
import { contestedFields, describeEvent, eventsBetween, extend } from '../../../server/src/core/blame/history';
import { builtinShape } from '../../../server/src/core/fields/builtin';
import { formatPath } from '../../../server/src/core/fields/path';

/** `owners` maps "manager" or "manager@time" to the keys that it owns, under `data` unless they say otherwise. */
function version(data: object, owners: Record<string, string[]>, kind = 'ConfigMap') {
  const managedFields = Object.entries(owners).map(([entry, keys]) => {
    const [manager, time] = entry.split('@');
    const fieldsV1 = {};
    for (const [key, field = 'data'] of keys.map((each) => each.split('.').reverse()))
      (fieldsV1[`f:${field}`] ??= {})[`f:${key}`] = {};
    return { manager, time, operation: 'Apply', apiVersion: 'v1', fieldsV1 };
  });
  return { apiVersion: 'v1', kind, metadata: { name: 'x', managedFields }, data };
}

const events = (before, after) => eventsBetween(before, after, builtinShape('v1', before.kind), 0);
const told = (before, after) =>
  events(before, after).map((event) => `${formatPath(event.path)}: ${describeEvent(event)}`);

function historyOf(...writers: string[]) {
  const versions = writers.map((writer, i) => version({ mode: `v${i}` }, { [writer]: ['mode'] }));
  return versions.slice(1).reduce((history, next, i) => extend(history, events(versions[i], next)), []);
}

describe('who changed a field', () => {
  it('is whoever owns the new value', () => {
    expect(told(version({ a: 'x' }, { one: ['a'] }), version({ a: 'y', b: 'z' }, { two: ['a', 'b'] }))).toEqual([
      '.data.a: x to y by two',
      '.data.b: set to z by two',
    ]);
  });

  it('is, for a removal, the one manager whose entry was written, and otherwise unknown', () => {
    const before = version({ a: 'x', b: 'y' }, { 'one@1': ['a', 'b'] });
    expect(told(before, version({ a: 'x' }, { 'one@2': ['a'] }))).toEqual(['.data.b: y removed by one']);
    expect(told(before, version({ a: 'x' }, { 'one@1': ['a'] }))).toEqual(['.data.b: y removed by unknown']);
  });

  it("is not the owner of a Secret's data when stringData replaced it, and shows no value", () => {
    const before = version({ a: 'b25l' }, { 'vault@1': ['a'], 'gitops@1': ['stringData.a'] }, 'Secret');
    const after = version({ a: 'dHdv' }, { 'vault@1': ['a'], 'gitops@2': ['stringData.a'] }, 'Secret');
    expect(told(before, after)).toEqual(['.data.a: changed by gitops']);
  });

  it('also tells of a change of owner alone', () => {
    expect(told(version({ a: 'x' }, { one: ['a'] }), version({ a: 'x' }, { two: ['a'] }))).toEqual([
      '.data.a: same value, claimed by two, given up by one',
    ]);
  });
});

describe('a history', () => {
  it('keeps the last ten changes of a field', () => {
    const history = historyOf(...Array(40).fill('one'));
    expect([history.length, history.at(-1).value.to]).toEqual([10, 'v39']);
  });

  it.for([
    [['a', 'b', 'a', 'b'], 1],
    [['a', 'b', 'a'], 0],
    [['a', 'b', 'c', 'd'], 0],
    [['a', 'a', 'a', 'a', 'a'], 0],
  ])('written by %j has %i contested fields', ([writers, count]) => {
    expect(contestedFields(historyOf(...writers))).toHaveLength(count);
  });
});
