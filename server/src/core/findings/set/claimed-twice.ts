import { serverBookkeeping } from '../../fields/bookkeeping';
import { changesBetween } from '../../fields/changes';
import { FieldSet } from '../../fields/field-set';
import { fieldName, fieldPath, formatPath, type Path } from '../../fields/path';
import { storedForm } from '../../fields/string-data';
import { idOf, type KubeObject } from '../../object';
import { isShowable, isValidKey } from '../../secrets';
import { setTitle } from '../../sets/identity';
import type { Rival } from '../../sets/rival';
import { listOf, truncate } from '../../text/phrases';
import { toolNamed } from '../../tools/registry';
import { effectsOf } from '../object/effects';
import type { ObjectFacts } from '../object/facts';
import type { Remark } from '../remark';
import { objectLabel } from './labels';

const mostRivals = 3;
const notContent = serverBookkeeping.union(FieldSet.of([fieldPath('apiVersion'), fieldPath('metadata', 'namespace')]));

export function claimedTwiceRemarks(facts: ObjectFacts): Remark[] {
  const { manifest, rivals = [] } = facts;
  if (rivals.length === 0) return [];
  const claims = rivals
    .slice(0, mostRivals)
    .map((rival, index) => `${index === 0 ? objectLabel(idOf(manifest)) : 'It'} ${describeClaim(facts, rival)}`);
  const more = rivals.length > mostRivals ? [`There are ${rivals.length} other claims on it in all.`] : [];
  const advice = rivals.every(({ type }) => type === 'same-set')
    ? 'Keep one copy, or rename one.'
    : 'Keep it in one set only, or rename one.';
  return [{ message: [...claims, ...more, advice].join(' '), pointer: ['metadata', 'name'] }];
}

/** What follows the object's name. */
function describeClaim(facts: ObjectFacts, rival: Rival): string {
  // Behind a conflict, the result is only what forcing would leave.
  const isRefused = facts.outcome.conflicts.length > 0 || !facts.outcome.result;
  if (rival.type === 'marked') {
    const tool = toolNamed(rival.set.tool).title;
    const belongs = `belongs to ${setTitle(rival.set)}, so ${tool} can delete it when that set drops it.`;
    const changed = isRefused ? [] : effectsOf(facts).filter(({ type }) => type !== 'kept');
    const fields = fieldsLabel(
      changed.map(({ path }) => path),
      facts.manifest,
      facts.live ?? facts.manifest,
    );
    return fields
      ? `${belongs} This apply will change ${fields}, and the two sets will undo each other's changes.`
      : belongs;
  }

  const fields = differingFields(facts, rival.object);
  if (rival.type === 'same-set') {
    const winner = rival.isAppliedLater ? 'The other copy' : 'This copy';
    const difference = fields ? `, and the copies differ in ${fields}` : '';
    return `is declared again (${rival.place})${difference}. ${winner} is applied later, so it wins.`;
  }
  if (!fields)
    return `is also declared by ${rival.name}. They agree now, but a prune of either set can delete it for both.`;
  return `is also declared by ${rival.name}, which differs in ${fields}.${isRefused ? '' : ' Whichever is applied last wins.'}`;
}

function differingFields({ manifest, shape }: ObjectFacts, other: KubeObject): string {
  const changes = changesBetween(storedForm(manifest), storedForm(other), shape, notContent);
  return fieldsLabel(
    changes.map(({ path }) => path),
    manifest,
    other,
  );
}

/** Empty if there are none. */
function fieldsLabel(paths: Path[], ...objects: KubeObject[]): string {
  const named = paths.filter((path) => objects.every((object) => mayName(object, path)));
  const labels = named.map((path) => truncate(formatPath(path).slice(1), 100));
  return listOf(named.length < paths.length ? [...labels, 'fields that are not shown'] : labels, 3);
}

/** A wrong indent can make a Secret's value the name of a field, anywhere but among its valid keys. */
function mayName(object: KubeObject, path: Path): boolean {
  const isDataKey = path.length <= 2 && path[0] === 'f:data' && isValidKey(fieldName(path.at(-1)) ?? '');
  return isDataKey || isShowable(object, path);
}
