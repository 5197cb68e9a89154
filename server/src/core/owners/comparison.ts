import { groupBy } from '../maps';
import { isClaim } from './fallout';
import type { Fate } from './fates';
import { titleOf } from './node';
import type { PolicyPreview, PreviewedObject } from './preview';
import { staysWith } from './reasons';

export interface Cell {
  fate: Fate;
  /** "deleted (step 2)", "kept or deleted". */
  text: string;
  reason: string;
  /** The reason is only what the policy's name says. */
  isPlain: boolean;
}

/** One object, or many that fare alike, under each policy. */
export interface ComparisonRow {
  label: string;
  /** The objects that a row of many stands for. */
  members?: string[];
  cells: Cell[];
}

const mostAlike = 5;

/** Lays previews of one target side by side, or one in the order in which it deletes. Volume claims come first. */
export function compare(previews: readonly PolicyPreview[], unfolded = false): ComparisonRow[] {
  const objects = previews[0]?.objects ?? [];
  // The target's own namespace is in the heading.
  const showsNamespace = new Set(objects.slice(1).flatMap(({ namespace }) => namespace ?? [])).size > 1;
  const hasSteps = previews.map((preview) => preview.objects.some(({ step = 1 }) => step > 1));
  const rows = objects.map((object, index) => ({
    object,
    turn: previews.length > 1 ? index : isClaim(object) ? 0 : (object.step ?? Infinity),
    label: showsNamespace && object.namespace ? `${titleOf(object)} in ${object.namespace}` : titleOf(object),
    cells: previews.map((preview, column) => cellOf(preview.objects[index] ?? object, hasSteps[column])),
  }));
  rows.sort((a, b) => a.turn - b.turn || 0);

  const groups = groupBy(rows, ({ object: { kind, spared, reason }, cells }) =>
    [kind, spared && reason, ...cells.map(({ text }) => text)].join('\0'),
  );
  return [...groups.values()].flatMap((alike) => {
    // Each object that gets stuck has a story of its own, so more of those are told.
    const most = alike[0].cells.some(({ fate }) => fate === 'terminating') ? 4 * mostAlike : mostAlike;
    if (unfolded || alike.length <= most) return alike.map(({ label, cells }) => ({ label, cells }));
    const cells = alike[0].cells.map((cell, column) => {
      const differ = alike.some((row) => row.cells[column]?.reason !== cell.reason);
      return differ ? { ...cell, reason: `the first: ${cell.reason}` } : cell;
    });
    return [{ label: `${alike[0].object.kind} × ${alike.length}`, members: alike.map(({ label }) => label), cells }];
  });
}

/** A warning or a caveat, with the policies that it holds for unless that is all. */
export interface Notice {
  type: 'warning' | 'caveat';
  text: string;
}

/** Each sentence once, in the previews' own order, so that lost claims come first. */
export function noticesOf(previews: readonly PolicyPreview[]): Notice[] {
  return (['warning', 'caveat'] as const).flatMap((type) =>
    [...new Set(previews.flatMap((preview) => preview[`${type}s`]))].map((sentence) => {
      const names = previews.filter((preview) => preview[`${type}s`].includes(sentence)).map(({ cascade }) => cascade);
      return { type, text: names.length < previews.length ? `${sentence} (Under ${names.join(' or ')}.)` : sentence };
    }),
  );
}

/** The warnings that hold whatever the policy. */
export function sharedWarnings(previews: readonly PolicyPreview[]): string[] {
  return previews[0]?.warnings.filter((warning) => previews.every(({ warnings }) => warnings.includes(warning))) ?? [];
}

/** Whether the policies come to the same end. They may get there in different orders. */
export function agree(previews: readonly PolicyPreview[]): boolean {
  const endOf = ({ objects, warnings, caveats }: PolicyPreview): string =>
    JSON.stringify([
      objects.map(({ fate, otherwise, goesInTheEnd }) => [fate, otherwise, goesInTheEnd]),
      warnings,
      caveats,
    ]);
  return previews.length > 1 && new Set(previews.map(endOf)).size === 1;
}

function cellOf(
  { fate, step, otherwise, reason, unreferenced, goesInTheEnd }: PreviewedObject,
  withStep = false,
): Cell {
  const turn = withStep && step !== undefined ? ` (step ${step})` : '';
  const isPlain =
    fate === 'deleted' ? !unreferenced : fate === 'orphaned' || (!goesInTheEnd && reason.startsWith(staysWith));
  return { fate, text: [fate + turn, ...otherwise].join(' or '), reason, isPlain };
}
