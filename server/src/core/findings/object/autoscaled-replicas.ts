import { dig } from '../../json';
import { leavesReplicasAlone } from '../../tools/argocd/ignoring';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';
import { fieldRemark } from './fields';
import { handOverFixes, replicasPath, replicasPointer } from './replicas';

export function autoscaledReplicasRemarks(facts: ObjectFacts): Remark[] {
  const { manifest, autoscaler, plan } = facts;
  const count = dig(manifest, ...replicasPointer);
  // At zero replicas an autoscaler stands still: that is how a workload is switched off.
  if (!autoscaler || typeof count !== 'number' || count === 0 || plan.mechanism === 'skip') return [];
  if (plan.ignoring && leavesReplicasAlone(plan.ignoring)) return [];
  const fight =
    plan.mechanism === 'server-side' && !plan.force
      ? 'this apply is refused'
      : `each apply resets the count to ${count}`;
  const advice = facts.isTemplated ? 'Have the chart stop setting replicas.' : 'Hand replicas over to it.';
  return [
    fieldRemark(facts, replicasPath, {
      message: `HorizontalPodAutoscaler ${autoscaler.name} scales this ${manifest.kind} from ${autoscaler.range}. Once it has changed the count, ${fight}. ${advice}`,
      basis: 'local',
      fixes: handOverFixes(facts),
    }),
  ];
}
