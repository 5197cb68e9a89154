import { FieldSet } from '../fields/field-set';
import type { Manager } from '../fields/managers';
import type { KubeObject } from '../object';
import { clientSideEntries, distinct, entriesNamed, fieldsOfAll } from './entries';
import type { ServerSideProcedure } from './plan';
import type { Mechanics } from './tool';

type Habits = { manager: string; force: boolean } & Partial<Omit<ServerSideProcedure, 'type'>>;

/** Server-side apply, with whatever adoption of other entries a tool puts around it. */
export function serverSide(live: KubeObject | undefined, sent: KubeObject, habits: Habits): Mechanics {
  const { manager, force, takeover, migrates = false } = habits;
  const adopted = distinct(takeover?.managers ?? [], migrates ? clientSideEntries(live) : []);
  return {
    manager,
    mechanism: 'server-side',
    force,
    sent,
    previous: fieldsOfAll([...entriesNamed(live, manager, 'Apply'), ...adopted]),
    adopted,
    procedure: { type: 'apply', takeover, migrates },
  };
}

export function takeoverOf(managers: readonly Manager[]): ServerSideProcedure['takeover'] {
  return managers.length > 0 ? { managers, removes: FieldSet.empty, rehearsed: false } : undefined;
}

export function skipped(manager: string, sent: KubeObject): Mechanics {
  const procedure = { type: 'none' as const, rejections: [] };
  return { manager, mechanism: 'skip', force: false, sent, previous: FieldSet.empty, adopted: [], procedure };
}
