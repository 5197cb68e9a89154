import type { Pointer } from '../core/json';
import type { Manifest, ManifestFile, Span } from '../core/manifest/manifest';
import type { KubeObject } from '../core/object';

/** Where a part of an object is written, or else its nearest ancestor. */
export interface Location {
  file: string;
  text: string;
  anchor: Span;
  /** The manifest or strategic patch to edit, where there is one. */
  manifest?: Manifest;
  /** The part that was asked for, as `manifest` would spell it, whether or not it is there yet. */
  pointer?: Pointer;
}

/** An object to check. Its parts can come from several files. */
export interface Subject {
  object: KubeObject;
  /** The file that declares it. */
  file: string;
  locate(pointer: Pointer): Location;
}

export function subjectsOf(file: string, { text, manifests }: ManifestFile): Subject[] {
  return manifests.map((manifest) => ({
    object: manifest.object,
    file,
    locate: (pointer) => ({ file, text, anchor: manifest.locate(pointer).anchor, manifest, pointer }),
  }));
}
