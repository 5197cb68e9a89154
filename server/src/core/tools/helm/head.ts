import { annotationOf, type KubeObject, labelOf } from '../../object';
import { type HeadKind, isMadeByController } from '../heads';
import { managedBy, releaseAnnotations } from './marks';

export const releaseHead: HeadKind = {
  name: 'Release',
  tool: 'helm',
  apiVersion: 'helm.sh/v3',
  form: 'records',
  markPrefixes: ['helm.sh/hook', 'helm.sh/resource-policy'],
  nextApply: 'at the next helm upgrade',
  isHead: () => false,
  setNamedBy(live) {
    const recorded = releaseRecordedIn(live);
    if (recorded) return { name: recorded, namespace: live.metadata.namespace, isRecord: true };
    const [name, namespace] = releaseAnnotations.map((each) => annotationOf(live, each));
    if (!name || !namespace) return undefined;
    return { name, namespace, mayBeCopied: isMadeByController(live) || labelOf(live, managedBy) !== 'Helm' };
  },
};

function releaseRecordedIn(live: KubeObject): string | undefined {
  const isRecord = labelOf(live, 'owner') === 'helm' && live.metadata.name?.startsWith('sh.helm.release.');
  return isRecord ? labelOf(live, 'name') : undefined;
}
