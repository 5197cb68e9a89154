import { lastApplied } from '../../apply/client-side';
import { fieldsOf } from '../../fields/fields-of';
import { dig } from '../../json';
import { lastAppliedAnnotation } from '../../object';
import { clientSideEntries, fieldsOfAll } from '../entries';
import { markFields } from '../marks';
import type { PlanInput, Trace } from '../tool';
import { applicationOf, argoEntries, argoManager, trackingMarks } from './marks';
import { annotatedOptions, serverSideOption } from './sync-options';

export function argoTraces({ manifest, live, shape, records }: PlanInput): Trace[] {
  const entries = argoEntries(live);
  const patched = entries.find((entry) => clientSideEntries(live).includes(entry));
  const entry = patched ?? entries.find(({ operation }) => operation === 'Apply') ?? entries[0];
  if (!entry) return [];

  const { application, syncOptions } = records.argocd ?? {};
  const configured = serverSideOption(syncOptions ?? annotatedOptions(manifest));
  const isServerSide = configured ?? (!application && entry.operation === 'Apply');
  const mode = isServerSide ? 'server-side' : 'client-side';
  // An entry that is from no apply, but from a replace or from reconciling a role, has the program's name.
  const fieldManager = patched || entry.operation === 'Apply' ? entry.name : argoManager;
  const name = dig(application, 'metadata', 'name') ?? applicationOf(live)?.name;
  return [
    {
      choice: { applier: `argocd-${mode}`, fieldManager },
      entry,
      fields: fieldsOfAll(entries).union(fieldsOf((patched && lastApplied(live)) ?? {}, shape)),
      marks: markFields(trackingMarks(manifest, live), { annotations: [lastAppliedAnnotation] }),
      reason: `${entry.name} syncs it ${mode}${typeof name === 'string' ? ` for the Application ${name}` : ''}`,
    },
  ];
}
