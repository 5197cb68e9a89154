import { type Json, listAt, mapAt, stringAt } from '../json';
import { type KubeObject, labelOf } from '../object';

/** Undefined stands for "cannot be told". */
export type Answer = boolean | undefined;

export function allOf(answers: readonly Answer[]): Answer {
  return !answers.includes(false) && (answers.includes(undefined) ? undefined : true);
}

export function anyOf(answers: readonly Answer[]): Answer {
  return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
}

/** A label's value: null where it is absent, and undefined where that is not known. */
export type Labels = (key: string) => string | null | undefined;

export function labelsOf(object: KubeObject): Labels {
  return (key) => labelOf(object, key) ?? null;
}

/** An absent or empty selector selects everything. */
export function selects(selector: Json | undefined, labels: Labels): Answer {
  const equalities = Object.entries(mapAt(selector, 'matchLabels')).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value],
  }));
  const requirements = [...equalities, ...listAt(selector, 'matchExpressions')];
  return allOf(requirements.map((each) => meets(each, labels(stringAt(each, 'key') ?? ''))));
}

function meets(requirement: Json, value: string | null | undefined): Answer {
  if (value === undefined) return undefined;
  const isListed = value !== null && listAt(requirement, 'values').includes(value);
  switch (stringAt(requirement, 'operator')) {
    case 'In':
      return isListed;
    case 'NotIn':
      return !isListed;
    case 'Exists':
      return value !== null;
    case 'DoesNotExist':
      return value === null;
    default:
      return undefined;
  }
}
