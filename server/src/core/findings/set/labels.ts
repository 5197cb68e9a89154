import { idOf, type KubeObject, type ObjectId } from '../../object';
import { isClaim } from '../../owners/fallout';
import { statusOf } from '../../owners/status';
import { listOf, truncate } from '../../text/phrases';
import type { RemovalFacts } from './facts';

/** "Deployment web", or with a size "PersistentVolumeClaim data (20Gi)". */
export function objectLabel({ kind, name }: ObjectId, size?: string): string {
  return `${kind} ${name}${size ? ` (${truncate(size, 20)})` : ''}`;
}

export function objectsLabel(ids: readonly ObjectId[]): string {
  return listOf(
    ids.map((id) => objectLabel(id)),
    3,
  );
}

export function liveLabel(live: KubeObject): string {
  return objectLabel(idOf(live), statusOf(live).size);
}

/** "Deployment web still mounts". None if nothing does. */
export function stillNamedClause({ live, namedBy }: RemovalFacts): string | undefined {
  if (namedBy.length === 0) return undefined;
  const verb = isClaim(live) ? 'mount' : 'name';
  return `${objectsLabel(namedBy.map(idOf))} still ${verb}${namedBy.length === 1 ? 's' : ''}`;
}
