import { threeWayPatch } from '../../apply/client-side';
import { mergePatchBetween } from '../../apply/merge-patch';
import { fieldsOf } from '../../fields/fields-of';
import type { Manager } from '../../fields/managers';
import { traitsOf } from '../../fields/shape';
import { dig } from '../../json';
import { annotationOf, type KubeObject, labelOf } from '../../object';
import { distinct, entriesNamed, fieldsOfAll, mainEntries } from '../entries';
import { guessPrevious } from './guess-previous';
import { withoutStrayDirectives, withoutUnknownFields } from '../lenient';
import { markFields, marksOn, withMarks } from '../marks';
import type { Procedure } from '../plan';
import { fallbackNotes, ifRead } from '../records';
import { serverSide, skipped, takeoverOf } from '../server-side';
import type { Mechanics, NamedChoice, ReleaseId, Situation, ToolPlan, Trace } from '../tool';

const managedBy = 'app.kubernetes.io/managed-by';
const releaseName = 'meta.helm.sh/release-name';
const releaseNamespace = 'meta.helm.sh/release-namespace';
const fluxManager = 'helm-controller';
const fluxNamespace = 'helm.toolkit.fluxcd.io/namespace';
const fluxLabels = ['helm.toolkit.fluxcd.io/name', fluxNamespace];
const annotations = [releaseName, releaseNamespace];

export function planHelm(situation: Situation, choice: NamedChoice): ToolPlan {
  const { live, records, release } = situation;
  const isServerSide = choice.applier === 'helm-server-side';
  const { manifest, notes } = isServerSide ? { ...situation, notes: [] as string[] } : withoutUnknownFields(situation);
  const manager = choice.fieldManager ?? helmEntries(live)[0]?.name ?? 'helm';
  const isFlux = manager === fluxManager;
  const labels = isFlux ? fluxLabels : [];
  const sent = withMarks(manifest, marksOn(live, { labels, annotations }), { labels: { [managedBy]: 'Helm' } });
  const description = {
    applier: choice.applier,
    tool: isFlux ? "Flux's Helm controller" : 'Helm',
    own: distinct(helmEntries(live), entriesNamed(live, manager)),
    bookkeeping: markFields({ labels: [managedBy, ...labels], annotations }),
    reconciles: false,
    recreates: false,
  };

  if (live && annotationOf(manifest, 'helm.sh/hook') !== undefined) {
    notes.push('Helm creates a hook afresh each time and never updates the live one.');
    return { ...description, ...skipped(manager, sent), notes };
  }
  // Flux's controller takes ownership unless it is told not to.
  const message = live && release && !isFlux ? ownershipRefusal(live, release) : undefined;
  if (message) {
    const mechanism = isServerSide ? 'server-side' : 'client-side';
    const procedure: Procedure = { type: 'none', rejections: [{ message }] };
    return { ...description, ...skipped(manager, sent), mechanism, procedure, notes };
  }
  if (live && !releaseOf(live)) notes.push('It belongs to no release, so Helm needs --take-ownership.');
  if (isServerSide) {
    const takeover = takeoverOf(entriesNamed(live, manager, 'Update'));
    const force = isFlux || (choice.forceConflicts ?? false);
    return { ...description, ...serverSide(live, sent, { manager, force, takeover }), notes };
  }
  const assumption = "The previous release's manifest is inferred from the fields that Helm owns";
  notes.push(...fallbackNotes(records.helm, assumption));
  const isPreviousGuessed = live !== undefined && !ifRead(records.helm);
  if (isPreviousGuessed && dig(live, 'spec', 'replicas') !== undefined && dig(sent, 'spec', 'replicas') === undefined) {
    notes.push(
      'If the previous release set replicas, this upgrade resets the count to 1, whoever has scaled it since.',
    );
  }
  return { ...description, ...clientSide(situation, sent, manager), isPreviousGuessed, notes };
}

/** Helm looks at the marks only of an object that is new to the release, so one that has merely lost them may pass. */
function ownershipRefusal(live: KubeObject, release: ReleaseId): string | undefined {
  const [name, namespace] = annotations.map((each) => annotationOf(live, each));
  const isOurs = name === release.name && (!release.namespace || !namespace || namespace === release.namespace);
  if (isOurs || (!name && helmEntries(live).length > 0)) return undefined;
  const owner = name ? `the release ${name}${namespace ? ` in namespace ${namespace}` : ''}` : 'no release';
  return `the object exists and belongs to ${owner}, so Helm stops the release ${release.name} with "invalid ownership metadata". --take-ownership gets past that.`;
}

/** A patch against the previous release's manifest. For custom resources it ignores the live object. */
function clientSide({ live, shape, records }: Situation, sent: KubeObject, manager: string): Mechanics {
  const release = ifRead(records.helm);
  // An object that is new to the release stands in for its own previous manifest, so nothing is removed from it.
  const original = (release ? release.previous : live && guessPrevious(live, sent, manager, shape)) ?? {};
  const procedure = (): Procedure => {
    if (!live) return { type: 'create', body: sent };
    if (traitsOf(shape).custom) return { type: 'merge-patch', body: mergePatchBetween(original, sent) };
    const patch = threeWayPatch(original, sent, live, shape);
    return patch.type === 'none' ? patch : withoutStrayDirectives(patch, live, shape);
  };
  const previous = fieldsOf(original, shape);
  return { manager, mechanism: 'client-side', force: false, sent, previous, adopted: [], procedure: procedure() };
}

/** Programs that embed Helm write under their own names: helm-controller, terraform-provider-helm. Newest first. */
export function helmEntries(live: KubeObject | undefined): Manager[] {
  const entries = mainEntries(live).filter(({ name }) => /\bhelm/i.test(name));
  return entries.sort((a, b) => (b.time ?? '').localeCompare(a.time ?? ''));
}

/** The release that an object belongs to, and the namespaces in which its records can be. */
export function releaseOf(object: KubeObject | undefined): { name: string; namespaces: string[] } | undefined {
  const name = annotationOf(object, releaseName);
  const namespace = annotationOf(object, releaseNamespace);
  if (!name || !namespace) return undefined;
  return { name, namespaces: [...new Set([labelOf(object, fluxNamespace) ?? namespace, namespace])] };
}

export function helmTraces({ live, records }: Situation): Trace[] {
  const release = releaseOf(live);
  const entries = helmEntries(live);
  const [entry] = entries;
  if (!entry || (!release && entry.name !== 'helm')) return [];

  // Going server-side absorbs the Update entry, so one that remains is the more recent.
  const isServerSide = ifRead(records.helm)?.serverSide ?? entriesNamed(live, entry.name, 'Update').length === 0;
  const mode = isServerSide ? 'server-side' : 'client-side';
  return [
    {
      choice: { applier: `helm-${mode}`, fieldManager: entry.name },
      entry,
      fields: fieldsOfAll(entries),
      marks: markFields({ labels: [managedBy, ...fluxLabels], annotations }),
      reason: `${entry.name} applied it ${mode}${release ? ` for the release ${release.name}` : ''}`,
    },
  ];
}

export function looksLikeHelm(manifest: KubeObject): boolean {
  return labelOf(manifest, managedBy) === 'Helm' || labelOf(manifest, 'helm.sh/chart') !== undefined;
}
