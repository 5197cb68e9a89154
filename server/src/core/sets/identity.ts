import { groupKindOf, type ObjectId } from '../object';
import type { SetId } from '../tools/plan';
import { toolNamed } from '../tools/registry';

/** The same for an object in all its API versions. */
export function identityOf(id: ObjectId): string {
  return `${groupKindOf(id)}\0${id.namespace ?? ''}\0${id.name}`;
}

/** Whether a manifest may be that of a live object. A namespace that either leaves out is no difference. */
export function declares(written: ObjectId, live: ObjectId): boolean {
  return (
    written.name === live.name &&
    groupKindOf(written) === groupKindOf(live) &&
    (!written.namespace || !live.namespace || written.namespace === live.namespace)
  );
}

export function setKey({ tool, namespace, name }: SetId): string {
  return [tool, namespace, name].join('\0');
}

/** As a sentence names it: "the release shop/web". */
export function setTitle({ tool, namespace, name }: SetId): string {
  return `the ${toolNamed(tool).setNoun} ${namespace ? `${namespace}/${name}` : name}`;
}
