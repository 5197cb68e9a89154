import { withoutNulls } from '../../apply/merge-patch';
import { withZerosAsInGo } from '../../apply/zero-values';
import type { Manager } from '../../fields/managers';
import { storedForm } from '../../fields/string-data';
import { mapAt } from '../../json';
import { groupOf, type KubeObject, lastAppliedAnnotation } from '../../object';
import { entriesNamed, mainEntries } from '../entries';
import { withoutUnknownFields } from '../lenient';
import { markFields, type Marks, marksOn, namesOf, withMarks } from '../marks';
import type { SetId } from '../plan';
import { rewritingNotes } from '../records';
import { serverSide, skipped } from '../server-side';
import type { NamedChoice, PlanInput, ToolPlan } from '../tool';
import { fallbackNotes, ifRead } from '../unread';
import { ignoredPlaces, withIgnoredFields } from './ignore';
import { fluxManager, fluxPrefix, ownerLabels, says } from './marks';

const leftovers = {
  labels: ['fluxcd.io/sync-gc-mark'],
  annotations: [lastAppliedAnnotation, `${fluxPrefix}/checksum`, 'fluxcd.io/sync-checksum'],
};

export function planFlux(input: PlanInput, choice: NamedChoice): ToolPlan {
  const { live, shape, records, declaredSet } = input;
  const isDeclared = declaredSet?.tool === 'flux';
  const { manifest, notes } = normalised(input);
  const manager = choice.fieldManager ?? fluxManager;
  const spec = mapAt(ifRead(records.flux)?.kustomization, 'spec');
  const { patches, images, components, postBuild } = spec;
  const common = {
    labels: mapAt(spec, 'commonMetadata', 'labels'),
    annotations: mapAt(spec, 'commonMetadata', 'annotations'),
  };
  const marked = withMarks(manifest, isDeclared ? ownerMarks(declaredSet) : marksOn(live, ownerLabels), common);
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
    spared: live && spec.ignore ? ignoredPlaces(marked, spec.ignore) : undefined,
    reconciles: spec.suspend !== true,
    notes: [
      ...notes,
      ...(spec.suspend === true ? ['Its Kustomization is suspended, so this happens once it is resumed.'] : []),
      ...(isDeclared ? [] : rewritingNotes('the Kustomization', { patches, images, components, postBuild })),
      ...fallbackNotes(records.flux, 'No commonMetadata and no ignore rules are assumed'),
    ],
  };
}

function ownerMarks({ name, namespace = '' }: SetId): Marks {
  return { labels: { [`${fluxPrefix}/name`]: name, [`${fluxPrefix}/namespace`]: namespace } };
}

function isTakenOver({ name, operation }: Manager, manager: string): boolean {
  if (name.startsWith('kubectl')) return true;
  return operation === 'Update' && (name.startsWith('before-first-apply') || name.startsWith(manager));
}

/** Flux passes built-in kinds, roles excepted, through their Go types, which have no room for nulls, unknown fields or most zeros. */
function normalised(input: PlanInput): { manifest: KubeObject; notes: string[] } {
  const { apiVersion, kind } = input.manifest;
  const isRole = groupOf(apiVersion) === 'rbac.authorization.k8s.io' && kind.endsWith('Role');
  if (isRole || !input.shape.name?.startsWith('io.k8s.api.')) return { manifest: input.manifest, notes: [] };
  const { manifest, notes } = withoutUnknownFields(input);
  return { manifest: storedForm(withZerosAsInGo(withoutNulls(manifest), input.shape) as KubeObject), notes };
}
