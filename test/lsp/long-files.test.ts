import { expect, it, onTestFinished } from 'vitest';
import { readingManifests, readManifests } from '../../server/src/core/manifest/read';
import { inSlices } from '../../server/src/workspace/slices';
import { shop } from '../cli/shop';
import { startServer } from '../support/lsp';
import { configMap } from '../support/manifests';

const keys = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`k${i}`, 'value']));
const manyDocuments = Array.from({ length: 2000 }, (_, i) => configMap(keys(10), `many-${i}`)).join('---\n');

it.each([
  ['many documents', manyDocuments],
  ['one long document', configMap(keys(40_000))],
])('lets other work run while it reads %s', async (_, text) => {
  let turns = 0;
  const other = setInterval(() => turns++, 0);
  onTestFinished(() => clearInterval(other));
  const { manifests } = await inSlices(readingManifests(text));
  expect(turns).toBeGreaterThan(1);
  expect(manifests.map(({ object }) => object)).toEqual(readManifests(text).manifests.map(({ object }) => object));
});

it('shows the findings of the latest text when edits arrive during a long parse', async () => {
  const place = shop();
  const client = await startServer(place, {
    applier: 'kubectl-server-side',
    fieldManager: 'gitops',
    snapshot: place.snapshot,
  });
  const withData = (data) => configMap({ ...data, ...keys(20_000) });
  const file = await client.open('long.yaml', withData({ currency: 'EUR' }));
  await file.type(withData({ currency: 'EUR', mode: 'a: b' }));
  await file.type(withData({ currency: 'EUR', mode: 'fast' }));
  await file.diagnostics(['7:conflict']);
});
