import type { V1Status } from '@kubernetes/client-node/dist/gen/models/V1Status.js';
import type { V1StatusCause } from '@kubernetes/client-node/dist/gen/models/V1StatusCause.js';
import type { FieldSet } from '../fields/field-set';
import { managersOf, sameWriter, type Writer } from '../fields/managers';
import { followPath, followPointer } from '../fields/navigate';
import { fieldPath, formatPath, type Path } from '../fields/path';
import { childShape, type Shape } from '../fields/shape';
import { dig, listAt, type Pointer } from '../json';
import type { KubeObject } from '../object';
import { holdsSecrets } from '../secrets';
import { truncate } from '../text/phrases';
import { causeIn, denialIn } from './causes';
import { findFaults } from './malformed';
import type { Conflict, Rejection } from './outcome';
import { aboutSecret } from './secret-refusal';
import { indexOfRepeat, locateServerPath } from './server-path';

/** The part of an API server's Status that says what is wrong. */
export interface Status extends Required<Pick<V1Status, 'code' | 'message'>> {
  causes: readonly (Pick<V1StatusCause, 'reason' | 'field'> & { message: string })[];
}

/** What the server's paths and values refer to. */
export interface Subject {
  sent: KubeObject;
  live: KubeObject | undefined;
  /** The object that the server validated, as far as we can tell: a 422 counts list items in that one. */
  merged: KubeObject;
  shape: Shape;
}

const quoted = String.raw`"(?:[^"\\]|\\.)*"`;
const conflictText = new RegExp(`^conflict with (${quoted})(?: with subresource (${quoted}))?(?: using (\\S+))?`);
const unknownFieldText = new RegExp(`unknown field (${quoted})`, 'g');
const undecodableText =
  /(?:cannot be handled as a \w+|patch: Invalid value: ".*"|unable to convert unstructured object to \S+ \S+): (.*)/s;
const longestMessage = 600;

export function conflictsIn({ causes }: Status, { live, sent, shape }: Omit<Subject, 'merged'>): Conflict[] {
  return causes.flatMap(({ field = '', message }) => {
    const [, name, subresource, apiVersion] = conflictText.exec(message) ?? [];
    if (name === undefined) return [];
    const writer: Writer = {
      name: unquote(name),
      operation: apiVersion ? 'Update' : 'Apply',
      subresource: subresource && unquote(subresource),
      apiVersion,
    };
    const entries = managersOf(live).filter((entry) => sameWriter(entry, writer));
    const entry = entries.find((each) => each.apiVersion === apiVersion) ?? entries[0];
    const owned = entry && spellingsOf(entry.fields).get(field);
    return [
      {
        path: owned ?? pathIn(live ?? sent, shape, field),
        owner: { ...writer, apiVersion: entry?.apiVersion ?? apiVersion },
      },
    ];
  });
}

const spellings = new WeakMap<FieldSet, Map<string, Path>>();

function spellingsOf(fields: FieldSet): Map<string, Path> {
  const known = spellings.get(fields) ?? new Map(fields.paths().map((path) => [formatPath(path), path]));
  spellings.set(fields, known);
  return known;
}

/** Why the server refused, other than for conflicts: one rejection for each field that it names. */
export function rejectionsIn(status: Status, subject: Subject): Rejection[] {
  const attempts = [schemaErrors, decodingErrors, validationErrors].map((read) => read(status, subject));
  const rejections = attempts.find((found) => found.length > 0) ?? [wholeObjectError(status, subject)];
  return rejections.map((rejection) => {
    const cause =
      rejection.cause ?? denialIn(rejection.message, status.code) ?? causeIn(rejection.message, subject.sent);
    return { ...rejection, message: presentable(rejection.message, subject), ...(cause && { cause }) };
  });
}

/** The server's words on one line, without any value of a Secret. */
export function presentable(text: string, { sent, live }: Pick<Subject, 'sent' | 'live'>): string {
  const isSensitive = holdsSecrets(sent) || (live !== undefined && holdsSecrets(live));
  return isSensitive ? aboutSecret(text) : truncate(text.replace(/\s+/g, ' ').trim(), longestMessage);
}

/** A 500 from server-side apply, which has a line for each value that does not fit the schema. */
function schemaErrors({ message }: Status, subject: Subject): Rejection[] {
  const [, list] = /failed to create typed patch object(?: \(.*?\))?: (?:errors:\n)?(.*)/s.exec(message) ?? [];
  if (list === undefined) return [];
  const named = list.split('\n').map((line) => schemaError(line, subject));
  // The server stops reading a map at its first unknown field.
  const places = new Set(named.map(({ pointer }) => JSON.stringify(pointer)));
  const unknown = localFaults(subject).filter(({ cause }) => cause?.type === 'unknown-field');
  return [...named, ...unknown.filter(({ pointer }) => !places.has(JSON.stringify(pointer)))];
}

function schemaError(line: string, { sent, shape }: Subject): Rejection {
  const [, field = '', problem = line] =
    /^\s*(\..*?): ((?:field not declared|expected|duplicate entries|element \d|associative list).*)/.exec(line) ?? [];
  const { pointer } = locateServerPath(field, sent, shape);
  const [, repeated] = /^duplicate entries for key (.*)/.exec(problem) ?? [];
  const index = repeated
    ? indexOfRepeat(repeated, listAt(sent, ...pointer), pointer.reduce(childShape, shape))
    : /^element (\d+)/.exec(problem)?.[1];
  const place = index === undefined ? pointer : [...pointer, Number(index)];
  return {
    ...placeOf(place, sent, shape),
    message: problem.replace(/&(?:value\.valueUnstructured)?\{(?:Value:)?(.*)\}$/, '$1'),
  };
}

/** An ordinary write that does not decode. The server echoes the whole object first, which is of no use. */
function decodingErrors({ message }: Status, subject: Subject): Rejection[] {
  const [, strict = ''] = /^.*strict decoding error: (.*)/s.exec(message) ?? [];
  const unknown = [...strict.matchAll(unknownFieldText)].map(([, field = '']) => placeOfField(unquote(field), subject));
  if (unknown.length > 0) return unknown.map((place) => ({ ...place, message: 'field not declared in schema' }));

  const [, problem] = undecodableText.exec(message) ?? [];
  if (problem === undefined) return [];
  // Here the server names no field, or one without its list indexes, so the schema has to show which it is.
  const faults = localFaults(subject);
  return faults.length > 0 ? faults : [{ message: problem }];
}

function localFaults({ sent, live, shape }: Subject): Rejection[] {
  const { unreadable, invalid } = findFaults(sent, shape, live, 'Update');
  return [...unreadable, ...invalid].map((fault) => ({ ...fault, ...placeOf(fault.pointer ?? [], sent, shape) }));
}

/** A 422. A policy's denial has a cause without a field. */
function validationErrors({ code, causes }: Status, subject: Subject): Rejection[] {
  if (code !== 422) return [];
  const distinct = new Map(causes.map((cause) => [`${cause.field ?? ''}: ${cause.message}`, cause]));
  return [...distinct.values()].map(({ field, message }) => ({
    ...(field && field !== '<nil>' ? placeOfField(field, subject) : {}),
    message: message.replace(/^(Invalid value): (?:[\w.[\]*]*\{.*\}|\[.*\]|"?null"?|"object"|"array"): /s, '$1: '),
  }));
}

function wholeObjectError({ code, message }: Status, { sent }: Subject): Rejection {
  const field = code === 409 ? 'resourceVersion' : /metadata\.(managedFields) must be nil/.exec(message)?.[1];
  const isInFile = field !== undefined && dig(sent, 'metadata', field) !== undefined;
  return { ...(isInFile && { path: fieldPath('metadata', field) }), message };
}

function placeOfField(field: string, { sent, merged, shape }: Subject): Pick<Rejection, 'path' | 'pointer'> {
  const path = pathIn(merged, shape, field);
  const { pointer } = locateServerPath(field, merged, shape);
  const owned = followPointer(merged, shape, pointer);
  const inSent = followPath(sent, shape, owned.path);
  if (owned.complete || !inSent.complete) return { path };
  return { path, pointer: [...inSent.pointer, ...pointer.slice(owned.pointer.length)] };
}

function placeOf(pointer: Pointer, sent: KubeObject, shape: Shape): Pick<Rejection, 'path' | 'pointer'> {
  return pointer.length > 0 ? { path: followPointer(sent, shape, pointer).path, pointer } : {};
}

/** The path that the text names, going on by plain field names where the object ends. */
function pathIn(object: KubeObject, shape: Shape, text: string): Path {
  const { pointer, rest } = locateServerPath(text, object, shape);
  const { path, complete } = followPointer(object, shape, pointer);
  const missing = /^(?:\.[^.[]+)*/.exec(rest)?.[0].split('.').slice(1) ?? [];
  return complete ? [...path, ...fieldPath(...missing)] : path;
}

/** Go's quoting is JSON's, but for rare escapes, which are left as they are. */
function unquote(text: string): string {
  try {
    return JSON.parse(text) as string;
  } catch {
    return text.slice(1, -1);
  }
}
