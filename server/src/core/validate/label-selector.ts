import { child, type Json, type JsonObject, listAt, mapAt, stringAt } from '../json';

export function matchesSelector(selector: Json, labels: JsonObject): boolean {
  const hasLabels = Object.entries(mapAt(selector, 'matchLabels')).every(
    ([key, value]) => child(labels, key) === value,
  );
  return hasLabels && listAt(selector, 'matchExpressions').every((requirement) => meets(labels, requirement));
}

function meets(labels: JsonObject, requirement: Json): boolean {
  const value = child(labels, stringAt(requirement, 'key') ?? '');
  const operator = stringAt(requirement, 'operator');
  if (operator === 'Exists' || operator === 'DoesNotExist') return (value !== undefined) === (operator === 'Exists');
  const isListed = value !== undefined && listAt(requirement, 'values').includes(value);
  return isListed === (operator === 'In');
}
