import type { LiveState } from '../cluster/live-objects';
import type { Outcome } from '../core/apply/outcome';
import type { KubeObject } from '../core/object';
import { concealed, concealedText, secretsWithin } from '../core/sets/concealed';
import type { Plan } from '../core/tools/plan';

interface Prediction {
  manifest: KubeObject;
  live: LiveState;
  plan: Plan;
  outcome: Outcome | undefined;
}

/** The prediction is made with the real values. All that is read off it gets a placeholder for those that are secret. */
export function withoutSecrets(prediction: Prediction, all: readonly string[] = []): Prediction {
  const { manifest, live, plan, outcome } = prediction;
  const secrets = secretsWithin([manifest, ...(live.object ? [live.object] : [])], all);
  if (secrets.length === 0) return prediction;

  const text = (message: string): string => concealedText(message, secrets);
  return {
    manifest: concealed(manifest, secrets),
    live: { ...live, object: concealed(live.object, secrets), history: [] },
    plan: { ...plan, sent: concealed(plan.sent, secrets) },
    outcome: outcome && {
      ...outcome,
      result: concealed(outcome.result, secrets),
      rejections: outcome.rejections.map((rejection) => ({ ...rejection, message: text(rejection.message) })),
      warnings: outcome.warnings.map(text),
      caution: outcome.caution && text(outcome.caution),
    },
  };
}
