import { type Destination, destinationFlags } from '../../destination';
import { idOf, type KubeObject, type ObjectId } from '../../object';
import type { Policy } from '../../owners/policy';
import type { Absence, Holdings, Terms } from '../../sets/holdings';
import { identityOf } from '../../sets/identity';
import { shellCommand } from '../../text/escape';
import { listOf } from '../../text/phrases';
import { releaseHead } from './head';
import { isHook, runsAtUninstall } from './hooks';
import { survivesUninstall } from './pruning';
import { type Release, releaseId, type ReleaseName } from './release';

/** An object of a release's record, and where it is in the cluster. */
export interface Stored {
  id: ObjectId;
  object: KubeObject;
}

const keptByChart = 'it has a helm.sh/resource-policy';

/** `helm uninstall` deletes the last revision's manifest, and looks at no marks. */
export function releaseHoldings(name: ReleaseName, release: Release, stored: readonly Stored[]): Holdings {
  const running = stored.filter(({ object }) => runsAtUninstall(object)).map(({ id }) => `${id.kind}/${id.name}`);
  const lasting = stored.filter(({ object }) => !runsAtUninstall(object));
  // Only the terms are kept of each, since a manifest can hold a Secret's values.
  const terms = new Map(lasting.map(({ id, object }) => [identityOf(id), termsOfStored(object)]));
  const driver = release.isInConfigMaps ? 'HELM_DRIVER=configmap ' : '';
  const left: Terms = { hasLeft: true, spared: "it is not in the release's manifest" };
  return {
    ...basicsOf(name),
    listed: lasting.flatMap(({ id, object }) => (isHook(object) ? [] : id)),
    hooks: lasting.flatMap(({ id, object }) => (isHook(object) ? id : [])),
    command: (cascade, destination) => driver + uninstallCommand(name, cascade, destination),
    termsOf: (member, { isRecord }) => (isRecord ? { isRecord } : (terms.get(identityOf(idOf(member))) ?? left)),
    caveats:
      running.length > 0
        ? [`Helm runs the hooks ${listOf(running, 3)} of ${name.name}. What they do is not shown.`]
        : [],
    readiness: { text: release.status, ready: release.status === 'deployed' },
    facts: [`revision ${release.revision}`, `chart ${release.chart} ${release.chartVersion}`],
  };
}

/** Without the record, the marks tell. `unread` says why it is not at hand, as a clause. */
export function markedHoldings(name: ReleaseName, unread: string | undefined): Holdings {
  const caveat = `The record of the release ${name.name} ${unread ?? 'was not read'}, so this goes by the objects' marks. Its hooks, and any members in other namespaces, are not known.`;
  return {
    ...basicsOf(name),
    listed: [],
    searchedIn: { namespaces: [name.namespace] },
    termsOf: (member, { isRecord, sparedBy }) => (isRecord ? { isRecord } : termsOfLive(member, sparedBy)),
    caveats: [caveat],
    facts: unread ? [`its record ${unread}`] : [],
  };
}

/** What is left of a release that Helm no longer knows. */
export function uninstalledHoldings(name: ReleaseName): Holdings {
  const absence: Absence = { text: 'not installed', isCertain: true };
  const spared = 'the release is not installed';
  return {
    ...basicsOf(name),
    listed: [],
    termsOf: (_member, { isRecord }) => (isRecord ? { isRecord } : { spared, isUnapplied: true }),
    caveats: [],
    facts: [],
    absence,
  };
}

function termsOfStored(object: KubeObject): Terms {
  if (isHook(object)) return { spared: 'it is a hook, which outlives its release', isUnapplied: true };
  return survivesUninstall(object) ? { spared: keptByChart } : {};
}

function termsOfLive(object: KubeObject, keeper: string | undefined): Terms {
  const terms = termsOfStored(object);
  if (!keeper || terms.spared !== keptByChart) return terms;
  return { ...terms, doubt: `${keeper} has set its resource policy, and an uninstall heeds only the chart's.` };
}

function basicsOf(name: ReleaseName): Pick<Holdings, 'id' | 'names' | 'restores' | 'command'> {
  return {
    id: releaseId(name),
    names: [{ kind: 'Release', ...name }],
    restores: `only ${releaseHead.nextApply}`,
    command: (cascade, destination) => uninstallCommand(name, cascade, destination),
  };
}

function uninstallCommand({ name, namespace }: ReleaseName, cascade: Policy, destination: Destination): string {
  const flags = shellCommand(`--cascade=${cascade}`, `--namespace=${namespace}`);
  // The name comes from an annotation, which can hold anything.
  const release = shellCommand(...(name.startsWith('-') ? ['--'] : []), name);
  return `helm uninstall ${flags} ${destinationFlags(destination, '--kube-context')} ${release}`;
}
