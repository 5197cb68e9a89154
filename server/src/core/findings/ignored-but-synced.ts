import { type Cover, coversOver, type Field } from '../tools/argocd/covers';
import { respectOption, respectsRules } from '../tools/argocd/rules';
import { type Path, pathKey } from '../fields/path';
import { dig, equal } from '../json';
import { groupBy } from '../maps';
import type { KubeObject } from '../object';
import { fieldLabel, namesOf, valueLabel } from '../text/wording';
import { isReplicas } from './autoscaled-replicas';
import { type Effect, effectsOf } from './effects';
import type { Finding } from './finding';
import { fieldFinding, mayShowValues, othersWithin, type Situation } from './situation';

/** The manager under which a HorizontalPodAutoscaler writes. */
export const autoscalerManager = 'kube-controller-manager';

/** The findings on a sync, in the light of the ignore rules. Without the Application, what a sync does is unknown. */
export function withIgnoreFindings(
  findings: readonly Finding[],
  situation: Situation,
  covers: readonly Cover[],
  application: KubeObject | undefined,
): Finding[] {
  if (!application || covers.length === 0) return [...findings];
  const isRespected = respectsRules(application);
  const isLeftToAutoscaler = (path: Path = []): boolean =>
    isRespected &&
    isReplicas(path) &&
    (coversOver(covers, path, ['spec', 'replicas']).length > 0 ||
      covers.some(
        ({ matcher, problem }) =>
          !problem && matcher.type === 'managedFieldsManagers' && matcher.text === autoscalerManager,
      ));
  return [
    ...findings.filter(({ code, path }) => !(code === 'autoscaled-replicas' && isLeftToAutoscaler(path))),
    ...syncedFindings(situation, covers, isRespected),
  ];
}

function syncedFindings(situation: Situation, covers: readonly Cover[], isRespected: boolean): Finding[] {
  const covered = covers.flatMap((cover) => cover.fields.map((field) => ({ cover, field })));
  const byPath = groupBy(covered, ({ field }) => pathKey(field.path));

  return effectsOf(situation).flatMap((effect) => {
    const { type, path, before, after } = effect;
    const above = type === 'kept' ? [] : path.flatMap((_, end) => byPath.get(pathKey(path.slice(0, end + 1))) ?? []);
    const hit = above.find(
      ({ field: { inner } }) =>
        inner.length === 0 || (type === 'set' && !equal(dig(before, ...inner), dig(after, ...inner))),
    );
    if (!hit) return [];
    const { inner } = hit.field;
    const what = inner.length > 0 ? `${String(inner.at(-1))} in ${fieldLabel(path)}` : fieldLabel(path);
    const advice = isRespected
      ? `${respectOption} does not reach this field, so leave it out of the file or use the live value.`
      : `Add ${respectOption} to the Application's syncOptions to keep the live value.`;
    return fieldFinding(situation, 'ignored-but-synced', path, {
      message: `Argo CD shows no difference in ${what}, because of ${hit.cover.rule.title}, but a sync still ${deed(situation, effect, hit.field)}. ${advice}`,
      managers: namesOf(othersWithin(situation, situation.live, path)),
      live: before,
      after,
    });
  });
}

function deed(situation: Situation, { before, after }: Effect, { inner }: Field): string {
  const [from, to] = [dig(before, ...inner), dig(after, ...inner)];
  if (to === undefined) return 'deletes it';
  return mayShowValues(situation) ? `changes it from ${valueLabel(from)} to ${valueLabel(to)}` : 'overwrites it';
}
