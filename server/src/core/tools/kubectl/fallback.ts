import { compare } from '../../fields/compare';
import { managersOf } from '../../fields/managers';
import { fieldsOfAll } from '../entries';
import type { ApplierChoice } from '../plan';
import type { Detection, PlanInput } from '../tool';

/** What is assumed where nothing points to any tool. */
export const fallbackApplier = 'kubectl-server-side';

export function fallbackFor({ manifest, live, shape }: PlanInput): Required<Detection> {
  const choice = { applier: fallbackApplier } as const;
  if (!live) return { choice, reason: 'it is new, and nothing in the manifest names a tool', alternatives: [] };

  // The two modes of kubectl differ only over values that somebody owns already.
  const contested = compare(live, manifest, shape).modified.intersection(fieldsOfAll(managersOf(live)));
  const alternatives: ApplierChoice[] = contested.isEmpty ? [] : [{ applier: 'kubectl-client-side' }];
  return { choice, reason: 'no tool has applied it yet', alternatives };
}
