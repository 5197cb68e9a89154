import { templateGeneration } from '../apply/rewrites';
import { detectApplier } from './auto';
import { markFields } from './marks';
import type { Plan } from './plan';
import { toolOf } from './registry';
import type { Detection, PlanInput } from './tool';

/** The server counts a DaemonSet's templates here, and credits the count to whichever tool wrote last. */
const serverCounter = markFields({ annotations: [templateGeneration] });

/** The applier that the user has named, or under `auto` the one that the object's history points to. */
export function chooseApplier(input: PlanInput): Detection {
  const given = { ...input.choice, fieldManager: input.choice.fieldManager || undefined };
  if (given.applier === 'auto') return detectApplier(input, given);
  return { choice: { ...given, applier: given.applier }, alternatives: [] };
}

/** What the chosen tool will do with a manifest. */
export function planApply(input: PlanInput): Plan {
  const { choice, ...explanation } = chooseApplier(input);
  const plan = toolOf(choice.applier).plan(input, choice);
  return { ...plan, ...explanation, bookkeeping: plan.bookkeeping.union(serverCounter) };
}
