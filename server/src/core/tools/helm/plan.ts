import { threeWayPatch } from '../../apply/client-side';
import { mergePatchBetween } from '../../apply/merge-patch';
import { fieldsOf } from '../../fields/fields-of';
import { traitsOf } from '../../fields/shape';
import { dig, mapAt } from '../../json';
import { annotationOf, type KubeObject, labelOf } from '../../object';
import { distinct, entriesNamed } from '../entries';
import { correctsDrift } from '../flux/helm-release';
import { ignoredPlaces, withIgnoredFields } from '../flux/ignore';
import { withoutStrayDirectives, withoutUnknownFields } from '../lenient';
import { markFields, marksOn, withMarks } from '../marks';
import type { Procedure, SetId } from '../plan';
import { serverSide, skipped, takeoverOf } from '../server-side';
import type { Mechanics, NamedChoice, PlanInput, ToolPlan } from '../tool';
import { fallbackNotes, ifRead } from '../unread';
import { guessPrevious } from './guess-previous';
import { isHook } from './hooks';
import { helmController, helmEntries, helmReleaseLabels, managedBy, releaseAnnotations, releaseOf } from './marks';
import type { HelmRecord } from './record';

export function planHelm(input: PlanInput, choice: NamedChoice): ToolPlan {
  const { live, records, declaredSet } = input;
  const release = declaredSet?.tool === 'helm' ? declaredSet : undefined;
  const record = ifRead(records.helm);
  const declaration = record?.helmRelease;
  const isServerSide = choice.applier === 'helm-server-side';
  const { manifest, notes } = isServerSide ? { ...input, notes: [] as string[] } : withoutUnknownFields(input);
  const manager = choice.fieldManager ?? (declaration ? helmController : (helmEntries(live)[0]?.name ?? 'helm'));
  const isFlux = declaration !== undefined || manager === helmController;
  const labels = isFlux ? helmReleaseLabels : [];
  const common = {
    labels: mapAt(declaration?.object, 'spec', 'commonMetadata', 'labels'),
    annotations: mapAt(declaration?.object, 'spec', 'commonMetadata', 'annotations'),
  };
  const sent = withMarks(manifest, common, marksOn(live, { labels, annotations: releaseAnnotations }), {
    labels: { [managedBy]: 'Helm' },
  });
  const description = {
    applier: choice.applier,
    tool: isFlux ? "Flux's Helm controller" : 'Helm',
    own: distinct(helmEntries(live), entriesNamed(live, manager)),
    bookkeeping: markFields({ labels: [managedBy, ...labels], annotations: releaseAnnotations }),
    reconciles: false,
    recreates: false,
    isHook: isHook(manifest),
    wayToServerSide: isServerSide ? undefined : 'Upgrade once with --server-side=true',
  };

  if (live && description.isHook) {
    notes.push('Helm creates a hook afresh each time and never updates the live one.');
    return { ...description, ...skipped(manager, sent), notes };
  }
  if (live && declaration?.reinstall)
    return {
      ...description,
      ...skipped(manager, sent),
      mechanism: 'replace',
      recreation: declaration.reinstall,
      notes,
    };
  if (declaration?.isIdle) {
    if (!live || !correctsDrift(declaration.object) || description.isHook || isExemptFromDrift(sent))
      return {
        ...description,
        ...skipped(manager, sent),
        notes: [],
      };
    const rules = dig(declaration.object, 'spec', 'driftDetection', 'ignore');
    const corrected = withIgnoredFields(sent, live, input.shape, rules, manager);
    const mechanics = serverSide(live, corrected, { manager, force: true });
    return { ...description, ...mechanics, spared: ignoredPlaces(sent, rules), reconciles: true, notes };
  }
  // Flux's controller takes ownership unless it is told not to.
  const takesOwnership = isFlux && dig(declaration?.object, 'spec', 'upgrade', 'disableTakeOwnership') !== true;
  const message = live && release && !takesOwnership ? ownershipRefusal(manifest, live, release, record) : undefined;
  if (message) {
    const mechanism = isServerSide ? 'server-side' : 'client-side';
    const procedure: Procedure = { type: 'none', rejections: [{ message }] };
    return { ...description, ...skipped(manager, sent), mechanism, procedure, notes };
  }
  if (live && !release && !releaseOf(live)) notes.push('It belongs to no release, so Helm needs --take-ownership.');
  if (isServerSide) {
    // Only the upgrade that switches a release to server-side adopts the Update entry.
    const takeover = record?.serverSide ? undefined : takeoverOf(entriesNamed(live, manager, 'Update'));
    const force = isFlux || (choice.forceConflicts ?? false);
    return { ...description, ...serverSide(live, sent, { manager, force, takeover }), notes };
  }
  const assumption = "The previous release's manifest is inferred from the fields that Helm owns";
  notes.push(...fallbackNotes(records.helm, assumption));
  const isPreviousGuessed = live !== undefined && !record;
  if (isPreviousGuessed && dig(live, 'spec', 'replicas') !== undefined && dig(sent, 'spec', 'replicas') === undefined) {
    notes.push(
      'If the previous release set replicas, this upgrade resets the count to 1, whoever has scaled it since.',
    );
  }
  return { ...description, ...clientSide(input, sent, manager), isPreviousGuessed, notes };
}

function isExemptFromDrift(object: KubeObject): boolean {
  const key = 'helm.toolkit.fluxcd.io/driftDetection';
  return [labelOf(object, key), annotationOf(object, key)].includes('disabled');
}

/** Helm looks at the marks only of an object that is new to the release, which a new API version makes it. */
function ownershipRefusal(
  manifest: KubeObject,
  live: KubeObject,
  release: SetId,
  record: HelmRecord | undefined,
): string | undefined {
  const [name, namespace] = releaseAnnotations.map((each) => annotationOf(live, each));
  const namesRelease = name === release.name && (!release.namespace || namespace === release.namespace);
  const isInRelease = record
    ? record.previous?.apiVersion === manifest.apiVersion
    : (!name || namesRelease) && helmEntries(live).length > 0;
  if (isInRelease || (namesRelease && labelOf(live, managedBy) === 'Helm')) return undefined;
  const owner = name ? `the release ${name}${namespace ? ` in namespace ${namespace}` : ''}` : 'no release';
  const fault = namesRelease ? `lacks the label ${managedBy}=Helm` : `belongs to ${owner}`;
  return `the object exists and ${fault}, so Helm stops the release ${release.name} with "invalid ownership metadata". --take-ownership gets past that.`;
}

/** A patch against the previous release's manifest. For custom resources it ignores the live object. */
function clientSide({ live, shape, records }: PlanInput, sent: KubeObject, manager: string): Mechanics {
  const release = ifRead(records.helm);
  // An object that is new to the release stands in for its own previous manifest, so a custom resource gets no patch.
  const original = live ? (release ? (release.previous ?? sent) : guessPrevious(live, sent, manager, shape)) : {};
  const procedure = (): Procedure => {
    if (!live) return { type: 'create', body: sent };
    if (traitsOf(shape).custom) return { type: 'merge-patch', body: mergePatchBetween(original, sent) };
    const patch = threeWayPatch(original, sent, live, shape);
    return patch.type === 'none' ? patch : withoutStrayDirectives(patch, live, shape);
  };
  const previous = fieldsOf(original, shape);
  return { manager, mechanism: 'client-side', force: false, sent, previous, adopted: [], procedure: procedure() };
}
