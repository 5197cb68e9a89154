import { equal } from '../../core/json';
import { isManifest } from '../../core/manifest/recognize';
import { idOf, isKubeObject, type KubeObject } from '../../core/object';
import { detached, documentsOf } from '../cursor';
import type { Printed } from './build';

/** An object of kustomize's output. */
export interface Output {
  object: KubeObject;
  route: Printed['route'];
  /** Undefined while kustomize has not printed it yet. */
  text: string | undefined;
}

/** An object that an earlier render had too keeps its identity, on which all later caches rest. */
export function readOutput(documents: readonly Printed[], earlier: readonly Output[]): Output[] {
  const byText = new Map(earlier.map((output) => [output.text, output]));
  const byId = new Map(earlier.map(({ object }) => [keyOf(object), object]));
  return documents.flatMap(({ text: slice, route }) => {
    const known = byText.get(slice);
    if (known) return [{ ...known, route }];
    const text = detached(slice);
    const object = documentsOf({ file: '', text })[0]?.value;
    if (!isKubeObject(object) || !isManifest(object)) return [];
    const before = byId.get(keyOf(object));
    return [{ object: before && equal(before, object) ? before : object, route, text }];
  });
}

function keyOf(object: KubeObject): string {
  return JSON.stringify(idOf(object));
}
