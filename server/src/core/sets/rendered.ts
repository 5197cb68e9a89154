import type { Pointer } from '../json';
import type { Manifest, Span } from '../manifest/manifest';
import type { KubeObject } from '../object';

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
export interface RenderedObject {
  object: KubeObject;
  /** The file that declares it. */
  file: string;
  locate(pointer: Pointer): Location;
}

/** The last part of the declaring file's path, on any system. */
export function fileNameOf({ file }: RenderedObject): string {
  return file.split(/[\\/]/).at(-1) ?? file;
}
