import { dig, stringAt } from '../../json';
import { idOf, type KubeObject, type ObjectId } from '../../object';
import { policies } from '../../owners/policy';
import type { Holdings } from '../../sets/holdings';
import { identityOf } from '../../sets/identity';
import type { HeadName } from '../heads';
import { correctsDrift } from './helm-release';
import { kustomizationOf } from './marks';
import { inventoryIn, isOwnedBy, whySpared } from './pruning';

/** What the cluster says of the account that Flux acts as for a declaration. */
export interface Circumstances {
  isAccountGone: boolean;
}

export function kustomizationHoldings(kustomization: KubeObject, circumstances: Circumstances): Holdings {
  const { namespace, name } = idOf(kustomization);
  const inventory = inventoryIn(kustomization);
  const identities = new Set(inventory.map(identityOf));
  const idle = whyIdle(kustomization, circumstances) ?? whyNotDeleting(kustomization);

  function whyItStays(member: KubeObject): string | undefined {
    if (!identities.has(identityOf(idOf(member)))) return 'it is not in the inventory';
    if (isOwnedBy(kustomization, member)) return idle ?? whySpared(member);
    const other = kustomizationOf(member);
    return other ? `its labels name the Kustomization ${other.namespace}/${other.name}` : "it lacks Flux's labels";
  }

  return unlessRemote(kustomization, idle, {
    id: { tool: 'flux', namespace, name },
    names: [{ kind: 'Kustomization', namespace, name }],
    listed: inventory,
    termsOf: (member) => ({
      spared: whyItStays(member),
      hasLeft: identities.size > 0 && !identities.has(identityOf(idOf(member))),
    }),
    restores: nextRunOf(kustomization),
    cascade: 'background',
    caveats: [],
    facts: isSuspended(kustomization) ? ['suspended'] : [],
  });
}

/** `release` is what Helm's own rules make of it, and `names` are those of the release and of its records. */
export function helmReleaseHoldings(
  helmRelease: KubeObject,
  release: Holdings,
  names: readonly HeadName[],
  circumstances: Circumstances,
): Holdings {
  const { namespace, name } = idOf(helmRelease);
  const idle = whyIdle(helmRelease, circumstances);
  const option = (key: string) => dig(helmRelease, 'spec', 'uninstall', key);
  const chart = chartOf(helmRelease);
  const inventory = release.searchedIn ? inventoryIn(helmRelease) : [];
  const whenActive = correctsDrift(helmRelease)
    ? 'at its next reconciliation (drift detection)'
    : 'only at its next upgrade, since drift detection is off';

  return unlessRemote(helmRelease, idle, {
    id: release.id,
    names: [{ kind: 'HelmRelease', namespace, name }, ...names],
    listed: [...release.listed, ...inventory, ...(chart ? [chart] : [])],
    hooks: release.hooks,
    searchedIn: inventory.length > 0 ? undefined : release.searchedIn,
    termsOf(member, evidence) {
      if (chart && identityOf(idOf(member)) === identityOf(chart)) return { isRecord: true, spared: idle };
      const terms = release.termsOf(member, evidence);
      const isHistory = terms.isRecord && option('keepHistory') === true;
      if (idle) return { ...terms, spared: idle, doubt: undefined };
      return isHistory ? { ...terms, spared: 'the HelmRelease has keepHistory' } : terms;
    },
    restores: isSuspended(helmRelease) ? 'no sooner than it is resumed' : whenActive,
    reinstalls: nextRunOf(helmRelease),
    cascade: policies.find((policy) => policy === option('deletionPropagation')) ?? 'background',
    caveats: idle ? [] : release.caveats,
    facts: [...(isSuspended(helmRelease) ? ['suspended'] : []), ...release.facts],
  });
}

/** With a kubeConfig its members are in another cluster, whatever has their names here. */
function unlessRemote(declaration: KubeObject, idle: string | undefined, holdings: Holdings): Holdings {
  if (!isRemote(declaration)) return holdings;
  const { kind, name } = idOf(declaration);
  const caveat = `Flux deletes the members of ${kind}/${name} in another cluster. They are not shown.`;
  return {
    ...holdings,
    names: [],
    listed: [],
    hooks: undefined,
    searchedIn: undefined,
    caveats: idle ? [] : [caveat],
    facts: [...holdings.facts, 'deploys to another cluster'],
  };
}

export function isRemote(declaration: KubeObject): boolean {
  return dig(declaration, 'spec', 'kubeConfig') !== undefined;
}

function nextRunOf(declaration: KubeObject): string {
  const interval = stringAt(declaration, 'spec', 'interval');
  if (isSuspended(declaration)) return 'once it is resumed';
  return `at its next reconciliation${interval ? `, within ${interval}` : ''}`;
}

function isSuspended(declaration: KubeObject): boolean {
  return dig(declaration, 'spec', 'suspend') === true;
}

function whyIdle(declaration: KubeObject, { isAccountGone }: Circumstances): string | undefined {
  if (isSuspended(declaration)) return `the ${declaration.kind} is suspended`;
  return isAccountGone ? `the ${declaration.kind}'s service account is gone` : undefined;
}

function whyNotDeleting(kustomization: KubeObject): string | undefined {
  const policy = stringAt(kustomization, 'spec', 'deletionPolicy') ?? 'MirrorPrune';
  if (policy === 'Orphan') return 'the Kustomization has deletionPolicy: Orphan';
  const prunes = dig(kustomization, 'spec', 'prune') === true;
  return policy === 'MirrorPrune' && !prunes ? 'the Kustomization does not prune' : undefined;
}

/** The HelmChart that helm-controller has made for it. */
function chartOf(helmRelease: KubeObject): ObjectId | undefined {
  const [namespace, name] = stringAt(helmRelease, 'status', 'helmChart')?.split('/') ?? [];
  return name ? { apiVersion: 'source.toolkit.fluxcd.io/v1', kind: 'HelmChart', namespace, name } : undefined;
}
