import { templateGeneration } from '../apply/rewrites';
import { planArgo } from './argocd/plan';
import { detectApplier } from './auto';
import { planFlux } from './flux/plan';
import { planHelm } from './helm/plan';
import { namelessRefusal, planKubectl } from './kubectl/plan';
import { markFields } from './marks';
import type { ApplierChoice, ApplierName, Plan } from './plan';
import { planServerSide } from './server-side';
import type { NamedChoice, Situation, ToolPlan } from './tool';

export { noRecords, type ToolRecords } from './records';

const planners: Record<ApplierName, (situation: Situation, choice: NamedChoice) => ToolPlan> = {
  'kubectl-server-side': planKubectl,
  'kubectl-client-side': planKubectl,
  'helm-server-side': planHelm,
  'helm-client-side': planHelm,
  'argocd-server-side': planArgo,
  'argocd-client-side': planArgo,
  flux: planFlux,
  'server-side': planServerSide,
};

/** The server counts a DaemonSet's templates here, and credits the count to whichever tool wrote last. */
const serverCounter = markFields({ annotations: [templateGeneration] });

/** What the chosen tool, or under `auto` the one that the object's history points to, will do with a manifest. */
export function planApply(input: Situation & { choice: ApplierChoice }): Plan {
  const given = { ...input.choice, fieldManager: input.choice.fieldManager || undefined };
  const { choice, ...explanation } =
    given.applier === 'auto'
      ? detectApplier(input, given)
      : { choice: { ...given, applier: given.applier }, alternatives: [] };
  const plan = planners[choice.applier](input, choice);
  // Under `auto`, an object without a name is taken to be meant for `kubectl create`, or to be a hook.
  const isRefused = given.applier !== 'auto' && plan.tool === 'kubectl' && !input.manifest.metadata.name;
  const procedure = isRefused ? namelessRefusal : plan.procedure;
  return { ...plan, ...explanation, procedure, bookkeeping: plan.bookkeeping.union(serverCounter) };
}
