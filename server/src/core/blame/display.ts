import { isEmpty, isMap, type Json, mapAt, omit } from '../json';
import type { Manifest } from '../manifest/manifest';
import { printYaml } from '../manifest/print';
import { readManifests } from '../manifest/read';
import { type KubeObject, lastAppliedAnnotation } from '../object';
import { redact } from '../secrets';

/** An object as we show it: keys sorted as by kubectl, no secret value, and none of the records that bury the rest. */
export function displayForm(object: KubeObject): KubeObject {
  const redacted = redact(object);
  const annotations = omit(mapAt(redacted, 'metadata', 'annotations'), lastAppliedAnnotation);
  const metadata = {
    ...omit(redacted.metadata, 'managedFields', 'annotations'),
    ...(isEmpty(annotations) ? {} : { annotations }),
  };
  return sorted({ ...redacted, metadata }) as KubeObject;
}

/** YAML for an object, with the place of each field in it. */
export function printed(object: KubeObject): { text: string; manifest: Manifest | undefined } {
  const text = printYaml(object);
  return { text, manifest: readManifests(text).manifests[0] };
}

function sorted(value: Json): Json {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isMap(value)) return value;
  // Servers before 1.34 write a null creationTimestamp into every template.
  const entries = Object.entries(value)
    .filter(([key, item]) => key !== 'creationTimestamp' || item !== null)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, item]) => [key, sorted(item)]));
}
