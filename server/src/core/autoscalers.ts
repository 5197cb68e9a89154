import { dig, stringAt } from './json';
import { groupKindOf, type KubeObject } from './object';

export interface Autoscaler {
  name: string;
  /** "2 to 10". */
  range: string;
}

export function isAutoscaler(object: KubeObject): boolean {
  return groupKindOf(object) === 'HorizontalPodAutoscaler.autoscaling';
}

/** The HorizontalPodAutoscaler, among those of the workload's namespace, that targets it. */
export function autoscalerOf(workload: KubeObject, candidates: Iterable<KubeObject>): Autoscaler | undefined {
  for (const candidate of candidates) {
    const target = (key: string): string => stringAt(candidate, 'spec', 'scaleTargetRef', key) ?? '';
    const kind = groupKindOf({ apiVersion: target('apiVersion') || workload.apiVersion, kind: target('kind') });
    if (target('name') !== workload.metadata.name || kind !== groupKindOf(workload)) continue;
    const [least, most] = [dig(candidate, 'spec', 'minReplicas') ?? 1, dig(candidate, 'spec', 'maxReplicas') ?? null];
    return {
      name: stringAt(candidate, 'metadata', 'name') ?? '',
      range: `${JSON.stringify(least)} to ${JSON.stringify(most)}`,
    };
  }
  return undefined;
}
