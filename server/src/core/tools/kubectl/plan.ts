import { lastApplied, threeWayPatch } from '../../apply/client-side';
import { withoutNulls } from '../../apply/merge-patch';
import { FieldSet } from '../../fields/field-set';
import { fieldsOf } from '../../fields/fields-of';
import { canonicalJson } from '../../fields/path';
import { mapAt, omit } from '../../json';
import { type KubeObject, labelOf, lastAppliedAnnotation } from '../../object';
import { clientSideEntries, distinct, entriesNamed } from '../entries';
import { markFields, type Marks, namesOf, withMarks } from '../marks';
import type { Procedure } from '../plan';
import { serverSide } from '../server-side';
import type { Mechanics, NamedChoice, PlanInput, ToolPlan } from '../tool';
import { annotationKeeper, clientSideManager, serverSideManager } from './managers';
import { applySetOf, partOfLabel } from './marks';

const namelessRefusal: Procedure = {
  type: 'none',
  rejections: [{ message: 'kubectl apply does not take generateName. Set a name, or use kubectl create.' }],
};

export function planKubectl(input: PlanInput, choice: NamedChoice): ToolPlan {
  const { manifest, live } = input;
  const membership = membershipMarks(input);
  const sent = withMarks(manifest, membership);
  const mechanics =
    choice.applier === 'kubectl-client-side'
      ? clientSide(input, sent, choice.fieldManager ?? clientSideManager)
      : serverSide(live, sent, {
          manager: choice.fieldManager ?? serverSideManager,
          force: choice.forceConflicts ?? false,
          migrates: true,
        });
  const names = [mechanics.manager, clientSideManager, annotationKeeper];
  const beforeSwitch = mechanics.manager === clientSideManager ? entriesNamed(live, serverSideManager, 'Apply') : [];
  const savedConfig = clientSideEntries(live).filter(({ name }) => /^kubectl-(create|run|expose)$/.test(name));
  // Under `auto`, an object without a name is taken to be meant for `kubectl create`, or to be a hook.
  const isRefused = input.choice.applier !== 'auto' && !manifest.metadata.name;
  return {
    ...mechanics,
    procedure: isRefused ? namelessRefusal : mechanics.procedure,
    applier: choice.applier,
    tool: 'kubectl',
    own: distinct(...names.map((name) => entriesNamed(live, name)), beforeSwitch, savedConfig),
    bookkeeping: markFields({ annotations: [lastAppliedAnnotation] }, namesOf(membership)),
    reconciles: false,
    recreates: false,
    notes: [],
  };
}

/** kubectl labels each member of an ApplySet. It refuses a file that has the label, so such a file is applied in none. */
function membershipMarks({ manifest, live }: PlanInput): Marks {
  const id = applySetOf(live);
  return id && labelOf(manifest, partOfLabel) === undefined ? { labels: { [partOfLabel]: id } } : {};
}

/** `kubectl apply`: a three-way patch against the last-applied annotation, which it then replaces. */
export function clientSide({ live, shape }: PlanInput, sent: KubeObject, manager: string): Mechanics {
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

/** One plain apply request, as a controller or Terraform sends. */
export function planServerSide({ manifest, live }: PlanInput, choice: NamedChoice): ToolPlan {
  const manager = choice.fieldManager ?? 'kubectl';
  return {
    ...serverSide(live, manifest, { manager, force: choice.forceConflicts ?? false }),
    applier: 'server-side',
    tool: manager,
    own: entriesNamed(live, manager, 'Apply'),
    bookkeeping: FieldSet.empty,
    reconciles: false,
    recreates: false,
    notes: [],
  };
}
