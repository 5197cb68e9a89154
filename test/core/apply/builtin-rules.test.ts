import { expect, it } from 'vitest';
import { builtinShape } from '../../../server/src/core/fields/builtin';
import { lastAppliedAnnotation } from '../../../server/src/core/object';
import { builtinValidator } from '../../../server/src/core/validate/builtin';

const validate = (minor, object, live?) =>
  builtinValidator(minor)({ object, live, shape: builtinShape(object.apiVersion, object.kind) });

const job = (image: string, annotations = {}) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name: 'a', annotations },
  spec: { selector: {}, template: { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image }] } } },
});

it('skips a rule that the server may not have, and says so', () => {
  const service = { apiVersion: 'v1', kind: 'Service', metadata: { name: '1st' }, spec: { ports: [{ port: 80 }] } };
  expect(validate(34, service)).toMatchObject({ violations: [{ message: 'must start with a letter' }], skipped: [] });
  for (const minor of [36, undefined])
    expect(validate(minor, service)).toEqual({
      violations: [],
      skipped: [expect.stringContaining("server's version")],
    });
});

it('takes a field that the server drops for no change, and still sees a change beside it', () => {
  const inUserNamespace = (image: string) => {
    const object = job(image);
    Object.assign(object.spec.template.spec, { hostUsers: false });
    return object;
  };
  expect(validate(33, inUserNamespace('a:1'), job('a:1')).violations).toMatchObject([{ cause: { type: 'immutable' } }]);
  expect(validate(30, inUserNamespace('a:1'), job('a:1'))).toEqual({
    violations: [],
    skipped: [expect.stringContaining("server's version")],
  });
  expect(validate(30, inUserNamespace('a:2'), job('a:1')).violations).toMatchObject([{ cause: { type: 'immutable' } }]);
});

it('takes a value that a mutating webhook has rewritten for no change', () => {
  const lastApplied = { [lastAppliedAnnotation]: JSON.stringify(job('a:1')) };
  for (const live of [job('mirror.example/a:1'), job('a:1@sha256:00'), job('b:7', lastApplied)])
    expect(validate(34, job('a:1'), live).violations).toEqual([]);
  expect(validate(34, job('a:1'), job('b:7')).violations).toMatchObject([{ cause: { type: 'immutable' } }]);
});

it('leaves alone a fault that the server has stored, and a struct with a field that is newer than the rules', () => {
  const pod = (livenessProbe, name = 'a') => ({
    apiVersion: 'v1',
    kind: 'PodTemplate',
    metadata: { name: 'a' },
    template: { spec: { containers: [{ name, image: 'a', livenessProbe }] } },
  });
  expect(validate(34, pod({})).violations).toHaveLength(1);
  expect(validate(34, pod({ http3: {} })).violations).toEqual([]);
  expect(validate(34, pod({ periodSeconds: 2 }), pod({})).violations).toEqual([]);
});
