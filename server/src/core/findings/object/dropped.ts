import { sameWriter } from '../../fields/managers';
import type { Path } from '../../fields/path';
import { isSecret } from '../../secrets';
import { agreeing, namesOf, writersLabel } from '../../text/wording';
import type { Remark } from '../remark';
import { type Effect, effectsOf } from './effects';
import type { ObjectFacts } from './facts';
import { fieldRemark, othersWithin } from './fields';
import { putBackFix } from './put-back';
import { handOverFixes, isReplicas } from './replicas';

// What `field-deleted` and `reverts-to-default` share: they are the two ends of a field that the applier drops.

/** What the server filled in and now takes away, such as a node port with the Service's type, was never anybody's. */
export function droppedFields(facts: ObjectFacts, end: 'deleted' | 'defaulted'): Effect[] {
  const { plan, live } = facts;
  const wasSomebodys = (path: Path): boolean =>
    plan.mechanism === 'replace' ||
    plan.previous.touches(path) ||
    isSecret(plan.sent) ||
    othersWithin(facts, live, path).length > 0;
  return effectsOf(facts).filter(({ type, path }) => type === end && wasSomebodys(path));
}

/** `what` is a sentence on what happens, and `consequence` ends one on why: "is removed". */
export function droppedRemark(
  facts: ObjectFacts,
  { path, before, after }: Effect,
  what: string,
  consequence: string,
): Remark {
  return fieldRemark(facts, path, {
    message: `${what} ${why(facts, path, consequence)}`,
    managers: namesOf(othersWithin(facts, facts.live, path)),
    live: before,
    after,
    fixes: [...putBackFix(facts, path), ...(isReplicas(path) ? handOverFixes(facts) : [])],
  });
}

function why(facts: ObjectFacts, path: Path, consequence: string): string {
  const { plan, live } = facts;
  const others = othersWithin(facts, live, path);
  const adopted = plan.adopted.filter(({ fields }) => fields.touches(path));
  const manual = others.filter((other) => adopted.some((entry) => sameWriter(entry, other)));
  const despite = others.length > 0 ? `, although ${writersLabel(others)} ${agreeing(others, 'owns', 'own')} it` : '';

  if (plan.mechanism === 'replace')
    return `${plan.tool} replaces the whole object, so what the file leaves out ${consequence}${despite}.`;
  if (plan.mechanism === 'client-side') {
    return `${plan.tool} sent it last time and the file no longer has it, so it ${consequence}${despite}.`;
  }
  if (manual.length > 0) {
    const when = plan.reconciles ? ' at its next reconcile' : '';
    return `${writersLabel(manual)} set it, and ${plan.tool} undoes that${when}: it takes over the field, which the file does not have.`;
  }
  if (adopted.length > 0) {
    return `${plan.tool} first takes over what ${writersLabel(adopted)} wrote, and whatever of that the file lacks ${consequence}.`;
  }
  if (others.length > 0)
    return `${plan.manager} added it and no longer sends it; what ${writersLabel(others)} set inside goes with it.`;
  if (!plan.previous.touches(path)) return 'The server drops it as a result of this apply.';
  return `${plan.manager} is its only owner, and a field that nobody owns ${consequence}.`;
}
