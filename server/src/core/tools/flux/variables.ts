import { Memo } from '../../memo';
import type { KubeObject } from '../../object';
import { partLike } from '../../sets/differences';
import type { UnknownFields } from '../../sets/unknown-fields';
import { leavesOf } from '../../values/leaves';
import { kustomizationOf } from './marks';

const known = new Memo<UnknownFields | undefined>();

/** For a file that is checked without its Kustomization: the fields in which Flux has substituted a variable. */
export function variablesIn(manifest: KubeObject, live: KubeObject | undefined): UnknownFields | undefined {
  if (!live || !kustomizationOf(live)) return undefined;
  return known.get(manifest, [live], () => {
    const pointers = leavesOf(manifest, 'by-item').flatMap(({ pointer, value }) => {
      const hasVariable = typeof value === 'string' && /\$\{\w/.test(value);
      return hasVariable && ![value, undefined].includes(partLike(manifest, pointer, live) as string) ? [pointer] : [];
    });
    const cause = 'a variable of its Kustomization, which is not known to render this file';
    return pointers.length > 0 ? { pointers, cause, isMadeUp: true } : undefined;
  });
}
