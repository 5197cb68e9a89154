import { lastApplied } from '../../apply/client-side';
import { settle } from '../../apply/settle';
import { compare } from '../../fields/compare';
import { FieldSet } from '../../fields/field-set';
import { fieldsOf } from '../../fields/fields-of';
import { type Manager, managersOf } from '../../fields/managers';
import { dig, listAt, mapAt, omit } from '../../json';
import { annotationOf, type KubeObject, labelOf, lastAppliedAnnotation } from '../../object';
import { clientSideEntries, distinct, entriesNamed, fieldsOfAll, isHousekeeping, mainEntries } from '../entries';
import { clientSide, clientSideManager } from '../kubectl/plan';
import { withoutUnknownFields } from '../lenient';
import { markFields, type MarkNames, marksOn, withMarks } from '../marks';
import { fallbackNotes, ifRead, rewritingNotes } from '../records';
import { serverSide, skipped, takeoverOf } from '../server-side';
import type { Mechanics, NamedChoice, Situation, ToolPlan, Trace } from '../tool';

const managerNames = ['argocd-controller', 'argocd-application-controller'];
const trackingId = 'argocd.argoproj.io/tracking-id';
const instanceLabel = 'app.kubernetes.io/instance';
/** The usual choice for `application.instanceLabelKey`, which leaves the other label to charts. */
const argoInstanceLabel = 'argocd.argoproj.io/instance';
const syncOptionsAnnotation = 'argocd.argoproj.io/sync-options';

export function planArgo(situation: Situation, choice: NamedChoice): ToolPlan {
  const { live, records } = situation;
  const application = ifRead(records.argocd)?.application;
  const options = syncOptionsOf(application, situation.manifest, live);
  const manager = choice.fieldManager ?? 'argocd-controller';
  // The named applier stands in for the Application's ServerSideApply; the object's own annotation overrides either.
  const isServerSide =
    serverSideOption(annotatedOptions(situation.manifest)) ?? choice.applier === 'argocd-server-side';
  const isReplaced = options.includes('Replace=true');
  const isLenient = options.includes('Validate=false') && (isReplaced || !isServerSide);
  const { manifest, notes } = isLenient ? withoutUnknownFields(situation) : { ...situation, notes: [] };
  const tracking = trackingMarks(manifest, live);
  const sent = withMarks(manifest, marksOn(live, tracking));
  const isHook = live !== undefined && annotationOf(manifest, 'argocd.argoproj.io/hook') !== undefined;

  const mechanics = (): Mechanics => {
    if (isHook) return skipped(manager, sent);
    if (isReplaced) return replace(situation, sent, manager);
    if (!isServerSide) return clientSide(situation, sent, manager);
    const source = annotationOf(application, 'argocd.argoproj.io/client-side-apply-migration-manager');
    const migrated = entriesNamed(live, source || clientSideManager, 'Update');
    const takeover = takeoverOf(options.includes('ClientSideApplyMigration=false') ? [] : migrated);
    // It applies through kubectl's code, and so has kubectl's migration as well as its own.
    return serverSide(live, sent, { manager, force: true, takeover, migrates: true });
  };

  const automated = mapAt(application, 'spec', 'syncPolicy', 'automated');
  return {
    ...mechanics(),
    applier: isServerSide ? 'argocd-server-side' : 'argocd-client-side',
    tool: 'Argo CD',
    own: distinct(argoEntries(live), entriesNamed(live, manager)),
    bookkeeping: markFields(tracking, { annotations: [lastAppliedAnnotation] }).union(
      isReplaced ? restoredByControllers(live) : FieldSet.empty,
    ),
    reconciles: !isHook && automated.selfHeal === true && automated.enabled !== false,
    recreates: options.includes('Force=true') && (isReplaced || !isServerSide),
    notes: isHook
      ? ['Argo CD does not sync a hook as an ordinary object: it creates it afresh or leaves it out.']
      : [
          ...notes,
          ...kustomizeNotes(application),
          ...fallbackNotes(records.argocd, 'Default sync options are assumed, without self-healing'),
        ],
  };
}

function kustomizeNotes(application: KubeObject | undefined): string[] {
  const sources = [mapAt(application, 'spec', 'source'), ...listAt(application, 'spec', 'sources')];
  const options = sources.flatMap((source) => Object.keys(omit(mapAt(source, 'kustomize'), 'version')));
  return rewritingNotes('the Application', { 'source.kustomize': options });
}

/** The whole object is put in place of the live one, so every manager's fields are at stake. */
function replace({ live, shape }: Situation, sent: KubeObject, manager: string): Mechanics {
  const resourceVersion = live?.metadata.resourceVersion;
  const body = resourceVersion ? { ...sent, metadata: { ...sent.metadata, resourceVersion } } : sent;
  const { modified, removed } = compare(live ?? sent, settle(sent, shape, live), shape);
  const previous = modified.union(removed);
  const procedure = { type: live ? 'replace' : 'create', body } as const;
  return { manager, mechanism: 'replace', force: false, sent, previous, adopted: [], procedure };
}

/** Such as a Deployment's revision annotation, which its controller writes along with the status. */
function restoredByControllers(live: KubeObject | undefined): FieldSet {
  return FieldSet.of(fieldsOfAll(managersOf(live).filter(({ subresource }) => subresource === 'status')).leaves());
}

/** Tracking is by annotation, by label or by both. A label that is not the Application's name is the user's own. */
function trackingMarks(manifest: KubeObject, live: KubeObject | undefined): MarkNames {
  const tracked = annotationOf(live, trackingId)?.split(':')[0];
  const annotations = [trackingId, 'argocd.argoproj.io/installation-id'];
  if (labelOf(live, argoInstanceLabel) !== undefined) return { labels: [argoInstanceLabel], annotations };
  const label = labelOf(live, instanceLabel);
  const isTracking = tracked === undefined || (label === tracked && labelOf(manifest, instanceLabel) === undefined);
  return { labels: isTracking ? [instanceLabel] : [], annotations };
}

/** The Application's sync options, overridden by the object's. A live object's Replace and Force count too. */
export function syncOptionsOf(application: KubeObject | undefined, manifest: KubeObject, live?: KubeObject): string[] {
  const isSticky = (option: string): boolean => option === 'Replace=true' || option === 'Force=true';
  const shared = listAt(application, 'spec', 'syncPolicy', 'syncOptions').filter((each) => typeof each === 'string');
  const own = annotatedOptions(manifest);
  const options = [...shared, ...own, ...[...shared, ...annotatedOptions(live)].filter(isSticky)];
  return [...new Map(options.map((option) => [option.split('=')[0], option])).values()];
}

function annotatedOptions(object: KubeObject | undefined): string[] {
  const options = annotationOf(object, syncOptionsAnnotation)?.split(',') ?? [];
  return options.map((option) => option.trim()).filter(Boolean);
}

function serverSideOption(options: readonly string[]): boolean | undefined {
  if (options.includes('ServerSideApply=false')) return false;
  return options.includes('ServerSideApply=true') || undefined;
}

export function argoEntries(live: KubeObject | undefined): Manager[] {
  return mainEntries(live).filter((entry) => managerNames.includes(entry.name) && !isHousekeeping(entry));
}

/** An Application outside Argo CD's own namespace is tracked as `namespace_name`. */
export function applicationOf(object: KubeObject | undefined): { name: string; namespace?: string } | undefined {
  const tracked =
    annotationOf(object, trackingId)?.split(':')[0] ??
    labelOf(object, argoInstanceLabel) ??
    labelOf(object, instanceLabel);
  const [first, second] = tracked?.split('_') ?? [];
  if (!first) return undefined;
  return second ? { namespace: first, name: second } : { name: first };
}

export function argoTraces({ manifest, live, shape, records }: Situation): Trace[] {
  const entries = argoEntries(live);
  const patched = entries.find((entry) => clientSideEntries(live).includes(entry));
  const entry = patched ?? entries.find(({ operation }) => operation === 'Apply') ?? entries[0];
  if (!entry) return [];

  const record = ifRead(records.argocd);
  const configured = serverSideOption(record?.syncOptions ?? annotatedOptions(manifest));
  const isServerSide = configured ?? (!record && entry.operation === 'Apply');
  const mode = isServerSide ? 'server-side' : 'client-side';
  const name = dig(record?.application, 'metadata', 'name') ?? applicationOf(live)?.name;
  return [
    {
      choice: { applier: `argocd-${mode}`, fieldManager: entry.name },
      entry,
      fields: fieldsOfAll(entries).union(fieldsOf((patched && lastApplied(live)) ?? {}, shape)),
      marks: markFields(trackingMarks(manifest, live), { annotations: [lastAppliedAnnotation] }),
      reason: `${entry.name} syncs it ${mode}${typeof name === 'string' ? ` for the Application ${name}` : ''}`,
    },
  ];
}

export function looksLikeArgo(manifest: KubeObject): boolean {
  const names = [trackingId, syncOptionsAnnotation, 'argocd.argoproj.io/sync-wave', 'argocd.argoproj.io/hook'];
  return (
    labelOf(manifest, argoInstanceLabel) !== undefined ||
    names.some((name) => annotationOf(manifest, name) !== undefined)
  );
}
