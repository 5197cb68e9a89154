import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applyServerSide } from '../../../server/src/core/apply/server-side';
import { settle } from '../../../server/src/core/apply/settle';
import { update } from '../../../server/src/core/apply/update';
import { builtinShape } from '../../../server/src/core/fields/builtin';
import { ownersOf } from '../../../server/src/core/fields/managers';
import { fieldPath, formatPath } from '../../../server/src/core/fields/path';
import { dig } from '../../../server/src/core/json';
import { filledObjects } from '../../differential/server-side/gaps';
import { places } from '../../differential/server-side/histories';
import { workload } from '../../differential/server-side/workload';

// What the server does is tested against the server, in test/differential. This is what only the model does.

const shapeOf = ({ apiVersion, kind }) => builtinShape(apiVersion, kind);
const apply = (sent, live?, manager = 'a') =>
  applyServerSide({ live, sent, shape: shapeOf(sent), manager, force: false });
const core = (kind, fields, metadata = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name: 'x', ...metadata },
  ...fields,
});
const deployment = (container = {}) => workload('Deployment', 'web', {}, container);
const inContainer = ['spec', 'template', 'spec', 'containers', 0];

describe('rejections', () => {
  it.each([
    [{ imag: 'x' }, ['imag'], 'unknown field "imag"'],
    [{ env: [{ name: 'A', value: 1 }] }, ['env', 0, 'value'], 'expected a string, not a number'],
    [{ env: [{ name: 'A' }, { name: 'A' }] }, ['env', 1], 'duplicate list item [name="A"]'],
    [{ env: [null] }, ['env', 0], 'a list item cannot be null'],
    [{ args: 'serve' }, ['args'], 'expected a list, not a string'],
    [{ args: ['a', {}] }, ['args', 1], 'expected a string, not a map'],
    [
      { resources: { limits: { memory: '1GB' } } },
      ['resources', 'limits', 'memory'],
      'expected a quantity, such as 500m or 1Gi',
    ],
  ])('points at the fault in %j', (container, place, message) => {
    const { rejections, result } = apply(deployment(container));
    const cause = 'imag' in container ? { type: 'unknown-field' } : undefined;
    expect(rejections).toEqual([{ message, pointer: [...inContainer, ...place], cause }]);
    expect(result).toBeUndefined();
  });

  it('names the required field that a dropped item leaves missing from the stub of another manager', () => {
    const withContainers = (...containers) => ({ ...deployment(), spec: { template: { spec: { containers } } } });
    const first = deployment();
    first.spec.template.spec.containers.push({ name: 'proxy', image: 'proxy:1' });
    const { result: live } = apply(withContainers({ name: 'proxy', tty: true }), apply(first).result, 'b');
    const [{ path, message }] = apply(deployment(), live).rejections;
    expect(formatPath(path)).toBe('.spec.template.spec.containers[name="proxy"].image');
    expect(message).toBe('the required field "image" would be missing');
  });

  it("never quotes a Secret's value", () => {
    const secret = core('Secret', {
      data: { a: 'hunter2!', b: ['hunter2'] },
      stringData: { c: 271828, d: { hunter2: 1 } },
    });
    const { rejections } = apply(secret);
    expect(rejections).toHaveLength(4);
    expect(JSON.stringify(rejections)).not.toMatch(/hunter2|271828/);
  });
});

describe('doubts', () => {
  const lease = (spec) => ({ apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata: { name: 'x' }, spec });
  const live = apply(lease({ holderIdentity: 'a', leaseDurationSeconds: 5 })).result;

  it('doubts a field dropped from a kind outside the defaults table', () => {
    expect(apply(lease({ holderIdentity: 'a' }), live).doubts).toMatchObject([
      { path: fieldPath('spec', 'leaseDurationSeconds') },
    ]);
  });

  it('has none about a changed value or a dropped label', () => {
    const labelled = { ...lease(live.spec), metadata: { name: 'x', labels: { a: 'b' } } };
    expect(apply(lease({ holderIdentity: 'b', leaseDurationSeconds: 6 }), apply(labelled, live).result).doubts).toEqual(
      [],
    );
  });

  it('finds nothing to say about any filled object that is applied again', () => {
    for (const object of filledObjects()) {
      const { result } = apply(object);
      expect(apply(object, result)).toEqual({
        basis: 'local',
        conflicts: [],
        rejections: [],
        warnings: [],
        doubts: [],
        result,
      });
    }
  });
});

describe('a server of another version than the bundled schemas', () => {
  const changed = (live) => apply(deployment({ image: 'web:2' }), live).result;

  it('keeps the null creationTimestamp of older servers, and adds no default that they lack', () => {
    const live = structuredClone(apply(deployment()).result);
    live.spec.template.metadata.creationTimestamp = null;
    delete live.spec.progressDeadlineSeconds;
    expect(changed(live).spec.template.metadata.creationTimestamp).toBeNull();
    expect(changed(live).spec).not.toHaveProperty('progressDeadlineSeconds');
  });

  it('accepts a field that the live object has', () => {
    const live = structuredClone(apply(deployment()).result);
    live.spec.template.spec.containers[0].novelty = 1;
    expect(dig(apply(deployment({ novelty: 2 }), live).result, ...inContainer, 'novelty')).toBe(2);
  });

  it('gives all of a value that has become atomic to the owner of a part', () => {
    const managedFields = [
      {
        manager: 'old',
        operation: 'Update',
        apiVersion: 'v1',
        fieldsV1: { 'f:spec': { 'f:selector': { 'f:a': {} } } },
      },
    ];
    const live = core('Service', { spec: { selector: { a: 'b' } } }, { managedFields });
    expect(apply(core('Service', { spec: { selector: { c: 'd' } } }), live).conflicts).toMatchObject([
      { path: fieldPath('spec', 'selector'), owner: { name: 'old' } },
    ]);
  });
});

describe('hostile and half-typed input', () => {
  const objects = filledObjects();
  const stepKey = fc.constantFrom(
    '.',
    'f:spec',
    'f:data',
    'f:metadata',
    'k:{"name":"web"}',
    'k:{',
    'v:1',
    'i:0',
    '__proto__',
  );
  const fieldsV1 = fc.object({ key: stepKey, values: [fc.constant({}), fc.constant(null)], maxDepth: 4 });
  const entry = fc.record({
    manager: fc.constantFrom('a', 'kubectl', 1),
    operation: fc.constantFrom('Apply', 'Update', null),
    apiVersion: fc.constantFrom('v1', 'x', 2),
    fieldsV1,
  });
  const damage = fc.array(fc.tuple(fc.nat(), fc.jsonValue({ maxDepth: 2 })), { maxLength: 3 });
  const damaged = (original, changes) => {
    const object = JSON.parse(JSON.stringify(original));
    for (const [at, value] of changes) {
      const all = places(object);
      const place = all[at % all.length];
      dig(object, ...place.slice(0, -1))[place.at(-1)] = JSON.parse(JSON.stringify(value));
    }
    return object;
  };

  it('never throws', () => {
    const property = fc.property(
      fc.constantFrom(...objects),
      damage,
      damage,
      fc.array(entry, { maxLength: 3 }),
      (object, ours, theirs, entries) => {
        const [sent, shape] = [damaged(object, ours), shapeOf(object)];
        const live = damaged(apply(object).result, theirs);
        live.metadata.managedFields.push(...entries);
        for (const outcome of [
          apply(sent, live, 'kubectl'),
          apply(sent, live),
          apply(sent),
          update({ live, next: sent, shape, manager: 'a' }),
        ])
          expect(outcome.result === undefined).toBe(outcome.rejections.length > 0);
        expect(settle(sent, shape, live).kind).toBe(object.kind);
      },
    );
    fc.assert(property, { numRuns: 500, seed: 1 });
  });

  it('survives nesting deeper than the stack', () => {
    const nest = (key) => Array.from({ length: 50_000 }).reduce((inner) => ({ [key]: inner }), {});
    const live = core(
      'ConfigMap',
      {},
      { managedFields: [{ manager: 'b', operation: 'Update', fieldsV1: nest('f:a') }] },
    );
    expect(apply(core('ConfigMap', { data: { a: 'b' } }), live).result.data).toEqual({ a: 'b' });
    const outcome = applyServerSide({
      live: undefined,
      sent: core('Any', nest('a')),
      shape: { kind: 'free' },
      manager: 'a',
      force: false,
    });
    expect(outcome.doubts).toEqual([{ message: expect.stringContaining('nested too deeply') }]);
  });

  it('handles a map and a list of 20,000 entries', () => {
    const names = Array.from({ length: 20_000 }, (_, i) => `n${i}`);
    const big = (keys) =>
      core('ConfigMap', { data: Object.fromEntries(keys.map((key) => [key, key])) }, { finalizers: keys });
    const { result } = apply(big(names.slice(1).reverse()), apply(big(names)).result);
    expect(result.metadata.finalizers).toEqual(names.slice(1).reverse());
    expect(ownersOf(result, fieldPath('data', 'n0'))).toEqual([]);
    expect(Object.keys(result.data)).toHaveLength(19_999);
  });
});
