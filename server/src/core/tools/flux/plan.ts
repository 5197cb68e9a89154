import { withoutNulls } from '../../apply/merge-patch';
import type { Manager } from '../../fields/managers';
import { storedForm } from '../../fields/string-data';
import { mapAt } from '../../json';
import { annotationOf, groupOf, type KubeObject, labelOf, lastAppliedAnnotation } from '../../object';
import { entriesNamed, mainEntries } from '../entries';
import { withoutUnknownFields } from '../lenient';
import { markFields, marksOn, namesOf, withMarks } from '../marks';
import { rewritingNotes } from '../records';
import { serverSide, skipped } from '../server-side';
import type { NamedChoice, PlanInput, ToolPlan } from '../tool';
import { fallbackNotes, ifRead } from '../unread';
import { withIgnoredFields } from './ignore';
import { fluxManager, fluxPrefix, ownerLabels } from './marks';

const leftovers = {
  labels: ['fluxcd.io/sync-gc-mark'],
  annotations: [lastAppliedAnnotation, `${fluxPrefix}/checksum`, 'fluxcd.io/sync-checksum'],
};

export function planFlux(input: PlanInput, choice: NamedChoice): ToolPlan {
  const { live, shape, records } = input;
  const { manifest, notes } = normalised(input);
  const manager = choice.fieldManager ?? fluxManager;
  const spec = mapAt(ifRead(records.flux)?.kustomization, 'spec');
  const { patches, images, components, postBuild } = spec;
  const common = {
    labels: mapAt(spec, 'commonMetadata', 'labels'),
    annotations: mapAt(spec, 'commonMetadata', 'annotations'),
  };
  const marked = withMarks(manifest, marksOn(live, ownerLabels), common);
  const either = (name: string, value: string): boolean => says(marked, name, value) || says(live, name, value);
  const description = {
    applier: 'flux' as const,
    tool: 'Flux',
    own: entriesNamed(live, manager),
    bookkeeping: markFields(ownerLabels, namesOf(common), leftovers),
    recreates: spec.force === true || either('force', 'enabled'),
  };

  const skip = (marking: string): ToolPlan => {
    const why = `Flux leaves it alone, because it is marked ${fluxPrefix}/${marking}.`;
    return { ...description, ...skipped(manager, marked), reconciles: false, notes: [why] };
  };
  if (either('reconcile', 'disabled')) return skip('reconcile: disabled');
  if (either('ssa', 'Ignore')) return skip('ssa: Ignore');
  if (live && says(marked, 'ssa', 'IfNotPresent')) return skip('ssa: IfNotPresent');

  const managers = mainEntries(live).filter((entry) => isTakenOver(entry, manager));
  const takeover = either('ssa', 'Merge') ? undefined : { managers, removes: markFields(leftovers), rehearsed: true };
  const sent = live ? withIgnoredFields(marked, live, shape, spec.ignore, manager) : marked;
  return {
    ...description,
    ...serverSide(live, sent, { manager, force: true, takeover }),
    reconciles: spec.suspend !== true,
    notes: [
      ...notes,
      ...(spec.suspend === true ? ['Its Kustomization is suspended, so this happens once it is resumed.'] : []),
      ...rewritingNotes('the Kustomization', { patches, images, components, postBuild }),
      ...fallbackNotes(records.flux, 'No commonMetadata and no ignore rules are assumed'),
    ],
  };
}

function isTakenOver({ name, operation }: Manager, manager: string): boolean {
  if (name.startsWith('kubectl')) return true;
  return operation === 'Update' && (name.startsWith('before-first-apply') || name.startsWith(manager));
}

/** Flux takes its instructions from a label or an annotation, in any letter case. */
function says(object: KubeObject | undefined, name: string, value: string): boolean {
  const given = [labelOf(object, `${fluxPrefix}/${name}`), annotationOf(object, `${fluxPrefix}/${name}`)];
  return given.some((each) => each?.toLowerCase() === value.toLowerCase());
}

/** Flux passes built-in kinds, roles excepted, through their Go types, which have no room for nulls or unknown fields. */
function normalised(input: PlanInput): { manifest: KubeObject; notes: string[] } {
  const { apiVersion, kind } = input.manifest;
  const isRole = groupOf(apiVersion) === 'rbac.authorization.k8s.io' && kind.endsWith('Role');
  if (isRole || !input.shape.name?.startsWith('io.k8s.api.')) return { manifest: input.manifest, notes: [] };
  const { manifest, notes } = withoutUnknownFields(input);
  return { manifest: storedForm(withoutNulls(manifest)), notes };
}
