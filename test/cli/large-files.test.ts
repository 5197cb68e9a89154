import { truncateSync } from 'node:fs';
import { expect, it } from 'vitest';
import { configMap } from '../support/manifests';
import { shop } from './shop';

const megabytes = 1024 * 1024;
const repeated = (part: string, size = 30 * megabytes) => part.repeat(Math.ceil(size / part.length));

const schema = '"Pod": {"description": "a } brace", "properties": {"apiVersion": {}, "kind": {}, "metadata": {}}}';

/** Parsing any of these would take several times this heap. */
const env = { NODE_OPTIONS: '--max-old-space-size=128' };

it.each([
  ['points.json', () => `[${repeated('{"id": 1, "kind": "point", "xy": [1, 2, 3]}, ')}{}]`],
  ['events.json', () => repeated('{"id": 1, "kind": "click"}\n')],
  ['openapi.json', () => `{"openapi": "3.0.0", "schemas": {${repeated(`${schema},\n`)}${schema}}}`],
  ['openapi.yaml', () => `openapi: 3.0.0\nschemas:\n${repeated('  Pod:\n    apiVersion: {}\n    kind: {}\n')}`],
  ['records.yaml', () => repeated('- kind: Point\n  metadata: {}\n')],
])('30 MB of %s in a folder is passed over in a small heap', async (name, content) => {
  const { write, check } = shop();
  write('app/a.yaml', configMap({ currency: 'EUR' }));
  write(`app/${name}`, content());
  const result = await check(['app', '--format=json'], { env });
  expect([result.status, result.json().summary]).toEqual([0, { objects: 1, passedOver: 1, silenced: 0 }]);
  expect((await check([`app/${name}`], { env })).status).toBe(2);
});

it('a file past the size limit is passed over, unless it begins like a manifest', async () => {
  const { write, check } = shop();
  write('app/a.yaml', configMap({ currency: 'EUR' }));
  truncateSync(write('app/points.json', '{"points": ['), 100 * megabytes);
  truncateSync(write('app/dump.json', '{"apiVersion": "v1", "items": ['), 100 * megabytes);
  const { findings } = (await check(['app', '--format=json'], { env })).json();
  expect(findings).toMatchObject([{ file: 'app/dump.json', message: expect.stringContaining('64 MB') }]);
});
