import { lastApplied } from '../../apply/client-side';
import { fieldsOf } from '../../fields/fields-of';
import { clientSideEntries, mainEntries } from '../entries';
import type { PlanInput, Trace } from '../tool';
import { annotationKeeper, clientSideManager } from './managers';

/** Any Apply entry can be kubectl's, under `--field-manager`, unless its name gives another program away. */
export function kubectlTraces({ live, shape }: PlanInput): Trace[] {
  const applied = mainEntries(live).filter(({ name, operation }) => operation === 'Apply' && name !== annotationKeeper);
  const serverSideTraces = applied.map((entry): Trace => {
    const isProgram = /^(terraform|pulumi)|(controller|operator|injector)$/i.test(entry.name);
    const choice = { applier: isProgram ? 'server-side' : 'kubectl-server-side', fieldManager: entry.name } as const;
    return { choice, entry, fields: entry.fields, reason: `${entry.name} applied it server-side` };
  });

  const clientSideTraces = clientSideEntries(live).map((entry): Trace => {
    // `create --save-config`, `replace` and `apply set-last-applied` write the annotation on behalf of `apply`.
    const fieldManager = /^(kubectl|before-first-apply$|ancient-changes$)/.test(entry.name)
      ? clientSideManager
      : entry.name;
    const fields = fieldsOf(lastApplied(live) ?? {}, shape);
    const reason = `${entry.name} wrote its last-applied annotation`;
    return { choice: { applier: 'kubectl-client-side', fieldManager }, entry, fields, reason };
  });
  return [...clientSideTraces, ...serverSideTraces];
}
