import { describe, expect, it } from 'vitest';
import { builtinResources, builtinShape } from '../../../server/src/core/fields/builtin';
import { shapeFromCrd } from '../../../server/src/core/fields/crd';
import { fieldsOf } from '../../../server/src/core/fields/fields-of';
import { shapeFromOpenApi } from '../../../server/src/core/fields/openapi';
import { formatPath } from '../../../server/src/core/fields/path';
import { childShape, traitsOf } from '../../../server/src/core/fields/shape';

const at = (shape, ...keys) => keys.reduce(childShape, shape);

describe('bundled schemas', () => {
  it('has a shape for every kind, and none for others', () => {
    expect(builtinResources().filter(({ apiVersion, kind }) => !builtinShape(apiVersion, kind))).toEqual([]);
    expect(builtinShape('apps/v1', 'Widget')).toBeUndefined();
  });

  it('carries both ways of merging a list, names and defaults', () => {
    const ports = at(builtinShape('v1', 'Pod'), 'spec', 'containers', 0, 'ports');
    expect(ports).toMatchObject({
      merge: 'keyed',
      keys: ['containerPort', 'protocol'],
      patchMergeKey: 'containerPort',
      patchStrategy: ['merge'],
    });
    expect(ports.item.name).toBe('io.k8s.api.core.v1.ContainerPort');
    expect(at(ports, 0, 'protocol').default).toBe('TCP');
  });

  it('knows which kinds keep status apart', () => {
    expect(traitsOf(builtinShape('apps/v1', 'Deployment'))).toEqual({ custom: false, separateStatus: true });
    expect(traitsOf(builtinShape('v1', 'Secret'))).toEqual({ custom: false, separateStatus: false });
  });
});

describe('shapeFromOpenApi', () => {
  const list = (extensions) => ({ type: 'array', items: { $ref: '#/components/schemas/Node' }, ...extensions });
  const Node = {
    type: 'object',
    'x-kubernetes-group-version-kind': [{ group: 'example.com', version: 'v1', kind: 'Node' }],
    properties: {
      keyed: list({ 'x-kubernetes-patch-strategy': 'merge,retainKeys', 'x-kubernetes-patch-merge-key': 'name' }),
      set: list({ 'x-kubernetes-patch-strategy': 'merge' }),
      plain: list({}),
      whole: { allOf: [{ $ref: '#/components/schemas/Node' }], 'x-kubernetes-map-type': 'atomic' },
    },
  };
  const document = { components: { schemas: { Node } } };
  const shape = shapeFromOpenApi(document, 'example.com/v1', 'Node');

  it('falls back on patch strategies, as older servers need', () => {
    expect(['keyed', 'set', 'plain'].map((key) => at(shape, key).merge)).toEqual(['keyed', 'set', 'atomic']);
    expect(at(shape, 'keyed').keys).toEqual(['name']);
  });

  it('follows recursive references, and lets a field overrule its definition', () => {
    expect(at(shape, 'plain', 0, 'plain', 0).atomic).toBe(false);
    expect(at(shape, 'plain', 0, 'whole').atomic).toBe(true);
  });

  it('gives the same shape each time', () => {
    expect(shapeFromOpenApi(document, 'example.com/v1', 'Node')).toBe(shape);
  });
});

describe('shapeFromCrd', () => {
  const crd = { spec: { group: 'example.com', names: { kind: 'Old' }, versions: [{ name: 'v1' }, null] } };

  it('takes anything where there is no schema, with the usual metadata', () => {
    const value = { metadata: { finalizers: ['a'] }, spec: { list: [1], map: { a: 1 } } };
    expect(fieldsOf(value, shapeFromCrd(crd, 'v1')).paths().map(formatPath)).toEqual([
      '.metadata.finalizers[="a"]',
      '.spec',
      '.spec.list',
      '.spec.map',
      '.spec.map.a',
    ]);
  });

  it('has no shape for another version', () => {
    expect(shapeFromCrd(crd, 'v2')).toBeUndefined();
  });
});
