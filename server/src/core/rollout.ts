import type { Outcome } from './apply/outcome';
import { dig, equal, isEmpty, isMap, type Json, mapValues, omit } from './json';
import { groupKindOf, type KubeObject } from './object';
import type { Plan } from './tools/plan';

/** The kinds whose controller replaces the Pods when the pod template changes. */
const rolling = ['Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps'];

/** These leave running Pods alone, and lose them only when they are deleted themselves. */
const holding = ['ReplicaSet.apps', 'ReplicationController'];

/** Whether an apply replaces the running Pods of a workload, for whatever reason. A refused one replaces none. */
export function restartsPods(live: KubeObject | undefined, plan: Plan, outcome: Outcome): boolean {
  const { result, conflicts, rejections } = outcome;
  if (!live || !result || plan.isHook || conflicts.length + rejections.length > 0) return false;
  if (!wantsPods(live) || !wantsPods(result)) return false;
  const kind = groupKindOf(live);
  if (outcome.recreates) return rolling.includes(kind) || holding.includes(kind);
  if (!rolling.includes(kind) || isHeldBack(result)) return false;
  return !equal(templateOf(live), templateOf(result)) || (isHeldBack(live) && hasOlderPods(live));
}

function wantsPods(workload: KubeObject): boolean {
  return dig(workload, 'spec', 'replicas') !== 0;
}

/** Whether its controller is told to leave every Pod as it is. */
function isHeldBack({ spec }: KubeObject): boolean {
  const [partition, replicas] = [dig(spec, 'updateStrategy', 'rollingUpdate', 'partition'), dig(spec, 'replicas')];
  const isAllBelowPartition = typeof partition === 'number' && typeof replicas === 'number' && partition >= replicas;
  return dig(spec, 'paused') === true || dig(spec, 'updateStrategy', 'type') === 'OnDelete' || isAllBelowPartition;
}

/** A template that changed while the workload was held back is rolled out once it is let go. */
function hasOlderPods({ status }: KubeObject): boolean {
  const all = dig(status, 'replicas') ?? dig(status, 'currentNumberScheduled') ?? 0;
  const updated = dig(status, 'updatedReplicas') ?? dig(status, 'updatedNumberScheduled') ?? 0;
  return Number(updated) < Number(all);
}

/** A snapshot, an older server and the model differ in which empty metadata they write out. */
function templateOf(workload: KubeObject): Json | undefined {
  const template = dig(workload, 'spec', 'template');
  if (!isMap(template)) return template;
  return mapValues(template, (part, key) =>
    key === 'metadata' && isMap(part) ? omit(part, ...Object.keys(part).filter((name) => isEmpty(part[name]))) : part,
  );
}
