import type { Writer } from '../fields/managers';
import { fieldPath, type Path, startsWith } from '../fields/path';
import type { Pointer } from '../json';
import type { KubeObject } from '../object';

export type Basis = 'local' | 'dry-run';

/** What an apply would do. The local model and the server's dry run both yield one. */
export interface Outcome {
  basis: Basis;
  /** One for each field and owner that stands in the way. */
  conflicts: Conflict[];
  /** Other reasons for refusal, including those that the conflicts hide. */
  rejections: Rejection[];
  /** The object afterwards, with its managedFields; behind conflicts, as forcing would leave it. None if rejected. */
  result?: KubeObject;
  /** The server's Warning headers. */
  warnings: string[];
  /** Something drastic that the tool does about a refusal, in place of failing. */
  caution?: string;
  /** Set where the tool deletes the object and creates it again. */
  recreates?: boolean;
  doubts: Doubt[];
  /** The rules that the local model knows of but did not evaluate, as noun phrases. */
  skipped?: string[];
}

export interface Conflict {
  /** In the owner's API version. */
  path: Path;
  owner: Writer;
}

export interface Rejection {
  /** What is wrong, without the path. Never holds a Secret's value. */
  message: string;
  /** The field at fault, in the resulting object; the file may lack it. */
  path?: Path;
  /** The place in the sent object, where a path cannot name it: a duplicate item, or inside an atomic value. */
  pointer?: Pointer;
  /** Set for the refusals that something acts on. */
  cause?: Cause;
  /** Where we know the rule: the places that break it. */
  culprits?: Culprit[];
}

export interface Culprit {
  path: Path;
  /** Its place in the sent object, and in the live one. Each is set if the object has what lies above it. */
  pointer?: Pointer;
  inLive?: Pointer;
  /** The file has `changed` it or `kept` it as it is live. Or the file lacks it, and it is a `leftover` of the live object, or just `unwritten`. */
  role: 'changed' | 'kept' | 'leftover' | 'unwritten';
}

export type Cause =
  | { type: 'immutable' }
  | { type: 'unknown-field' }
  /** Fields that exclude each other are both set. */
  | { type: 'one-of' }
  /** A ValidatingAdmissionPolicy denies it. The server names no field, and answers 422 only if `isInvalid`. */
  | { type: 'policy'; policy: string; isInvalid: boolean }
  /** The server wants another object to exist first, such as a Pod's ServiceAccount. */
  | { type: 'missing-object'; kind: string; name: string };

/** Something that the local model cannot know, about one field or the whole object. */
export interface Doubt {
  path?: Path;
  /** A sentence for the user. */
  message: string;
}

/** Whether the message starts with the field, or with one above it, as in "spec.template cannot change". */
export function namesItsField({ path = [], message }: Rejection): boolean {
  const [subject = ''] = message.split(' ');
  return startsWith(path, fieldPath(...subject.split('.')));
}
