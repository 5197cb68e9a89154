import { expect, test } from 'vitest';
import { applyPatch, threeWayPatch } from '../../../server/src/core/apply/client-side';
import { builtinShape } from '../../../server/src/core/fields/builtin';
import { freeShape } from '../../../server/src/core/fields/shape';

const object = (spec, metadata = {}) => ({ apiVersion: 'v1', kind: 'Pod', metadata, spec });
const pod = builtinShape('v1', 'Pod');
const withEnv = (...names) => object({ containers: [{ name: 'web', env: names.map((name) => ({ name })) }] });
const withPorts = (...ports) => object({ ports: ports.map(([port, protocol]) => ({ port, protocol })) });

function patched(original, modified, live, shape = pod) {
  return applyPatch(live, threeWayPatch(original, modified, live, shape), shape);
}

test('nothing to do is an empty patch', () => {
  expect(threeWayPatch(withEnv('A'), withEnv('A'), withEnv('A'), pod).body).toEqual({});
});

test("a list loses what was sent before, keeps others' items and takes the file's order", () => {
  expect(patched(withEnv('A', 'B', 'C'), withEnv('C', 'A'), withEnv('X', 'A', 'B', 'C'))).toEqual(
    withEnv('X', 'C', 'A'),
  );
});

test("a list of scalars keeps others' values", () => {
  const held = (...finalizers) => object({}, { finalizers });
  expect(patched(held('a', 'b'), held('a'), held('a', 'b', 'c'))).toEqual(held('a', 'c'));
});

test('a volume keeps only the source that the file gives it', () => {
  const volume = (source) => object({ volumes: [{ name: 'cache', ...source }] });
  const modified = volume({ configMap: { name: 'settings' } });
  expect(patched(volume({}), modified, volume({ emptyDir: {} }))).toEqual(modified);
});

test('ports that share a number get lost, or cannot be patched', () => {
  const service = builtinShape('v1', 'Service');
  const [tcp, udp, http] = [
    [53, 'TCP'],
    [53, 'UDP'],
    [80, 'TCP'],
  ];
  expect(patched(withPorts(tcp, udp), withPorts(tcp), withPorts(tcp, udp), service)).toEqual(withPorts());
  expect(threeWayPatch({}, withPorts(tcp, http, udp), withPorts([81, 'TCP']), service).rejections).toEqual([
    { message: expect.stringContaining('same port') },
  ]);
});

test("a custom resource's lists are replaced whole, and its maps merged", () => {
  const live = object({ items: ['a', 'theirs'], old: 1, theirs: 1 });
  const result = patched(object({ items: ['a'], old: 1 }), object({ items: ['a'] }), live, freeShape);
  expect(result).toEqual(object({ items: ['a'], theirs: 1 }));
});

test.for([pod, freeShape])('keys that name parts of Object are ordinary keys', (shape) => {
  const labelled = (labels) => object({}, { labels: JSON.parse(labels) });
  const [before, after] = [labelled('{"constructor":"a"}'), labelled('{"__proto__":"b"}')];
  expect(JSON.stringify(patched(before, after, before, shape))).toBe(JSON.stringify(after));
});
