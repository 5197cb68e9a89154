import { expect, it } from 'vitest';
import { deletionHtml } from '../../client/src/owners/deletion-html';
import { previewDeletion } from '../../server/src/core/owners/preview';
import { deletionPage } from '../../server/src/lsp/owners/page';
import { graphOf, many } from '../core/owners/graphs';

it('lists the objects of a folded row, as text', () => {
  const graph = graphOf({ a: {}, ...many(6, (i) => [`<b>${i}`, { kind: 'Secret', owners: ['a'] }]) });
  const target = graph.get('a');
  const policies = [previewDeletion(graph, target, 'background', {})];
  const page = deletionPage({ target, policies, unsearched: [], fromSnapshot: false }, 'lab');
  const html = deletionHtml(page, { copy: 'copy', refresh: 'refresh' }, new Date());

  const items = [0, 1, 2, 3, 4, 5].map((i) => `<li>Secret/<wbr>&#60;b&#62;${i}</li>`).join('');
  expect(html.match(/<details>.*<\/details>/g)).toEqual([
    `<details><summary>Secret × 6</summary><ul>${items}</ul></details>`,
  ]);
});
