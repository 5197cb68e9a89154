import { equal } from '../../core/json';
import { dumpedValue } from '../../core/manifest/dumped';
import { isManifest } from '../../core/manifest/recognize';
import { detached, splitDocuments } from '../../core/manifest/split';
import { YamlError } from '../../core/manifest/yaml-error';
import { idOf, isKubeObject, type KubeObject } from '../../core/object';

/** An object of kustomize's output. */
export interface Output {
  object: KubeObject;
  /** Undefined while kustomize has not printed it yet. */
  text: string | undefined;
}

/** An object that an earlier render had too keeps its identity, on which all later caches rest. */
export function readOutput(printed: string, earlier: readonly Output[]): Output[] {
  const byText = new Map(earlier.map((output) => [output.text, output]));
  const byId = new Map(earlier.map(({ object }) => [keyOf(object), object]));
  return splitDocuments(printed).flatMap(({ start, end }) => {
    const slice = printed.slice(start, end).replace(/^---\n/, '');
    const known = byText.get(slice);
    if (known) return [known];
    const text = detached(slice);
    const object = dumpedValue(text);
    if (object instanceof YamlError || !isKubeObject(object) || !isManifest(object)) return [];
    const before = byId.get(keyOf(object));
    return [{ object: before && equal(before, object) ? before : object, text }];
  });
}

export function keyOf(object: KubeObject): string {
  return JSON.stringify(idOf(object));
}
