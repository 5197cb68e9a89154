import { ownersOf } from '../../fields/managers';
import { fieldPath } from '../../fields/path';
import { annotationOf, type KubeObject, labelOf } from '../../object';
import { type HeadKind, isMadeByController } from '../heads';
import { managedBy, releaseAnnotations, resourcePolicy } from './marks';

export const releaseHead: HeadKind = {
  name: 'Release',
  tool: 'helm',
  apiVersion: 'helm.sh/v3',
  form: 'records',
  markPrefixes: ['helm.sh/hook', resourcePolicy],
  nextApply: 'at the next helm upgrade',
  isHead: () => false,
  setNamedBy(live) {
    const recorded = releaseRecordedIn(live);
    if (recorded) return { name: recorded, namespace: live.metadata.namespace, isRecord: true };
    const [name, namespace] = releaseAnnotations.map((each) => annotationOf(live, each));
    if (!name || !namespace) return undefined;
    const mayBeCopied = isMadeByController(live) || labelOf(live, managedBy) !== 'Helm';
    return { name, namespace, mayBeCopied, sparedBy: foreignKeeperOf(live) };
  },
};

/** Who has set the resource policy, if that is not who has marked the object for its release. */
function foreignKeeperOf(live: KubeObject): string | undefined {
  if (annotationOf(live, resourcePolicy) === undefined) return undefined;
  const settersOf = (key: string): string[] =>
    ownersOf(live, fieldPath('metadata', 'annotations', key)).map(({ name }) => name);
  const [keepers, installers] = [settersOf(resourcePolicy), releaseAnnotations.flatMap(settersOf)];
  return keepers.some((name) => installers.includes(name)) ? undefined : keepers[0];
}

function releaseRecordedIn(live: KubeObject): string | undefined {
  const isRecord = labelOf(live, 'owner') === 'helm' && live.metadata.name?.startsWith('sh.helm.release.');
  return isRecord ? labelOf(live, 'name') : undefined;
}
