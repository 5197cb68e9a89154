import { Failure } from '../core/failure';
import { groupKindOf, type ObjectId } from '../core/object';
import type { Resource } from '../core/resource';
import { listOf } from '../core/text/phrases';

export function versionOf(apiVersion: string): string {
  return apiVersion.slice(apiVersion.indexOf('/') + 1);
}

/** Each kind in the first of its versions. */
export function oncePerKind(resources: readonly Resource[]): Resource[] {
  const seen = new Set<string>();
  return resources.filter((resource) => !seen.has(groupKindOf(resource)) && seen.add(groupKindOf(resource)));
}

/** Names what was probably meant, if `known` has the kind in another version or spelling. */
export function unknownKind(
  source: string,
  { apiVersion, kind }: Pick<ObjectId, 'apiVersion' | 'kind'>,
  known: readonly Resource[],
  remedy: string,
): Failure {
  const alike = known.filter((resource) => resource.kind.toLowerCase() === kind.toLowerCase());
  const choices = alike.map((resource) => `${resource.kind} in ${resource.apiVersion}`);
  const advice = alike.length > 0 ? `It has ${listOf(choices, 3)}.` : `Check the spelling, or ${remedy}.`;
  return new Failure('unknown-kind', `${source} has no kind ${kind} in ${apiVersion}. ${advice}`);
}
