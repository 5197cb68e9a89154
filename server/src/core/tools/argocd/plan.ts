import { withoutNulls } from '../../apply/merge-patch';
import { settle } from '../../apply/settle';
import { compare } from '../../fields/compare';
import { FieldSet } from '../../fields/field-set';
import { managersOf } from '../../fields/managers';
import { dig, equal, listAt, mapAt, omit } from '../../json';
import { annotationOf, groupOf, type KubeObject, lastAppliedAnnotation } from '../../object';
import { fileNameOf } from '../../sets/rendered';
import { distinct, entriesNamed, fieldsOfAll } from '../entries';
import { clientSideManager } from '../kubectl/managers';
import { clientSide } from '../kubectl/plan';
import { withoutUnknownFields } from '../lenient';
import { markFields, marksOn, withMarks } from '../marks';
import { rewritingNotes } from '../records';
import { serverSide, skipped, takeoverOf } from '../server-side';
import type { Mechanics, NamedChoice, PlanInput, ToolPlan } from '../tool';
import { fallbackNotes } from '../unread';
import { isArgoHook } from './hooks';
import { argoEntries, argoManager, argoProgram, trackingMarks } from './marks';
import { respectsRules } from './rules';
import type { Setup } from './setup';
import { annotatedOptions, serverSideOption, syncOptionsOf } from './sync-options';

export function planArgo(input: PlanInput, choice: NamedChoice): ToolPlan {
  const ignoring = input.records.argocd?.ignoring;
  const plan = planSync({ ...input, manifest: ignoring?.respected ?? input.manifest }, choice);
  if (!ignoring) return plan;
  const spared = ignoring.respected && ignoring.covers.flatMap(({ written }) => written);
  return { ...plan, ignoring, spared, notes: [...plan.notes, ...setupNotes(ignoring.setup)] };
}

function planSync(input: PlanInput, choice: NamedChoice): ToolPlan {
  const { live, records } = input;
  const application = records.argocd?.application;
  const options = syncOptionsOf(application, input.manifest, live);
  // The choice for a new object is copied from the others in its set, which can have sync options of their own.
  const isCopied = !live && input.choice.applier === 'auto';
  const manager = (isCopied ? input.choice.fieldManager : choice.fieldManager) || argoManager;
  const isServerSideByDefault =
    isCopied && application ? serverSideOption(options) === true : choice.applier === 'argocd-server-side';
  // The named applier stands in for the Application's ServerSideApply; the object's own annotation overrides either.
  const isServerSide = serverSideOption(annotatedOptions(input.manifest)) ?? isServerSideByDefault;
  const isReplaced = options.includes('Replace=true');
  const isForced = options.includes('Force=true');
  const isLenient = isReplaced || !isServerSide;
  const { manifest, notes } = isLenient ? withoutUnknownFields(input) : { ...input, notes: [] };
  const tracking = trackingMarks(manifest, live);
  const sent = withMarks(manifest, marksOn(live, tracking));
  const isHook = isArgoHook(manifest);
  const isLiveHook = isHook && live !== undefined;

  const recreation = live && !isHook ? whyRecreated(manifest, live, { isReplaced, isForced }) : undefined;

  const mechanics = (): Mechanics => {
    if (isServerSide && isForced && !isReplaced) {
      const rejections = [{ message: 'the sync option Force=true fails a server-side sync. Drop one of the two.' }];
      return { ...skipped(manager, sent), mechanism: 'server-side', procedure: { type: 'none', rejections } };
    }
    if (isLiveHook || recreation) {
      const procedure = { type: 'create', body: withoutNulls(sent) } as const;
      return { ...skipped(manager, sent), mechanism: recreation ? 'replace' : 'skip', procedure };
    }
    if (isReplaced) return replace(input, sent, manager === argoManager ? argoProgram : manager);
    if (!isServerSide) return clientSide(input, sent, manager);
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
    reconciles: !isLiveHook && automated.selfHeal === true && automated.enabled !== false,
    recreates: isForced && !isReplaced && !isServerSide,
    restores: true,
    recreation,
    isHook,
    notes: isLiveHook
      ? ['Argo CD does not sync a hook as an ordinary object: it creates it afresh or leaves it out.']
      : [
          ...notes,
          ...(input.declaredSet?.tool === 'argocd' ? [] : kustomizeNotes(application)),
          ...fallbackNotes(records.argocd, 'Default sync options are assumed, without self-healing'),
        ],
  };
}

function whyRecreated(
  manifest: KubeObject,
  live: KubeObject,
  how: Record<'isReplaced' | 'isForced', boolean>,
): string | undefined {
  // These two only ever get a plain replace.
  const isSpared = ['CustomResourceDefinition', 'Namespace'].includes(manifest.kind);
  if (how.isReplaced)
    return how.isForced && !isSpared
      ? 'It has the sync options Force=true and Replace=true, which hold at every sync'
      : undefined;
  const differs = (key: string): boolean => dig(manifest, 'roleRef', key) !== dig(live, 'roleRef', key);
  const isBinding = groupOf(manifest.apiVersion) === 'rbac.authorization.k8s.io' && manifest.kind.endsWith('Binding');
  return isBinding && ['kind', 'name'].some(differs) ? 'Its roleRef has changed' : undefined;
}

/** Only what bears on the prediction. */
function setupNotes({ application: { object, declared, inCluster }, config }: Setup): string[] {
  const differs = (key: string): boolean => !equal(dig(object, 'spec', key), dig(inCluster, 'spec', key));
  const notes: string[] = [];
  if (declared && inCluster && ['ignoreDifferences', 'syncPolicy'].some(differs))
    notes.push(`The Application is taken from ${fileNameOf(declared)}, which differs from the live one.`);
  if (respectsRules(object) && config.unread)
    notes.push(`A sync may keep more live values than predicted, because ${config.unread}.`);
  return notes;
}

function kustomizeNotes(application: KubeObject | undefined): string[] {
  const sources = [mapAt(application, 'spec', 'source'), ...listAt(application, 'spec', 'sources')];
  const options = sources.flatMap((source) => Object.keys(omit(mapAt(source, 'kustomize'), 'version')));
  return rewritingNotes('the Application', { 'source.kustomize': options });
}

/** The whole object is put in place of the live one, so every manager's fields are at stake. */
function replace({ live, shape }: PlanInput, sent: KubeObject, manager: string): Mechanics {
  const resourceVersion = live?.metadata.resourceVersion;
  const lasting = withProtection(sent, live);
  const body = resourceVersion ? { ...lasting, metadata: { ...lasting.metadata, resourceVersion } } : lasting;
  const { modified, removed } = compare(live ?? sent, settle(lasting, shape, live), shape);
  const previous = modified.union(removed);
  const procedure = { type: live ? 'replace' : 'create', body } as const;
  return { manager, mechanism: 'replace', force: false, sent, previous, adopted: [], procedure };
}

/** A replace takes these finalizers off a volume or a claim, and Kubernetes puts them back at once. */
function withProtection(sent: KubeObject, live: KubeObject | undefined): KubeObject {
  const restored = live?.metadata.finalizers?.filter((name) => /^kubernetes\.io\/pvc?-protection$/.test(name)) ?? [];
  if (restored.length === 0) return sent;
  const finalizers = [...new Set([...listAt(sent, 'metadata', 'finalizers'), ...restored])] as string[];
  return { ...sent, metadata: { ...sent.metadata, finalizers } };
}

/** Such as a Deployment's revision annotation, which its controller writes along with the status. */
function restoredByControllers(live: KubeObject | undefined): FieldSet {
  return FieldSet.of(fieldsOfAll(managersOf(live).filter(({ subresource }) => subresource === 'status')).leaves());
}
