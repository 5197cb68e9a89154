import { partsOf } from '../fields/navigate';
import { fieldName, formatStep, itemKeys, type Path, type Step } from '../fields/path';
import type { Shape } from '../fields/shape';
import type { Json } from '../json';
import { listOf, truncate } from './phrases';

/** These only hold other fields, and tell a reader nothing. */
const wrappers = new Set(['spec', 'metadata', 'data', 'stringData', 'binaryData']);
const containerLists = new Set(['containers', 'initContainers', 'ephemeralContainers']);
const marks = new Set(['labels', 'annotations']);

/**
 * A field in words that tell it from the others of its object: "env REGION", "label app", "targetPort of port 80/TCP",
 * "resources.limits.memory". What lies in a container names it only `withContainer`.
 */
export function fieldTitle(path: Path, withContainer = false): string {
  const item = path.findLastIndex((step) => fieldName(step) === undefined);
  const names = path.slice(item + 1).flatMap((step) => fieldName(step) ?? []);
  const container = path.findIndex((_, index) => containerLists.has(fieldName(path[index - 1]) ?? ''));
  const isInContainer = container >= 0 && container < path.length - 1;

  const field = item >= 0 && names.join() === 'value' ? '' : fieldsTitle(names);
  const ownItem = item >= 0 && !(isInContainer && item === container) ? itemTitle(path, item) : '';
  const holder = isInContainer && (withContainer || !(field || ownItem)) ? itemTitle(path, container) : '';
  return truncate([field, ownItem, holder].filter(Boolean).join(' of '), 120);
}

/** For a whole list, or a map whose keys the user chooses, it names what is in there: "annotations a and b". */
export function contentsTitle(path: Path, value: Json, shape: Shape, withContainer = false): string {
  const isCollection = Array.isArray(value) || shape.kind !== 'map' || shape.fields.size === 0;
  const steps = isCollection ? [...partsOf(value, shape).keys()] : [];
  const [only] = steps;
  if (only && steps.length === 1) return fieldTitle([...path, only], withContainer);
  const title = fieldTitle(path, withContainer);
  const names = steps.map((step) => truncate(stepName(step), 60));
  return names.length > 0 ? `${title} (${listOf(names, 4)})` : title;
}

function fieldsTitle(names: readonly string[]): string {
  const [section = '', key] = names.slice(names.lastIndexOf('metadata', -2) + 1);
  if (names.includes('metadata') && marks.has(section)) {
    const whose = names.includes('template') ? 'Pod ' : '';
    return key === undefined ? whose + section : `${whose}${singular(section)} ${key}`;
  }
  const start = names.slice(0, -1).findLastIndex((name) => wrappers.has(name)) + 1;
  return names.slice(start).join('.');
}

function itemTitle(path: Path, index: number): string {
  const [list = 'item', step] = [fieldName(path[index - 1]), path[index]];
  return step ? `${singular(list)} ${stepName(step)}` : list;
}

function stepName(step: Step): string {
  const keys = itemKeys(step);
  if (keys) return Object.values(keys).map(keyText).join('/');
  return step.startsWith('v:') ? keyText(JSON.parse(step.slice(2)) as Json) : (fieldName(step) ?? formatStep(step));
}

function keyText(value: Json): string {
  return typeof value === 'string' && value !== '' ? value : JSON.stringify(value);
}

function singular(plural: string): string {
  if (plural.endsWith('ies')) return `${plural.slice(0, -3)}y`;
  if (/(ss|ias|ch|x)es$/.test(plural)) return plural.slice(0, -2);
  return /[^su]s$/.test(plural) ? plural.slice(0, -1) : plural;
}
