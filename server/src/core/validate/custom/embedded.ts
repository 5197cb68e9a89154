import { listAt, mapAt, type Pointer, stringAt } from '../../json';
import { isDnsLabel, isLabelValue, isLetterLabel, isQualifiedName } from '../notations/names';
import type { Node } from './schema';
import type { Fault } from './structure';

const qualified = 'a name of at most 63 letters, digits, "-", "_" and ".", after an optional domain and "/"';

/** What the server asks of an object inside a custom resource. None of it is ratcheted. */
export function embeddedFaults({ value, at }: Node): Fault[] {
  const faults: Fault[] = [];
  const demand = (isMet: boolean, place: Pointer, message: string): void => {
    if (!isMet) faults.push({ at: [...at, ...place], message });
  };
  const [apiVersion = '', kind] = [stringAt(value, 'apiVersion'), stringAt(value, 'kind')];
  demand(apiVersion.split('/').length <= 2, ['apiVersion'], 'must be a version, or a group, "/" and a version');
  demand(!kind || isLetterLabel(kind.toLowerCase()), ['kind'], 'must be a letter, then letters, digits and "-"');

  const metadata = mapAt(value, 'metadata');
  const [name = '', namespace] = [stringAt(metadata, 'name'), stringAt(metadata, 'namespace')];
  demand(!/^\.\.?$|[/%]/.test(name), ['metadata', 'name'], 'may not be "." or "..", nor hold "/" or "%"');
  demand(!namespace || isDnsLabel(namespace), ['metadata', 'namespace'], 'must be a lower-case DNS label');
  for (const [key, label] of Object.entries(mapAt(metadata, 'labels'))) {
    const place = ['metadata', 'labels', key];
    demand(isQualifiedName(key), place, `the key must be ${qualified}`);
    demand(isLabelValue(stringAt(label) ?? ''), place, 'must be at most 63 letters, digits, "-", "_" and "."');
  }
  for (const key of Object.keys(mapAt(metadata, 'annotations')))
    demand(isQualifiedName(key.toLowerCase()), ['metadata', 'annotations', key], `the key must be ${qualified}`);
  for (const [i, finalizer] of listAt(metadata, 'finalizers').entries())
    demand(isQualifiedName(stringAt(finalizer) ?? ''), ['metadata', 'finalizers', i], `must be ${qualified}`);
  return faults;
}
