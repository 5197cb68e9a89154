import { labelOf } from '../../object';
import type { HeadKind } from '../heads';
import { applySetOf } from './marks';
import { parentIdLabel } from './parent';

export const applySetHead: HeadKind = {
  name: 'ApplySet',
  tool: 'kubectl',
  apiVersion: 'applyset.kubernetes.io/v1',
  form: 'parent',
  markPrefixes: ['applyset.kubernetes.io/'],
  nextApply: 'at the next kubectl apply',
  isHead: (object) => labelOf(object, parentIdLabel) !== undefined,
  setNamedBy(live) {
    const name = applySetOf(live);
    return name === undefined ? undefined : { name };
  },
};
