import type { Tool } from '../tool';
import { applicationHead, awaitedByArgo } from './head';
import { applicationMarks, applicationOf, argoManager, isManagedByArgo, looksLikeArgo } from './marks';
import { planArgo } from './plan';
import { serverSideOption, syncOptionsOf } from './sync-options';
import { argoTraces } from './traces';

export const argocd: Tool = {
  name: 'argocd',
  title: 'Argo CD',
  setNoun: 'Application',
  setMarks: applicationMarks,
  heads: [applicationHead],
  appliers: ['argocd-server-side', 'argocd-client-side'],
  defaultApplier: 'argocd-client-side',
  managers: new Map([[argoManager, 'argocd-client-side']]),
  isController: true,
  namespaceOption: 'the Application has CreateNamespace=true',

  plan: planArgo,
  setOf(live) {
    // Charts set the instance label too, so by itself it names no Application.
    const application = isManagedByArgo(live) ? applicationOf(live) : undefined;
    return application && { tool: 'argocd', ...application };
  },
  traces: argoTraces,
  recordedApplier: ({ argocd: record }) =>
    serverSideOption(syncOptionsOf(record?.application)) ? 'argocd-server-side' : 'argocd-client-side',
  clueInLive: (live) =>
    looksLikeArgo(live) ? { applier: 'argocd-client-side', reason: 'it has annotations for Argo CD' } : undefined,
  clueInManifest: ({ manifest }) =>
    looksLikeArgo(manifest)
      ? { applier: 'argocd-client-side', reason: 'the manifest has annotations for Argo CD' }
      : undefined,
  awaitedBy: awaitedByArgo,
};
