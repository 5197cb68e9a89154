import { entriesNamed, fieldsOfAll } from '../entries';
import { markFields } from '../marks';
import type { PlanInput, Trace } from '../tool';
import { fluxManager, kustomizationOf, ownerLabels } from './marks';

export function fluxTraces({ live }: PlanInput): Trace[] {
  const entries = entriesNamed(live, fluxManager);
  const [entry] = entries;
  if (!entry) return [];
  const owner = kustomizationOf(live);
  const reason = `${fluxManager} applies it${owner ? ` for the Kustomization ${owner.namespace}/${owner.name}` : ''}`;
  const choice = { applier: 'flux', fieldManager: fluxManager } as const;
  return [{ choice, entry, fields: fieldsOfAll(entries), marks: markFields(ownerLabels), reason }];
}
