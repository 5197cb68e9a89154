import type { Pointer } from '../json';
import type { KubeObject } from '../object';

/** Offsets into a file's text, in UTF-16 code units; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Where a part of an object is written. */
export interface Place {
  /** The part that was found: the one asked for, or its nearest ancestor that is in the text. */
  pointer: Pointer;
  /** What to underline: a field's key, a list item's first key or scalar, the root's `kind`. Never more than a line. */
  anchor: Span;
  value: Span;
}

/** One Kubernetes object in a file. */
export interface Manifest {
  /** The same object, by identity, for as long as its document's text is unchanged. */
  readonly object: KubeObject;
  readonly span: Span;
  locate(pointer: Pointer): Place;
  /** The key or scalar value under an offset. */
  pointerAt(offset: number): { pointer: Pointer; span: Span } | undefined;
}

/** A document that cannot be checked, although it may be a manifest or shares a file with one. */
export interface Unreadable {
  reason: 'syntax' | 'incomplete' | 'template' | 'variable' | 'encrypted' | 'limit' | 'stray';
  /** What is wrong and what to do. Never quotes a value from the file. */
  message: string;
  span: Span;
}

export interface ManifestFile {
  readonly text: string;
  /** In file order, with the items of a `List` in its place. Empty, like `unreadable`, for YAML that is no manifest. */
  readonly manifests: readonly Manifest[];
  readonly unreadable: readonly Unreadable[];
}
