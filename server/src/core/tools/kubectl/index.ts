import { annotationOf, lastAppliedAnnotation } from '../../object';
import type { Tool } from '../tool';
import { clientSideManager } from './managers';
import { planKubectl, planServerSide } from './plan';
import { kubectlTraces } from './traces';

export const kubectl: Tool = {
  name: 'kubectl',
  title: 'kubectl',
  setNoun: 'ApplySet',
  appliers: ['kubectl-server-side', 'kubectl-client-side', 'server-side'],
  defaultApplier: 'kubectl-server-side',
  managers: new Map([[clientSideManager, 'kubectl-client-side']]),
  // kubectl takes --force-conflicts only with --server-side.
  whenForced: { 'kubectl-client-side': 'kubectl-server-side' },
  isController: false,

  plan: (input, choice) =>
    choice.applier === 'server-side' ? planServerSide(input, choice) : planKubectl(input, choice),
  setOf: () => undefined,
  traces: kubectlTraces,
  clueInLive: (live) =>
    annotationOf(live, lastAppliedAnnotation)
      ? { applier: 'kubectl-client-side', reason: 'it has a last-applied annotation' }
      : undefined,
};
