import { pathKey } from '../../fields/path';
import { dig, equal } from '../../json';
import { groupBy } from '../../maps';
import { namesOf, valueLabel } from '../../text/wording';
import type { Field } from '../../tools/argocd/covers';
import { respectOption, respectsRules } from '../../tools/argocd/rules';
import type { Remark } from '../remark';
import { type Effect, effectsOf } from './effects';
import type { ObjectFacts } from './facts';
import { fieldRemark, mayShowValues, othersWithin, titleIn } from './fields';

export function ignoredButSyncedRemarks(facts: ObjectFacts): Remark[] {
  const { setup, covers = [] } = facts.plan.ignoring ?? {};
  const application = setup?.application.object;
  // Without the Application, what a sync does is unknown.
  if (!application || covers.length === 0) return [];
  const isRespected = respectsRules(application);
  const covered = covers.flatMap((cover) => cover.fields.map((field) => ({ cover, field })));
  const byPath = groupBy(covered, ({ field }) => pathKey(field.path));

  return effectsOf(facts).flatMap((effect) => {
    const { type, path, before, after } = effect;
    const above = type === 'kept' ? [] : path.flatMap((_, end) => byPath.get(pathKey(path.slice(0, end + 1))) ?? []);
    const hit = above.find(
      ({ field: { inner } }) =>
        inner.length === 0 || (type === 'set' && !equal(dig(before, ...inner), dig(after, ...inner))),
    );
    if (!hit) return [];
    const { inner } = hit.field;
    const what = inner.length > 0 ? `${String(inner.at(-1))} in ${titleIn(facts, path)}` : titleIn(facts, path);
    const advice = isRespected
      ? `${respectOption} does not reach this field, so leave it out of the file or use the live value.`
      : `Add ${respectOption} to the Application's syncOptions to keep the live value.`;
    return fieldRemark(facts, path, {
      message: `Argo CD shows no difference in ${what}, because of ${hit.cover.rule.title}, but a sync still ${deed(facts, effect, hit.field)}. ${advice}`,
      managers: namesOf(othersWithin(facts, facts.live, path)),
      live: before,
      after,
    });
  });
}

function deed(facts: ObjectFacts, { before, after }: Effect, { inner }: Field): string {
  const [from, to] = [dig(before, ...inner), dig(after, ...inner)];
  if (to === undefined) return 'deletes it';
  return mayShowValues(facts) ? `changes it from ${valueLabel(from)} to ${valueLabel(to)}` : 'overwrites it';
}
