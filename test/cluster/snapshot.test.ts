import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { openSnapshot } from '../../server/src/cluster/snapshot';
import { JsonSplitter } from '../../server/src/cluster/snapshot/json-splitter';
import { folder } from './files';
import { all, configMap, configMaps, failureOf, names, watching } from './objects';

const managedFields = [{ manager: 'a', operation: 'Apply', fieldsV1: { 'f:data': {} } }];
const live = (name, data = {}, metadata = {}) =>
  configMap(name, data, { namespace: 'shop', managedFields, ...metadata });
const list = (...items) => ({ apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } });
const json = (value) => JSON.stringify(value, null, 4);
const yaml = (value) => stringify(value, { indentSeq: false, aliasDuplicateObjects: false });
const at = (name) => ({ resource: configMaps, namespace: 'shop', name });

const opened = (content) => openSnapshot(folder().write('dump', content));

function openedFolder(files) {
  const { dir, write } = folder();
  for (const [name, content] of Object.entries(files)) write(name, content);
  return openSnapshot(dir);
}

describe('reading a dump', () => {
  const [a, b] = [live('a', { text: '한글 🙂\n---\n- "}]\\\nitems:\n\n' }), live('b')];
  const untyped = [a, b].map(({ metadata, data }) => ({ metadata, data }));

  it.each([
    ['a JSON list', json(list(a, b))],
    ['JSON appended to JSON', json(a) + json(list(b))],
    ['a JSON array', JSON.stringify([a, b])],
    ['a list straight from the API', JSON.stringify({ kind: 'ConfigMapList', apiVersion: 'v1', items: untyped })],
    ['a YAML list', yaml(list(a, b))],
    ['YAML appended to YAML', yaml(list(a)) + yaml(list(b))],
    ['single objects appended to each other', yaml(a) + yaml(b)],
    ['an indented YAML list', stringify(list(a, b))],
    ['YAML documents', `# saved\n---\n${yaml(a)}---\n---\n${yaml(list())}---\n${yaml(list(b))}`],
    ['UTF-16 with CRLF', Buffer.from(`\ufeff${yaml(list(a, b)).replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['a byte-order mark', `\ufeff${json(list(a, b))}`],
  ])('takes %s', async (_form, content) => {
    expect(await all((await opened(content)).list({ resource: configMaps }))).toEqual([a, b]);
  });

  it('cuts JSON right, wherever the pieces of the file end', () => {
    const item = fc.dictionary(fc.oneof(fc.constant('items'), fc.string()), fc.jsonValue());
    fc.assert(
      fc.property(fc.array(item), fc.integer({ min: 1, max: 40 }), (items, size) => {
        const text = json({ before: [{ items: [] }], items, kind: 'List' });
        const found = [];
        const splitter = new JsonSplitter(
          (each) => found.push(each),
          (document) => found.push(document),
        );
        for (let start = 0; start < text.length; start += size) splitter.write(text.slice(start, start + size));
        splitter.end();
        expect(json(found)).toBe(json([...items, { before: [{ items: [] }], items: [], kind: 'List' }]));
      }),
    );
  });

  it('keeps thousands of objects apart, and gives them page by page', async () => {
    const objects = Array.from({ length: 3000 }, (_, n) =>
      live(`c${n}`, { n: `${n}`.repeat(50) }, { namespace: `n${n % 3}` }),
    );
    const snapshot = await opened(json(list(...objects)));
    expect(await all(snapshot.list({ resource: configMaps }))).toEqual(objects);
    expect(await all(snapshot.list({ resource: configMaps, namespace: 'n1' }))).toHaveLength(1000);
    expect(await snapshot.get({ ...at('c1501'), namespace: 'n1' })).toEqual(objects[1501]);
    expect(snapshot.defaultNamespace).toBe('default');

    const controller = new AbortController();
    const pages = snapshot.list({ resource: configMaps }, controller.signal)[Symbol.asyncIterator]();
    expect((await pages.next()).value).toHaveLength(500);
    controller.abort();
    await expect(pages.next()).rejects.toMatchObject({ name: 'AbortError' });
  });

  it('passes over the other files of a support bundle, and prefers a live object to its manifest', async () => {
    const snapshot = await openedFolder({
      'cluster/shop/configmaps.JSON': json(list(a)),
      'b.yml': yaml(b),
      'logs/events.json': '{"level":"info"}\n{broken',
      'notes.txt': yaml(live('c')),
      'source/a.yaml': yaml(configMap('a', {}, { namespace: 'shop' })),
      'values.yaml': 'replicas: {{ .n }}: [',
    });
    expect(names(await all(snapshot.list({ resource: configMaps })))).toEqual(['b', 'a']);
    expect(await snapshot.get(at('a'))).toEqual(a);
  });

  const secret = live('a', { password: 'hunter2' });
  it.each([
    [json(list(secret, b)).slice(0, -200), /ends in the middle of its JSON/],
    [json(list(secret)).replace('"hunter2"', 'hunter2'), /not valid JSON/],
    [yaml(list(secret, b)).split('\nkind: List')[0], /ends in the middle of its list/],
    [yaml(list(b, secret)).replace('hunter2', '"hunter2'), /not valid YAML near line \d\d/],
  ])('refuses a broken dump, also in a folder, without quoting it (%#)', async (content, expected) => {
    for (const open of [() => opened(content), () => openedFolder({ 'good.json': json(b), 'dump.yaml': content })]) {
      const { reason, message } = await failureOf(open);
      expect({ reason, message }).toEqual({ reason: 'snapshot', message: expect.stringMatching(expected) });
      expect(message).not.toContain('hunter2');
    }
  });

  it('says so when there is nothing to read', async () => {
    expect((await failureOf(openSnapshot(`${folder().dir}/absent`))).message).toContain('There is no snapshot at');
    expect((await failureOf(opened('replicas: 3'))).message).toContain('holds no Kubernetes objects');
  });
});

describe('a snapshot', () => {
  it('answers like a cluster in which nothing is allowed and nothing changes', async () => {
    const snapshot = await opened(json(list(live('a', { n: '1' }, { labels: { app: 'web' } }), live('b'))));
    expect(snapshot.defaultNamespace).toBe('shop');
    expect(await snapshot.get(at('a'))).toBe(await snapshot.get({ resource: configMaps, name: 'a' }));
    expect(await snapshot.get({ ...at('a'), namespace: 'other' })).toBeUndefined();
    expect(await all(snapshot.list({ resource: configMaps, labels: { app: 'web' }, metadataOnly: true }))).toEqual([
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: expect.objectContaining({ name: 'a' }) },
    ]);
    await watching(snapshot, at('a')).sees('synced a=1');
    expect(await snapshot.allows('patch', at('a'))).toBe(false);
  });

  it('names the missing flag for owners of fields, and still serves the owner tree', async () => {
    const stripped = list(live('a', {}, { managedFields: undefined }));
    const snapshot = await openedFolder({ 'stripped.json': json(stripped), 'whole.json': json(live('b')) });
    expect((await failureOf(snapshot.get(at('a')))).message).toMatch(/stripped\.json.*--show-managed-fields/);
    await watching(snapshot, at('a')).sees('interrupted snapshot');
    expect(await snapshot.get(at('b'))).toBeDefined();
    expect(names(await all(snapshot.list({ ...at('a'), metadataOnly: true })))).toEqual(['a']);
    expect(names(await all(snapshot.list({ resource: configMaps })))).toEqual(['a', 'b']);
  });

  it('believes that an object has no managedFields if others in its file do', async () => {
    const snapshot = await opened(json(list(live('a', {}, { managedFields: undefined }), live('b'))));
    expect((await snapshot.get(at('a'))).metadata).toEqual({ name: 'a', namespace: 'shop' });
  });

  it('knows a kind that merely occurs, but has no shape for it', async () => {
    const snapshot = await opened(json({ ...live('a'), apiVersion: 'example.com/v1', kind: 'Policy' }));
    const resource = await snapshot.resource('example.com/v1', 'Policy');
    expect(resource).toMatchObject({ plural: 'policies', namespaced: true });
    expect(await snapshot.shape(resource)).toBeUndefined();
    expect((await snapshot.catalog()).resources).toContain(resource);
    expect((await failureOf(snapshot.resource('example.com/v1', 'Other'))).message).toContain(
      'add its CRD to the snapshot',
    );
  });
});
