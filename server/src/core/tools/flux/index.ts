import { labelOf } from '../../object';
import type { Tool } from '../tool';
import { fluxManager, fluxPrefix, kustomizationOf, looksLikeFlux, ownerLabels } from './marks';
import { planFlux } from './plan';
import { fluxTraces } from './traces';

export const flux: Tool = {
  name: 'flux',
  title: 'Flux',
  setNoun: 'Kustomization',
  setMarks: ownerLabels,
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
  restores: (live) => Boolean(labelOf(live, `${fluxPrefix}/name`)),
};
