import { isMap, type Json, type JsonObject } from '../json';
import type { KubeObject, Metadata } from '../object';
import type { HeadKindName, NamedSet } from '../tools/heads';
import { headKinds } from '../tools/registry';

/** What the owner graph keeps of an object's part in sets. */
export interface Marked {
  /** Of its labels and annotations, those that some tool's rules read. */
  marks?: Pick<Metadata, 'labels' | 'annotations'>;
  namedSets?: readonly NamedSet[];
  /** Set where it is the head of a set. */
  headKind?: HeadKindName;
}

const prefixes = headKinds.flatMap(({ markPrefixes }) => markPrefixes);

/** Every key is there, so that a newer version of an object replaces all that an older one had. */
export function markedOf(object: KubeObject): Marked {
  const headKind = headKinds.find((kind) => kind.isHead(object))?.name;
  if (!object.metadata.labels && !object.metadata.annotations)
    return { marks: undefined, namedSets: undefined, headKind };

  const namedSets = headKinds.flatMap((kind) => {
    const named = kind.setNamedBy(object);
    return named ? { ...named, kind: kind.name } : [];
  });
  const [labels, annotations] = [marksIn(object.metadata.labels), marksIn(object.metadata.annotations)];
  return {
    marks: (labels ?? annotations) && { ...(labels && { labels }), ...(annotations && { annotations }) },
    namedSets: namedSets.length > 0 ? namedSets : undefined,
    headKind,
  };
}

function marksIn(map: Json | undefined): Record<string, string> | undefined {
  const all: JsonObject = isMap(map) ? map : {};
  const kept = Object.entries(all).filter(
    (entry): entry is [string, string] =>
      typeof entry[1] === 'string' && prefixes.some((prefix) => entry[0].startsWith(prefix)),
  );
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
