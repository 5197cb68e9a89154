import type { Tool } from '../tool';
import { awaitedByFlux, helmReleaseHead, kustomizationHead } from './head';
import { fluxManager, kustomizationOf, looksLikeFlux, ownerLabels } from './marks';
import { planFlux } from './plan';
import { fluxTraces } from './traces';

export const flux: Tool = {
  name: 'flux',
  title: 'Flux',
  setNoun: 'Kustomization',
  setMarks: ownerLabels,
  heads: [kustomizationHead, helmReleaseHead],
  appliers: ['flux'],
  defaultApplier: 'flux',
  managers: new Map([[fluxManager, 'flux']]),
  isController: true,

  plan: planFlux,
  setOf(live) {
    const kustomization = kustomizationOf(live);
    return kustomization && { tool: 'flux', ...kustomization };
  },
  traces: fluxTraces,
  recordedApplier: () => 'flux',
  clueInLive: (live) => kustomizationOf(live) && { applier: 'flux', reason: "it has Flux's labels" },
  clueInManifest: ({ manifest }) =>
    looksLikeFlux(manifest) ? { applier: 'flux', reason: 'the manifest has instructions for Flux' } : undefined,
  awaitedBy: awaitedByFlux,
};
