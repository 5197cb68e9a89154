import { type JsonObject, listAt, mapAt, type Pointer, stringAt } from '../json';
import { isSecretKind, isValidKey } from '../secrets';

// A line that is indented too far becomes part of the value above it, joined by a space. One that is not indented far
// enough becomes a key. Names and keys are shown, so a Secret's are checked for both.

export interface MisplacedValue {
  pointer: Pointer;
  message: string;
}

const typeFields = [['apiVersion'], ['kind']];
const namingFields = [['type'], ['metadata', 'name'], ['metadata', 'generateName'], ['metadata', 'namespace']];
const labels = ['metadata', 'labels'];
const mapsOfData = [['data'], ['stringData']];
const mapsOfNames = [[], ['metadata'], labels, ['metadata', 'annotations']];

/** Where a wrong indent or an open quote has put what may be a Secret's value. */
export function misplacedValueIn(object: JsonObject): MisplacedValue | undefined {
  const runOn = runOnAmong(object, typeFields);
  if (runOn || !isSecretKind(object.kind)) return runOn;
  return malformedKeyIn(object) ?? runOnAmong(object, shownFieldsOf(object));
}

function shownFieldsOf(secret: JsonObject): Pointer[] {
  const itemsOf = (field: string): Pointer[] =>
    listAt(secret, 'metadata', field).map((_, at) => ['metadata', field, at]);
  return [...namingFields, ...itemsOf('finalizers'), ...entriesAt(secret, [labels, ...itemsOf('ownerReferences')])];
}

function runOnAmong(object: JsonObject, fields: Pointer[]): MisplacedValue | undefined {
  const pointer = fields.find((field) => /\S\s+\S/.test(stringAt(object, ...field) ?? ''));
  const message =
    'This field holds a space, or runs on into the next line. Check its quotes and the indentation below.';
  return pointer && { pointer, message };
}

function malformedKeyIn(secret: JsonObject): MisplacedValue | undefined {
  const keyOf = (entry: Pointer): string => String(entry.at(-1));
  const pointer =
    entriesAt(secret, mapsOfData).find((entry) => !isValidKey(keyOf(entry))) ??
    entriesAt(secret, mapsOfNames).find((entry) => !/^\$?[\w./-]+$/.test(keyOf(entry)));
  const message =
    'This key of a Secret is malformed, and may be a part of a value. A key holds only letters, digits, -, _ and dots.';
  return pointer && { pointer, message };
}

function entriesAt(object: JsonObject, maps: Pointer[]): Pointer[] {
  return maps.flatMap((map) => Object.keys(mapAt(object, ...map)).map((key) => [...map, key]));
}
