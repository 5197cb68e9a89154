import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { applierNames } from '../../server/src/core/tools/plan';
import { exampleSnapshot, scratch } from '../support/cli';
import { startServer } from '../support/lsp';
import { deployment } from '../support/manifests';
import { projectRoot } from '../support/programs';
import { runs, timeout } from './settings';
import { tour } from './tour';

const offsets = fc.array(fc.nat(2000), { minLength: 4, maxLength: 4 });

const examples = ['api', 'checkout', 'search', 'settings', 'web'].map((name) =>
  readFileSync(path.join(projectRoot, `examples/shop/${name}.yaml`), 'utf8'),
);
const syntax = fc.constantFrom(
  ...'{ } [ ] : , - ? | > # " \' &a *a <<: !!binary ~ null 1e999 0o7 {{ ${X} __proto__ constructor \\ \ufeff \ud83d'.split(
    ' ',
  ),
  ...[
    '\n',
    '\r',
    '\t',
    '  ',
    '\n---\n',
    '\nitems: [1, {}]\n',
    '\n  ownerReferences: [{}, 1]\n',
    '\n  managedFields: [{}]\n',
  ],
);
const splice = fc.tuple(fc.nat(), fc.nat(12), fc.oneof(syntax, fc.string({ unit: 'binary', maxLength: 4 })));
const mistyped = fc
  .tuple(
    fc.constantFrom(...examples, JSON.stringify(parse(examples[1]))),
    fc.array(splice, { minLength: 1, maxLength: 4 }),
  )
  .map(([text, splices]) =>
    splices.reduce(
      (rest, [at, cut, insert]) => rest.slice(0, at % rest.length) + insert + rest.slice((at % rest.length) + cut),
      text,
    ),
  );

/** Valid YAML in which one part of a manifest is any value at all. */
const misshapen = fc
  .tuple(
    fc.constantFrom(...examples.slice(1)),
    fc.array(fc.nat(), { minLength: 1, maxLength: 6 }),
    fc.jsonValue({ maxDepth: 2 }),
  )
  .map(([text, route, value]) => {
    const replace = (node, [step, ...rest]: number[]) => {
      if (step === undefined || typeof node !== 'object') return value;
      const key = Object.keys(node).at(-1 - (step % Object.keys(node).length));
      return Object.assign(node, { [key]: replace(node[key], rest) });
    };
    return stringify(replace(parse(text), route));
  });

it('no text crashes the server', { timeout }, async () => {
  const client = await startServer(scratch(), { snapshot: exampleSnapshot, inlayHints: 'all' });
  const file = await client.open('a.yaml', '');
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.array(syntax).map((parts) => parts.join('')),
    mistyped,
    mistyped,
    misshapen,
    misshapen,
  );
  await fc.assert(
    fc.asyncProperty(text, offsets, async (next, places) => {
      await file.type(next);
      await tour(client, file, places);
      expect(client.logged).toEqual([]);
    }),
    runs(400),
  );
  await file.type(examples[4]);
  await file.diagnostics(['8:conflict']);
});

const step = fc.oneof(
  fc.constantFrom(
    ...'. f:spec f:replicas f:template f:containers f:image f:metadata f:labels f:selector f:__proto__ __proto__ f: i:0 i:-1 i:x'.split(
      ' ',
    ),
    ...['k:{"name":"web"}', 'k:{}', 'k:{', 'k:null', 'k:[]', 'k:{"name":{"a":1}}', 'v:"a"', 'v:{}', 'v:', 'x:y'],
  ),
  fc.string(),
);
const { fields } = fc.letrec((tie) => ({
  fields: fc.oneof({ maxDepth: 4 }, fc.constant({}), fc.jsonValue({ maxDepth: 1 }), {
    weight: 4,
    arbitrary: fc.dictionary(step, tie('fields'), { maxKeys: 3 }),
  }),
}));
const routes = [
  [],
  ['f:spec'],
  ['f:spec', 'f:replicas'],
  ['f:spec', 'f:selector'],
  ['f:spec', 'f:template', 'f:spec', 'f:containers'],
  ['f:spec', 'f:template', 'f:spec', 'f:containers', 'k:{"name":"web"}'],
];
const usually = (...values: string[]) =>
  fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...values) }, fc.jsonValue({ maxDepth: 1 }));
const entry = fc.record(
  {
    manager: usually(
      'gitops',
      'kubectl',
      'kubectl-client-side-apply',
      'helm',
      'argocd-controller',
      'kustomize-controller',
      '__proto__',
      '',
    ),
    operation: usually('Apply', 'Update'),
    apiVersion: usually('apps/v1', 'apps/v1beta1'),
    subresource: usually('', 'scale', 'status'),
    time: usually('2020-01-01T00:00:00Z', '9999-12-31T00:00:00Z', 'never'),
    fieldsV1: fc
      .tuple(fc.constantFrom(...routes), fields)
      .map(([route, rest]) => route.reduceRight((inner, key) => ({ [key]: inner }), rest)),
  },
  { requiredKeys: ['fieldsV1'] },
);
const managedFields = fc.oneof(
  { weight: 9, arbitrary: fc.array(fc.oneof({ weight: 9, arbitrary: entry }, fc.jsonValue()), { maxLength: 5 }) },
  fc.jsonValue(),
);

it('no managedFields crash the server, live or pasted', { timeout }, async () => {
  const place = scratch();
  const client = await startServer(place, { namespace: 'shop', inlayHints: 'all' });
  const file = await client.open('a.yaml', deployment({ replicas: 2, image: 'nginx:2' }));
  const pasted = await client.open('untitled:pasted', '');
  let round = 0;
  await fc.assert(
    fc.asyncProperty(
      managedFields,
      fc.constantFrom('auto', ...applierNames),
      offsets,
      async (entries, applier, places) => {
        const live = parse(deployment({ replicas: 5 }));
        Object.assign(live.metadata, { namespace: 'shop', uid: 'a', managedFields: entries });
        await client.configure({ applier, snapshot: place.write(`dumps/${round++}.json`, JSON.stringify(live)) });
        await pasted.type(JSON.stringify(live, undefined, 1));
        await tour(client, file, [...places, file.text().indexOf('replicas'), file.text().indexOf('kind')]);
        await tour(client, pasted, places);
        expect(client.logged).toEqual([]);
      },
    ),
    runs(150),
  );
  expect(JSON.stringify(client.sent('textDocument/publishDiagnostics'))).toContain('"code":"conflict"');
});
