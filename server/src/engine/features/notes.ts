import { countOf, listOf } from '../../core/text/phrases';
import { isPredicted, type ObjectResult } from '../results';

const mostNamed = 6;

/** What the reader should know about how these objects were checked, each thing said once. */
export function notesOn(objects: readonly ObjectResult[], fromSnapshot: boolean): string[] {
  const predicted = objects.filter(isPredicted);
  const notes = [...new Set(predicted.flatMap(({ plan }) => plan.notes))];
  const local = predicted.filter(({ outcome, plan }) => outcome?.basis === 'local' && plan.mechanism !== 'skip');
  if (local.length === 0) return notes;

  const scope = local.length < objects.length ? ` for ${countOf(local.length, 'object')}` : '';
  const lacksRights = local.some(({ dryRunObstacle }) => dryRunObstacle === 'no-rights');
  const why = fromSnapshot
    ? 'a snapshot cannot run a dry run'
    : lacksRights
      ? 'a dry run needs the right to patch'
      : 'no dry run was made';
  const skipped = new Set(local.flatMap(({ outcome }) => outcome?.skipped ?? []));
  const unconsulted = listOf(['Webhooks', 'admission plugins such as quota', ...skipped], mostNamed);
  return [...notes, `${unconsulted} were not consulted${scope}: ${why}.`];
}
