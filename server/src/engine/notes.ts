import { countOf } from '../core/text/phrases';
import type { Assessment } from './assessment';

/** What the reader should know about how these objects were checked, each thing said once. */
export function notesOn(assessments: readonly Assessment[], fromSnapshot: boolean): string[] {
  const notes = [...new Set(assessments.flatMap(({ plan }) => plan?.notes ?? []))];
  const local = assessments.filter(({ outcome, plan }) => outcome?.basis === 'local' && plan?.mechanism !== 'skip');
  if (local.length === 0) return notes;

  const scope = local.length < assessments.length ? ` for ${countOf(local.length, 'object')}` : '';
  const lacksRights = local.some(({ isReadOnly }) => isReadOnly);
  const why = fromSnapshot
    ? 'a snapshot cannot run a dry run'
    : lacksRights
      ? 'a dry run needs the right to patch'
      : 'no dry run was made';
  return [...notes, `Admission and validation were not consulted${scope}: ${why}.`];
}
