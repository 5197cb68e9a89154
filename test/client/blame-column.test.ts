import { expect, it } from 'vitest';
import { cellsOf, movedBy, widthFor } from '../../client/src/blame-column';

const blame = (...rows: string[]) =>
  rows.flatMap((row, line) => (row ? { line, managers: row.split('+').map((name) => ({ name, label: name })) } : []));
const column = (lines, count: number, place = undefined) =>
  cellsOf(lines, count, widthFor(lines, place), place).map(({ text }) => text);
const edit = (from: number[], to: number[], text: string) => ({
  range: { start: { line: from[0], character: from[1] }, end: { line: to[0], character: to[1] } },
  text,
});

it('names the owners of a run once, under where they come from', () => {
  const lines = blame('', 'gitops', 'gitops', 'gitops+hotfix', 'gitops');
  expect(column(lines, 6, 'prod')).toEqual(['from prod', 'gitops', '│', 'gitops, hotfix', 'gitops', '']);
});

it('shows a second owner, and shortens long names rather than drop one', () => {
  expect(column(blame('kubectl-client-side-apply+kubectl-edit'), 1)).toEqual([
    'kubectl-client-side-apply, kubectl-edit',
  ]);
  const [text] = column(blame('kubectl-client-side-apply+argocd-application-controller+helm+a+b'), 1);
  expect(text).toMatch(/^kubectl.*….*apply, argocd.*….*oller, helm \+2$/);
});

it('keeps owners beside their lines through an edit', () => {
  const lines = blame('a', 'b', 'c');
  expect(column(movedBy(lines, edit([0, 5], [0, 5], '\n  repl')), 4)).toEqual(['a', '', 'b', 'c']);
  expect(column(movedBy(lines, edit([1, 0], [1, 0], 'x\n')), 4)).toEqual(['a', '', 'b', 'c']);
  expect(column(movedBy(lines, edit([1, 0], [2, 0], '')), 2)).toEqual(['a', 'c']);
  expect(column(movedBy(lines, edit([1, 2], [1, 4], 'x')), 3)).toEqual(['a', 'b', 'c']);
});
