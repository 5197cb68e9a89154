import { serverBookkeeping } from '../fields/bookkeeping';
import { changesBetween } from '../fields/changes';
import { FieldSet } from '../fields/field-set';
import { type Manager, sameWriter, type Writer } from '../fields/managers';
import { valueAt } from '../fields/navigate';
import { type Path, pathKey, startsWith } from '../fields/path';
import type { Shape } from '../fields/shape';
import { storedManagers } from '../fields/string-data';
import type { Json } from '../json';
import type { KubeObject } from '../object';
import { holdsSecrets, isShowable } from '../secrets';
import { valueLabel, writerLabel, writersLabel } from '../text/wording';

/** A change of one field's value or owners, seen between two versions of an object. */
export interface FieldEvent {
  path: Path;
  /** When we saw it, in milliseconds since the epoch. */
  seenAt: number;
  /** Left out where only the owners changed. The labels are short, and never hold a Secret's value. */
  value?: { from?: string; to?: string; change: 'set' | 'changed' | 'removed' };
  /** Left out where the record does not tell. */
  by?: Writer;
  gained: Writer[];
  lost: Writer[];
}

/** Oldest first. */
export type History = readonly FieldEvent[];

const mostEventsOfField = 10;
const mostEvents = 300;
const takeoversInContest = 3;
const contestMilliseconds = 30 * 60_000;

export function eventsBetween(before: KubeObject, after: KubeObject, shape: Shape, seenAt: number): FieldEvent[] {
  const [earlier, later] = [storedManagers(before), storedManagers(after)];
  const handover = (path: Path): Pick<FieldEvent, 'gained' | 'lost'> => ({
    gained: onlyIn(later, earlier, path),
    lost: onlyIn(earlier, later, path),
  });
  const label = (path: Path, value: Json | undefined): string | undefined =>
    value !== undefined && isShowable(before, path) && isShowable(after, path) ? valueLabel(value) : undefined;

  const changes = changesBetween(before, after, shape, serverBookkeeping);
  const valueEvents = changes.map(({ path, before: from, after: to }): FieldEvent => {
    const change = from === undefined ? 'set' : to === undefined ? 'removed' : 'changed';
    const { gained, lost } = handover(path);
    // Whoever changes a value becomes its only owner. Not so for a Secret, where stringData leaves data's owners in place.
    const holders = holdsSecrets(after) ? gained : later.filter(({ fields }) => fields.touches(path));
    const by = only(gained) ?? only(holders) ?? only(later.filter((manager) => hasWritten(manager, earlier)));
    return {
      path,
      seenAt,
      value: { from: label(path, from), to: label(path, to), change },
      by: by && writerOf(by),
      gained,
      lost,
    };
  });

  const explained = serverBookkeeping.union(FieldSet.of(changes.map(({ path }) => path)));
  const ownerEvents = movedFields(earlier, later)
    .withoutSubtrees(explained)
    .leaves()
    .filter(
      (path) =>
        typeof valueAt(after, shape, path) !== 'object' ||
        !later.some(({ fields }) => fields.at(path).children.size > 0),
    )
    .map((path): FieldEvent => ({ path, seenAt, ...handover(path) }))
    .filter(({ gained, lost }) => gained.length + lost.length > 0);
  return [...valueEvents, ...ownerEvents];
}

/** Adds events, and forgets the oldest of each field and of the whole. */
export function extend(history: History, events: readonly FieldEvent[]): History {
  if (events.length === 0) return history;
  const counts = new Map<string, number>();
  const newestFirst = [...history, ...events].reverse().filter(({ path }) => {
    const count = (counts.get(pathKey(path)) ?? 0) + 1;
    counts.set(pathKey(path), count);
    return count <= mostEventsOfField;
  });
  return newestFirst.slice(0, mostEvents).reverse();
}

/** The events that bear on a field: its own, and those of a subtree that came or went with it. */
export function eventsAt(history: History, path: Path): FieldEvent[] {
  return history.filter((event) => startsWith(path, event.path));
}

/** The part of a history that can still speak of a contest. */
export function lately(history: History, now: number): History {
  return history.filter(({ seenAt }) => now - seenAt < contestMilliseconds);
}

/** The fields whose value has changed hands again and again, coming back to a manager that had lost it. */
export function contestedFields(history: History): { path: Path; rivals: Writer[]; takeovers: number }[] {
  const fields = new Map<string, { path: Path; takers: Writer[] }>();
  for (const { path, value, by, lost } of history) {
    if (!value || !by || lost.length === 0 || lost.some((loser) => sameWriter(loser, by))) continue;
    fields.set(pathKey(path), { path, takers: [...(fields.get(pathKey(path))?.takers ?? []), by] });
  }
  return [...fields.values()].flatMap(({ path, takers }) => {
    const rivals = takers.filter((taker, i) => takers.findIndex((other) => sameWriter(other, taker)) === i);
    const isContest = takers.length >= takeoversInContest && rivals.length > 1 && rivals.length < takers.length;
    return isContest ? [{ path, rivals, takeovers: takers.length }] : [];
  });
}

/** "5 to 2 by argocd-controller". */
export function describeEvent({ value, by, gained, lost }: FieldEvent): string {
  if (!value) {
    const moves = [
      gained.length > 0 && `claimed by ${writersLabel(gained)}`,
      lost.length > 0 && `given up by ${writersLabel(lost)}`,
    ];
    return `same value, ${moves.filter(Boolean).join(', ')}`;
  }
  const { from, to, change } = value;
  const what = {
    set: to && `set to ${to}`,
    changed: from && to && `${from} to ${to}`,
    removed: from && `${from} removed`,
  }[change];
  return `${what ?? change} by ${by ? writerLabel(by) : 'unknown'}`;
}

function onlyIn(these: readonly Manager[], those: readonly Manager[], path: Path): Writer[] {
  const owns = (manager: Manager): boolean => manager.fields.touches(path);
  return these
    .filter((manager) => owns(manager) && !those.some((other) => sameWriter(other, manager) && owns(other)))
    .map(writerOf);
}

function movedFields(earlier: readonly Manager[], later: readonly Manager[]): FieldSet {
  const beyond = (these: readonly Manager[], those: readonly Manager[]): FieldSet[] =>
    these.map((manager) =>
      manager.fields.difference(those.find((other) => sameWriter(other, manager))?.fields ?? FieldSet.empty),
    );
  return [...beyond(earlier, later), ...beyond(later, earlier)].reduce((all, set) => all.union(set), FieldSet.empty);
}

function hasWritten(manager: Manager, earlier: readonly Manager[]): boolean {
  return (
    manager.subresource !== 'status' &&
    !earlier.some((other) => sameWriter(other, manager) && other.time === manager.time)
  );
}

/** Drops the field set, which a history must not keep alive. */
function writerOf({ name, operation, subresource }: Writer): Writer {
  return { name, operation, subresource };
}

function only<T>(items: readonly T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}
