import { previewTexts, removalTexts, showsChange } from '../../core/blame/preview';
import type { Code } from '../../core/findings/registry';
import { idOf, type KubeObject, type ObjectId } from '../../core/object';
import { restartsPods } from '../../core/rollout';
import { plainText } from '../../core/text/escape';
import type { ObjectResult, Predicted, Removal, SetResult } from '../results';

export type Action = 'none' | 'create' | 'update' | 'recreate' | 'delete' | 'leave' | 'hook';

/** A live object beside what the apply makes of it. */
export interface Preview {
  object: ObjectId;
  action: Action;
  /** Where conflicts are the cause, `action` and `after` are what forcing would give. */
  refused: boolean;
  /** Set for a workload whose running Pods the apply replaces, for whatever reason. */
  restarts?: true;
  before: string;
  after: string;
  /** "after the apply as gitops". */
  afterLabel: string;
}

const refusals: readonly Code[] = ['conflict', 'rejected', 'owner-multiple-controllers'];

const events: Partial<Record<Action, string>> = {
  recreate: 'deleted and created anew by the apply',
  hook: 'a hook, run by the apply',
};

/** None where the apply is rejected or was not checked. */
export function previewOf(result: ObjectResult): Preview | undefined {
  if (result.state !== 'predicted' || !result.outcome?.result) return undefined;
  const { manifest, live, outcome, shape, plan } = result;
  const texts = previewTexts(live.object, result.outcome.result, shape, plan);
  const action = actionOf(result, () => texts.before !== texts.after);
  const when = outcome.conflicts.length > 0 ? 'refused; shown as if forced' : (events[action] ?? 'after the apply');
  return {
    object: idOf(manifest),
    action,
    refused: isRefused(result),
    ...(!isRefused(result) && restartsPods(live.object, plan, outcome) && { restarts: true }),
    ...texts,
    afterLabel: `${when} as ${plan.manager}`,
  };
}

export function previewOfRemoval({ live, action }: Removal): Preview {
  const afterLabel = action === 'delete' ? 'deleted by the apply' : 'left behind by the apply';
  return { object: idOf(live), action, refused: false, ...removalTexts(live, action), afterLabel };
}

/** What becomes of each object, without the texts that cost most of a preview. What leaves the set comes first. */
export function actionsOf({
  objects,
  removals,
}: Pick<SetResult, 'objects' | 'removals'>): Pick<Preview, 'object' | 'action'>[] {
  return [
    ...removals.map(({ live, action }) => ({ object: idOf(live), action })),
    ...objects.flatMap((result) => {
      if (result.state !== 'predicted' || !result.outcome?.result) return [];
      const { manifest, shape, plan } = result;
      const after = result.outcome.result;
      return { object: idOf(manifest), action: actionOf(result, (live) => showsChange(live, after, shape, plan)) };
    }),
  ];
}

/** All that an apply changes, as one text for each side. Refusals and deletions come first, and hooks last. */
export function previewOfSet({
  objects,
  removals,
  findings,
}: Pick<SetResult, 'objects' | 'removals' | 'findings'>): Pick<Preview, 'before' | 'after'> {
  const all = [...removals.map(previewOfRemoval), ...objects.flatMap((result) => previewOf(result) ?? [])];
  const comment = (text: string): string => `# ${plainText(text)}\n`;
  const titleOf = ({ kind, name }: ObjectId): string => `${kind} ${name}`;
  const obstacles = findings
    .filter(({ code }) => code === 'unchecked' || refusals.includes(code))
    .map(({ object, message }) => comment(object ? `${titleOf(object)}: ${message}` : message));
  const changes = all.filter(({ action }) => action !== 'none' && action !== 'hook');
  const hooks = all
    .filter(({ action }) => action === 'hook')
    .map(({ object }) => comment(`A hook that it runs: ${titleOf(object)}`));
  const side = (text: (preview: Preview) => string): string =>
    changes.map((each) => `---\n${comment(titleOf(each.object))}${text(each)}`).join('') ||
    comment('No object changes.');
  return {
    before: side(({ before }) => before),
    after: [
      ...obstacles,
      side(({ action, after, afterLabel }) => (action === 'update' ? '' : comment(afterLabel)) + after),
      ...hooks,
    ].join(''),
  };
}

export function isRefused({ findings }: ObjectResult): boolean {
  return findings.some(({ code }) => refusals.includes(code));
}

function actionOf({ plan, live, outcome }: Predicted, differsFrom: (live: KubeObject) => boolean): Action {
  if (plan.isHook) return 'hook';
  if (plan.mechanism === 'skip') return 'none';
  if (!live.object) return 'create';
  if (outcome?.recreates) return 'recreate';
  return differsFrom(live.object) ? 'update' : 'none';
}
