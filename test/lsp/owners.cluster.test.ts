import { expect, it } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { parse } from 'yaml';
import { configMap, create, idOf, referenceTo } from '../engine/owners/lab';
import { describeWith, sandbox } from '../support/cluster';
import { eventually } from '../support/eventually';
import { startServer } from '../support/lsp';

const staleUid = 'abcdef00-0000-4000-8000-000000000001';
const manifest = (...rest) =>
  [
    'apiVersion: v1',
    'kind: ConfigMap',
    'metadata:',
    '  name: child',
    '  ownerReferences:',
    '    - apiVersion: v1',
    '      kind: ConfigMap',
    ...rest.map((line) => `      ${line}`),
    '',
  ].join('\n');
const referenceIn = (text) => parse(text).metadata.ownerReferences[0];

async function start() {
  const box = await sandbox();
  const owner = await create(box, configMap, { name: 'parent' });
  return { box, owner, client: await startServer(box, { context: 'lab', hasOwnInterface: true }) };
}

describeWith()('ownerReferences in the editor', () => {
  it('mends a stale uid, and a missing one, with a quick fix', async () => {
    const { owner, client } = await start();
    const file = await client.open('child.yaml', manifest('name: parent', `uid: ${staleUid} # pasted`));
    await file.diagnostics(['9:owner-uid-mismatch']);
    expect(await file.hover('u|id:')).toContain(`Owner ConfigMap parent has another uid, ${owner.metadata.uid}`);
    await file.fix('u|id:', /uid of the live/);
    expect(file.text()).toContain(`${owner.metadata.uid} # pasted`);
    await file.diagnostics([]);

    const other = await client.open('other.yaml', manifest('name: parent'));
    await other.diagnostics(['6:rejected']);
    await other.fix('- a|piVersion', /uid of the live/);
    expect(referenceIn(other.text())).toEqual(referenceTo(owner));
  });

  it.for([
    ['an empty uid', ['name: parent', 'uid: '], 'uid: |'],
    ['a uid with no space yet', ['name: parent', 'uid:'], 'uid:|'],
    ['a stale uid', ['name: parent', `uid: ${staleUid}`], 'uid: abc|'],
    ['a uid without a name', ['uid: '], 'uid: |'],
    ['a name without a uid', ['name: par'], 'name: par|'],
    ['a name beside a stale uid', ['name: par', `uid: ${staleUid}`], 'name: par|'],
    ['a name in quotes', ['name: "par"'], '"par|'],
    ['an empty uid in quotes', ['name: parent', "uid: ''"], "uid: '|"],
  ])('completes %s to a whole reference', async ([, lines, cursor]) => {
    const { owner, client } = await start();
    const file = await client.open('child.yaml', manifest(...lines));
    const items = await client.request('textDocument/completion', {
      textDocument: { uri: file.uri },
      position: file.at(cursor),
    });
    const {
      textEdit,
      filterText,
      additionalTextEdits = [],
    } = items.find(({ label, detail }) => (label + detail).includes('parent'));
    const document = TextDocument.create(file.uri, 'yaml', 1, file.text());
    // An editor offers only what matches the text between the edit's start and the cursor.
    const typed = document.getText({ start: textEdit.range.start, end: file.at(cursor) });
    expect(filterText.slice(0, typed.length)).toBe(typed);
    expect(referenceIn(TextDocument.applyEdits(document, [textEdit, ...additionalTextEdits]))).toEqual(
      referenceTo(owner),
    );
    expect(
      await client.request('textDocument/completion', {
        textDocument: { uri: file.uri },
        position: file.at('name: chi|'),
      }),
    ).toEqual([]);
  });

  it("goes to the live owner, or to the owner's manifest where there is one", async () => {
    const { box, owner, client } = await start();
    const file = await client.open('child.yaml', manifest('name: parent', `uid: ${owner.metadata.uid}`));
    const definition = () =>
      client.request('textDocument/definition', { textDocument: { uri: file.uri }, position: file.at('par|ent') });
    const [{ uri }] = await definition();
    expect(await client.request('kubeOwnership/content', { uri })).toContain('name: parent');

    const written = box.write('base/parent.yaml', 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: parent\n');
    expect(await definition()).toMatchObject([{ uri: URI.file(written).toString(), range: { start: { line: 3 } } }]);
    const prefixed = { ...idOf(owner), name: 'prod-parent' };
    expect(await client.request('kubeOwnership/owners/manifests', { objects: [prefixed] })).toMatchObject([
      { title: 'ConfigMap/parent', isGuess: true },
    ]);
  });
});

describeWith()('the owner tree in the editor', () => {
  it('is not shown without consent, and is closed with its connection', async () => {
    const { box, owner, client } = await start();
    const subject = { objects: [idOf(owner)] };
    await expect(
      (await startServer(box)).request('kubeOwnership/owners/show', { origin: { context: 'lab' }, subject }),
    ).rejects.toThrow('not connected');

    const roots = () => client.request('kubeOwnership/owners/children', { path: [] });
    await client.request('kubeOwnership/owners/show', { subject });
    expect((await roots())[0]).toMatchObject({
      label: 'ConfigMap/parent',
      target: { origin: { context: 'lab' }, object: idOf(owner) },
    });
    await client.configure({ context: null });
    await eventually(() =>
      expect(client.sent('kubeOwnership/owners/changed').at(-1)).toMatchObject({ isClosed: true }),
    );
    expect(await roots()).toEqual([]);
  });
});
