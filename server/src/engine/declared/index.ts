import path from 'node:path';
import { groupBy } from '../../core/maps';
import type { Inputs } from '../../core/revisions';
import { identityOf } from '../../core/sets/identity';
import { declarationKindOf } from '../../core/tools/declarations';
import type { LoadedSet } from '../load-set';
import type { Scope } from '../scope';
import type { Services } from '../services';
import type { Claims, Target } from './claims';
import { checkoutAt } from './site';

// The sets that Flux and Argo CD render. The code for them is loaded once some files call for it.

export type { Claims };

const noClaims: Claims = { scopes: [], files: new Set(), reaches: new Map(), foreign: new Map() };

/** A source names a repository by its address, so a checkout without a remote is nobody's source. */
export async function claimsOn(target: Target, services: Services, inputs: Inputs): Promise<Claims> {
  const { workspace, policy } = services;
  const { release, values, assignments } = policy.helmFlags;
  if (!policy.isTrusted || release || values.length + assignments.length > 0) return noClaims;
  const top = await workspace.topOf(target.isFolder ? target.path : path.dirname(target.path), inputs);
  if ((await checkoutAt(top, services, inputs)).remotes.size === 0) return noClaims;
  return (await import('./claims')).claimsWithin(top, target, services, inputs);
}

/** The sets that a set declares, and those that read a ConfigMap which it changes. */
export async function childrenOf(parent: LoadedSet, services: Services, inputs: Inputs): Promise<Scope[]> {
  const declares = parent.rendered.objects.some(({ object }) => declarationKindOf(object));
  if (!declares && !parent.declaration) return [];
  const { declaredIn, readersOf } = await import('./children');
  return [...(await readersOf(parent, inputs)), ...(await declaredIn(parent, services, inputs))];
}

/** The same for every way to one declaration in one cluster. */
export function declarationKey({ declaredBy, context }: Scope): string | undefined {
  return declaredBy && `${context ?? ''}\0${identityOf(declaredBy.id)}`;
}

/** One for each declaration, with all that was asked of it. The last way to it is the one by the files. */
export function oneForEach<T extends Scope>(scopes: readonly T[]): T[] {
  return [...groupBy(scopes, declarationKey).values()].map((group) => ({
    ...(group.at(-1) ?? group[0]),
    focus: group.every(({ focus }) => focus) ? [...new Set(group.flatMap(({ focus = [] }) => focus))] : undefined,
    isNamed: group.some(({ isNamed }) => isNamed),
  }));
}

export function foreignMessage(declaration: string): string {
  return `This belongs to ${declaration}, so it is not checked here. Connect to its cluster, or send it there with a context rule in .kube-ownership.yaml.`;
}
