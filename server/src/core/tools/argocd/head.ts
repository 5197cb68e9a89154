import type { ObjectId } from '../../object';
import { declarationKindOf } from '../declarations';
import { type HeadKind, isMadeByController } from '../heads';
import { applicationOf, hasCopiedId, instanceLabel, isMarkedByArgo } from './marks';

export const resourcesFinalizer = 'resources-finalizer.argocd.argoproj.io';

export const applicationHead: HeadKind = {
  name: 'Application',
  tool: 'argocd',
  apiVersion: 'argoproj.io/v1alpha1',
  form: 'declaration',
  markPrefixes: ['argocd.argoproj.io/', 'helm.sh/hook', 'helm.sh/resource-policy', instanceLabel],
  nextApply: 'at its next sync',
  isHead: (object) => object.kind === 'Application' && declarationKindOf(object) !== undefined,
  setNamedBy(live) {
    const application = applicationOf(live);
    if (!application || !isMarkedByArgo(live)) return undefined;
    return { ...application, mayBeCopied: hasCopiedId(live) || isMadeByController(live) };
  },
};

export function awaitedByArgo(finalizer: string, { kind }: ObjectId): string | undefined {
  // A project's stays for as long as any Application uses it.
  if (kind === 'AppProject') return undefined;
  if (finalizer.startsWith(resourcesFinalizer)) return 'Argo CD to delete its members';
  if (isHookFinalizer(finalizer)) return 'Argo CD to run its deletion hooks';
  return finalizer === 'argocd.argoproj.io/hook-finalizer' ? 'Argo CD to end its sync' : undefined;
}

export function isHookFinalizer(finalizer: string): boolean {
  return /^(pre|post)-delete-finalizer\.argocd\.argoproj\.io(\/|$)/.test(finalizer);
}
