import { lastApplied, threeWayPatch } from '../../apply/client-side';
import { withoutNulls } from '../../apply/merge-patch';
import { FieldSet } from '../../fields/field-set';
import { fieldsOf } from '../../fields/fields-of';
import { canonicalJson } from '../../fields/path';
import { mapAt, omit } from '../../json';
import { type KubeObject, lastAppliedAnnotation } from '../../object';
import { clientSideEntries, distinct, entriesNamed, lastAppliedPath, mainEntries } from '../entries';
import { withMarks } from '../marks';
import type { Procedure } from '../plan';
import { serverSide } from '../server-side';
import type { Mechanics, NamedChoice, Situation, ToolPlan, Trace } from '../tool';

export const clientSideManager = 'kubectl-client-side-apply';
export const serverSideManager = 'kubectl';
/** Holds the last-applied annotation after a migration, so that it is not pruned. */
export const annotationKeeper = 'kubectl-last-applied';

export const namelessRefusal: Procedure = {
  type: 'none',
  rejections: [{ message: 'kubectl apply does not take generateName. Set a name, or use kubectl create.' }],
};

export function planKubectl(situation: Situation, choice: NamedChoice): ToolPlan {
  const { manifest, live } = situation;
  const mechanics =
    choice.applier === 'kubectl-client-side'
      ? clientSide(situation, manifest, choice.fieldManager ?? clientSideManager)
      : serverSide(live, manifest, {
          manager: choice.fieldManager ?? serverSideManager,
          force: choice.forceConflicts ?? false,
          migrates: true,
        });
  const names = [mechanics.manager, clientSideManager, annotationKeeper];
  const beforeSwitch = mechanics.manager === clientSideManager ? entriesNamed(live, serverSideManager, 'Apply') : [];
  const savedConfig = clientSideEntries(live).filter(({ name }) => /^kubectl-(create|run|expose)$/.test(name));
  return {
    ...mechanics,
    applier: choice.applier,
    tool: 'kubectl',
    own: distinct(...names.map((name) => entriesNamed(live, name)), beforeSwitch, savedConfig),
    bookkeeping: FieldSet.of([lastAppliedPath]),
    reconciles: false,
    recreates: false,
    notes: [],
  };
}

/** `kubectl apply`: a three-way patch against the last-applied annotation, which it then replaces. */
export function clientSide({ live, shape }: Situation, sent: KubeObject, manager: string): Mechanics {
  const original = lastApplied(live);
  const annotations = omit(mapAt(sent, 'metadata', 'annotations'), lastAppliedAnnotation);
  const recorded = `${canonicalJson({ ...sent, metadata: { ...sent.metadata, annotations } })}\n`;
  const modified = withMarks(sent, { annotations: { [lastAppliedAnnotation]: recorded } });

  const procedure = (): Procedure => {
    if (!live) return { type: 'create', body: withoutNulls(modified) };
    if (original) return threeWayPatch(original, modified, live, shape);
    const message = 'The live last-applied annotation is not a JSON object, so no patch can be made. Remove it first.';
    return { type: 'none', rejections: [{ message }] };
  };
  const previous = fieldsOf(original ?? {}, shape);
  return { manager, mechanism: 'client-side', force: false, sent, previous, adopted: [], procedure: procedure() };
}

/** Any Apply entry can be kubectl's, under `--field-manager`, unless its name gives another program away. */
export function kubectlTraces({ live, shape }: Situation): Trace[] {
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
