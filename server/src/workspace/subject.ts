import type { ManifestFile } from '../core/manifest/manifest';
import type { RenderedObject } from '../core/sets/rendered';

export type Subject = RenderedObject;

export function subjectsOf(file: string, { text, manifests }: ManifestFile): Subject[] {
  return manifests.map((manifest) => ({
    object: manifest.object,
    file,
    locate: (pointer) => ({ file, text, anchor: manifest.locate(pointer).anchor, manifest, pointer }),
  }));
}
