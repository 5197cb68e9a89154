import { dig, listAt, stringAt } from '../../json';
import { annotationOf, idOf, type KubeObject } from '../../object';
import type { Readiness } from '../../owners/status';
import type { Holdings, Terms } from '../../sets/holdings';
import { identityOf } from '../../sets/identity';
import { countOf } from '../../text/phrases';
import type { HeadName } from '../heads';
import { isHookFinalizer, resourcesFinalizer } from './head';
import { isArgoHook } from './hooks';
import { applicationOf, hasCopiedId, namesApplication } from './marks';
import { isDefinition, resourcesOf, syncsByItself } from './pruning';
import { syncOptionsOf } from './sync-options';

const approvalAnnotation = 'argocd.argoproj.io/deletion-approved';

/** `elsewhere` is the other cluster that it deploys to. */
export function applicationHoldings(application: KubeObject, elsewhere: string | undefined): Holdings {
  const { apiVersion, namespace, name } = idOf(application);
  const project = stringAt(application, 'spec', 'project');
  const finalizers = application.metadata.finalizers ?? [];
  const finalizer = finalizers.find((each) => each.startsWith(resourcesFinalizer));
  const resources = resourcesOf(application);
  const unwanted = new Set(resourcesOf(application, (entry) => dig(entry, 'requiresPruning') === true).map(identityOf));
  const home = stringAt(application, 'status', 'controllerNamespace') ?? namespace;
  const names: HeadName[] = [{ kind: 'Application', namespace, name }];
  if (home === namespace) names.push({ kind: 'Application', name });
  const destination = stringAt(application, 'spec', 'destination', 'namespace');

  const caveats: string[] = [];
  if (finalizer && elsewhere && resources.length > 0)
    caveats.push(
      `Argo CD deletes the members of Application/${name} in another cluster, ${elsewhere}. Its ${countOf(resources.length, 'object')} there are not shown.`,
    );
  if (finalizer && resources.some((id) => identityOf(id) === identityOf(idOf(application))))
    caveats.push(
      `Application/${name} is a member of its own set. Argo CD stops deleting once it notices that, so how far it gets is a race.`,
    );
  if (finalizers.some(isHookFinalizer))
    caveats.push(`Argo CD runs the deletion hooks of Application/${name}. What they do is not shown.`);

  return {
    id: { tool: 'argocd', namespace, name },
    names: elsewhere ? [] : names,
    listed: elsewhere ? [] : resources,
    // Before its first comparison it lists nothing, but can have members from an earlier life.
    searchedIn: resources.length === 0 && destination && !elsewhere ? { namespaces: [destination] } : undefined,
    termsOf(member) {
      const isUnapplied = hasCopiedId(member);
      const hasLeft = unwanted.has(identityOf(idOf(member))) && !isArgoHook(member) && !isUnapplied;
      const spared = `the Application lacks the finalizer ${resourcesFinalizer}`;
      return { hasLeft, isUnapplied, ...(finalizer ? cascadeTerms(application, member) : { spared }) };
    },
    restores: restoresOf(application),
    cascade: finalizer?.endsWith('/background') ? 'background' : 'foreground',
    waits: finalizer !== undefined,
    needs: finalizer && project ? { apiVersion, kind: 'AppProject', namespace: home, name: project } : undefined,
    deletionError: stringAt(
      listAt(application, 'status', 'conditions').find((each) => dig(each, 'type') === 'DeletionError'),
      'message',
    ),
    caveats,
    readiness: readinessOf(application),
    facts: elsewhere ? [`deploys to ${elsewhere}`] : [],
  };
}

/** Marks decide, even those on a copy. `Prune=false` is no protection here. */
function cascadeTerms(application: KubeObject, member: KubeObject): Terms {
  if (isDefinition(member)) return { spared: 'Argo CD does not delete CRDs' };
  if (member.metadata.ownerReferences?.length) return { spared: 'Argo CD does not delete what has an owner' };
  if (!namesApplication(application, member)) {
    const other = applicationOf(member)?.name;
    return { spared: other ? `its tracking mark names the Application ${other}` : 'it has no tracking mark' };
  }
  if (identityOf(idOf(member)) === identityOf(idOf(application)))
    return { holdsUp: true, spared: 'it is the Application' };
  const options = syncOptionsOf(application, member);
  if (options.includes('Delete=false')) return { holdsUp: true, spared: 'it has the sync option Delete=false' };
  if (annotationOf(member, 'helm.sh/resource-policy') === 'keep')
    return { holdsUp: true, spared: 'it is annotated helm.sh/resource-policy=keep' };
  const confirm = options.find((option) => option === 'Delete=confirm' || option === 'Prune=confirm');
  const approval =
    confirm && !isApproved(application)
      ? `confirms it in Argo CD (${member.kind}/${idOf(member).name} has ${confirm})`
      : undefined;
  return { holdsUp: true, wave: waveOf(member), approval };
}

/** An approval from before the deletion does not count. */
function isApproved(application: KubeObject): boolean {
  const approved = Date.parse(annotationOf(application, approvalAnnotation) ?? '');
  return approved >= Date.parse(stringAt(application, 'metadata', 'deletionTimestamp') ?? '');
}

function waveOf(member: KubeObject): number {
  const given = ['argocd.argoproj.io/sync-wave', 'helm.sh/hook-weight'].map((key) => annotationOf(member, key) ?? '');
  return Number(given.find((text) => /^[+-]?\d+$/.test(text)) ?? 0);
}

function restoresOf(application: KubeObject): string {
  if (!syncsByItself(application)) return 'at the next manual sync';
  const heals = dig(application, 'spec', 'syncPolicy', 'automated', 'selfHeal') === true;
  return heals ? 'at once (selfHeal)' : 'at its next sync, after the next commit';
}

function readinessOf(application: KubeObject): Readiness | undefined {
  const states = ['health', 'sync'].flatMap((key) => stringAt(application, 'status', key, 'status') ?? []);
  const troubles = states.filter((state) => state !== 'Healthy' && state !== 'Synced');
  if (states.length === 0) return undefined;
  return { text: (troubles.length > 0 ? troubles : states).join(', '), ready: troubles.length === 0 };
}
