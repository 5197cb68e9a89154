import { annotationOf, lastAppliedAnnotation } from '../../object';
import type { Tool } from '../tool';
import { applySetHead } from './head';
import { clientSideManager } from './managers';
import { applySetOf, partOfLabel } from './marks';
import { planKubectl, planServerSide } from './plan';
import { kubectlTraces } from './traces';

export const kubectl: Tool = {
  name: 'kubectl',
  title: 'kubectl',
  setNoun: 'ApplySet',
  setMarks: { labels: [partOfLabel] },
  heads: [applySetHead],
  appliers: ['kubectl-server-side', 'kubectl-client-side', 'server-side'],
  defaultApplier: 'kubectl-server-side',
  managers: new Map([[clientSideManager, 'kubectl-client-side']]),
  // kubectl takes --force-conflicts only with --server-side.
  whenForced: { 'kubectl-client-side': 'kubectl-server-side' },
  isController: false,

  plan: (input, choice) =>
    choice.applier === 'server-side' ? planServerSide(input, choice) : planKubectl(input, choice),
  setOf(live) {
    const name = applySetOf(live);
    return name === undefined ? undefined : { tool: 'kubectl', name };
  },
  traces: kubectlTraces,
  clueInLive: (live) =>
    annotationOf(live, lastAppliedAnnotation)
      ? { applier: 'kubectl-client-side', reason: 'it has a last-applied annotation' }
      : undefined,
};
