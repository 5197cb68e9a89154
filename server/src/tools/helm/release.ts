import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { Cluster } from '../../cluster/cluster';
import { type Json, stringAt } from '../../core/json';
import { readManifests } from '../../core/manifest/read';
import { groupKindOf, idOf, type KubeObject, labelOf } from '../../core/object';
import { redact } from '../../core/secrets';

/** What the next upgrade starts from. The release's values and its Secrets' contents are not kept. */
export interface Release {
  serverSide: boolean;
  objects: ReadonlyMap<string, KubeObject>;
}

/** A Secret holds at most 1 MiB, and real releases unpack to a fraction of this. */
const largestRelease = 64 * 1024 * 1024;

export async function readRelease(
  cluster: Cluster,
  { name, namespaces }: { name: string; namespaces: string[] },
): Promise<Release | undefined> {
  const resource = await cluster.resource('v1', 'Secret');
  for (const namespace of namespaces) {
    const revisions: KubeObject[] = [];
    const selection = { resource, namespace, labels: { owner: 'helm', name }, metadataOnly: true };
    for await (const page of cluster.list(selection)) revisions.push(...page);
    revisions.sort((a, b) => Number(labelOf(b, 'version')) - Number(labelOf(a, 'version')));

    // An upgrade inherits its mode from the last revision, even a failed one, and its manifest from the deployed one.
    const [last] = revisions;
    if (!last) continue;
    const deployed = revisions.find((each) => /^(deployed|pending-)/.test(labelOf(each, 'status') ?? '')) ?? last;
    const open = async (secret: KubeObject): Promise<Json> =>
      decode(await cluster.get({ resource, namespace, name: idOf(secret).name }));
    const latest = await open(last);
    const manifest = stringAt(deployed === last ? latest : await open(deployed), 'manifest') ?? '';
    const objects = readManifests(manifest).manifests.map(({ object }) => [keyOf(object), redact(object)] as const);
    return { serverSide: stringAt(latest, 'apply_method') === 'ssa', objects: new Map(objects) };
  }
  return undefined;
}

/** The release's version of a live object, with the namespace that Helm gave it. */
export function objectIn({ objects }: Release, live: KubeObject): KubeObject | undefined {
  const { namespace } = live.metadata;
  const object = objects.get(keyOf(live)) ?? objects.get(keyOf(live, ''));
  return object && namespace ? { ...object, metadata: { ...object.metadata, namespace } } : object;
}

function keyOf(object: KubeObject, namespace = idOf(object).namespace ?? ''): string {
  return `${groupKindOf(object)}/${namespace}/${idOf(object).name}`;
}

/** Helm gzips the release and encodes it in base64, which the Secret encodes once more. */
async function decode(secret: KubeObject | undefined): Promise<Json> {
  const encoded = Buffer.from(stringAt(secret, 'data', 'release') ?? '', 'base64').toString();
  const text = await promisify(gunzip)(Buffer.from(encoded, 'base64'), { maxOutputLength: largestRelease });
  return JSON.parse(text.toString()) as Json;
}
