import { groupBy } from '../maps';
import { type Fate, staysWith } from './fates';
import { titleOf } from './node';
import type { PolicyPreview, PreviewedObject } from './preview';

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

/** Lays previews of one target side by side, or one in the order in which it deletes. */
export function compare(previews: readonly PolicyPreview[], unfolded = false): ComparisonRow[] {
  const objects = previews[0]?.objects ?? [];
  const showsNamespace = new Set(objects.flatMap(({ namespace }) => namespace ?? [])).size > 1;
  const hasSteps = previews.map((preview) => preview.objects.some(({ step = 1 }) => step > 1));
  const rows = objects.map((object, index) => ({
    object,
    turn: previews.length === 1 ? (object.step ?? Infinity) : index,
    label: showsNamespace && object.namespace ? `${titleOf(object)} in ${object.namespace}` : titleOf(object),
    cells: previews.map((preview, column) => cellOf(preview.objects[index] ?? object, hasSteps[column])),
  }));
  rows.sort((a, b) => a.turn - b.turn || 0);

  const groups = groupBy(rows, ({ object, cells }) => [object.kind, ...cells.map(({ text }) => text)].join('\0'));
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

/** The warnings that hold whatever the policy. */
export function sharedWarnings(previews: readonly PolicyPreview[]): string[] {
  return previews[0]?.warnings.filter((warning) => previews.every(({ warnings }) => warnings.includes(warning))) ?? [];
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
