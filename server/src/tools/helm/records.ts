import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { Cluster } from '../../cluster/cluster';
import { Failure } from '../../core/failure';
import { isMap, type Json, listAt, mapAt, stringAt } from '../../core/json';
import { decodeText } from '../../core/manifest/decode';
import { dumpedValue } from '../../core/manifest/dumped';
import { readManifests } from '../../core/manifest/read';
import { isList } from '../../core/manifest/recognize';
import { splitDocuments } from '../../core/manifest/split';
import { YamlError } from '../../core/manifest/yaml-error';
import { groupBy } from '../../core/maps';
import { idOf, isKubeObject, type KubeObject, labelOf } from '../../core/object';
import { chartObjectsIn } from '../../core/tools/helm/output';
import { asItemOf } from '../../core/tools/helm/pruning';
import { type Release, type ReleaseName, releaseTitle } from '../../core/tools/helm/release';
import { remembered } from './remembered';

/** A Secret holds at most 1 MiB, and real releases unpack to a fraction of this. */
const largestRelease = 64 * 1024 * 1024;

/** Every release that is installed has a revision in one of these states, and most have only one. */
const standingStates = ['deployed', 'failed', 'pending-install', 'pending-upgrade', 'pending-rollback'];

/** Helm's records in one cluster. A record is downloaded once, however often its release is asked for. */
export class ReleaseRecords {
  private readonly opened = new LRUCache<string, Promise<Release>>({ max: 100 });

  /** Flux can keep a release's records in another namespace. These are the ones that have been met, by title. */
  private readonly storages = new Map<string, string>();

  constructor(private readonly cluster: Cluster) {}

  /** The releases in a namespace, or everywhere. It reads the labels of their standing revisions, and no record. */
  async names(namespace: string | undefined): Promise<ReleaseName[]> {
    const lists = await Promise.all(standingStates.map((status) => this.revisions('Secret', namespace, { status })));
    const names = lists
      .flat()
      .map((each) => ({ namespace: each.metadata.namespace ?? '', name: labelOf(each, 'name') ?? '' }));
    return [...groupBy(names, (each) => JSON.stringify(each)).values()].map(([first]) => first);
  }

  /**
   * None where it is not installed. Asked for by the namespace of its records, it still has its own. The reads that
   * share `lists` share one list of each namespace's revisions.
   */
  async read(
    { namespace, name }: ReleaseName,
    lists?: Map<string, Promise<KubeObject[]>>,
  ): Promise<Release | undefined> {
    const storage = this.storages.get(releaseTitle({ namespace, name })) ?? namespace;
    const list = (labels = {}) => this.revisions('Secret', storage, labels);
    const listed = await (lists ? remembered(lists, storage, list) : list({ name }));
    let revisions = listed.filter((each) => labelOf(each, 'name') === name);
    // With HELM_DRIVER=configmap.
    if (revisions.length === 0) revisions = await this.revisions('ConfigMap', storage, { name }).catch(() => []);
    revisions.sort((a, b) => Number(labelOf(b, 'version')) - Number(labelOf(a, 'version')));

    const [last] = revisions;
    if (!last || labelOf(last, 'status') === 'uninstalled') return undefined;
    const deployed = revisions.find((each) => labelOf(each, 'status') === 'deployed') ?? last;
    const stamp = [last, deployed].map(({ metadata }) => [metadata.uid, metadata.resourceVersion]).join();
    return remembered(this.opened, `${storage}/${name} ${stamp}`, () =>
      this.open({ namespace: storage, name }, stamp, last, deployed),
    );
  }

  /** An upgrade inherits its mode from the last revision, even a failed one, and all else from the deployed one. */
  private async open(name: ReleaseName, stamp: string, last: KubeObject, deployed: KubeObject): Promise<Release> {
    const latest = await this.download(last);
    const record = deployed === last ? latest : await this.download(deployed);
    const templates = listAt(record, 'chart', 'templates').map((template): [string, string] => [
      stringAt(template, 'name') ?? '',
      decodeText(Buffer.from(stringAt(template, 'data') ?? '', 'base64')),
    ]);
    const own = { ...name, namespace: stringAt(record, 'namespace') ?? name.namespace };
    if (own.namespace !== name.namespace) this.storages.set(releaseTitle(own), name.namespace);
    const [manifest = '', lastManifest = ''] = [record, latest].map((each) => stringAt(each, 'manifest'));
    // The owner tree opens many records, and needs none of them parsed with its places.
    let parsed: Release['objects'] | undefined;
    const objects = (): Release['objects'] => (parsed ??= chartObjectsIn(readManifests(manifest)));
    const chart = mapAt(record, 'chart');
    const hooks = listAt(latest, 'hooks').map((hook) => stringAt(hook, 'manifest') ?? '');
    return {
      ...own,
      stamp,
      revision: Number(labelOf(last, 'version')),
      isInConfigMaps: last.kind === 'ConfigMap',
      status: stringAt(latest, 'info', 'status') ?? '',
      serverSide: stringAt(latest, 'apply_method') === 'ssa',
      lastObjects: () => [...hooks, lastManifest].flatMap(objectsIn),
      chart: stringAt(record, 'chart', 'metadata', 'name') ?? '',
      chartVersion: stringAt(record, 'chart', 'metadata', 'version') ?? '',
      defaults: mapAt(record, 'chart', 'values'),
      templates: new Map(templates),
      storedValues: mapAt(record, 'config'),
      get objects() {
        return objects();
      },
      packed: () => (hasSubcharts(chart, objects()) ? undefined : { stamp, files: filesOf(chart) }),
    };
  }

  private async revisions(
    kind: string,
    namespace: string | undefined,
    labels: Record<string, string>,
  ): Promise<KubeObject[]> {
    const resource = await this.cluster.resource('v1', kind);
    const selection = { resource, namespace, labels: { owner: 'helm', ...labels }, metadataOnly: true };
    const revisions: KubeObject[] = [];
    for await (const page of this.cluster.list(selection)) revisions.push(...page);
    return revisions;
  }

  /** Helm gzips the release and encodes it in base64, which a Secret encodes once more. */
  private async download(revision: KubeObject): Promise<Json> {
    const { kind, namespace, name } = idOf(revision);
    const holder = await this.cluster.get({ resource: await this.cluster.resource('v1', kind), namespace, name });
    const data = stringAt(holder, 'data', 'release') ?? '';
    const encoded = kind === 'Secret' ? Buffer.from(data, 'base64').toString() : data;
    try {
      const text = await promisify(gunzip)(Buffer.from(encoded, 'base64'), { maxOutputLength: largestRelease });
      return JSON.parse(text.toString()) as Json;
    } catch {
      throw new Failure('server-error', `${kind} ${name} holds no release record that can be read.`);
    }
  }
}

function objectsIn(manifest: string): KubeObject[] {
  return splitDocuments(manifest).flatMap(({ start, end }) => {
    const text = manifest.slice(start, end);
    const value = dumpedValue(text);
    const whole = !(value instanceof YamlError) && isMap(value) ? value : undefined;
    if (isKubeObject(whole) && !isList(whole)) return whole;
    const objects = readManifests(text).manifests.map(({ object }) => object);
    return whole && isList(whole) ? objects.map((item) => asItemOf(whole, item)) : objects;
  });
}

/** A chart that lacked its subcharts would render all the same, and their objects would pass for deleted. */
function hasSubcharts(chart: Json, objects: Release['objects']): boolean {
  return (
    listAt(chart, 'metadata', 'dependencies').length > 0 ||
    objects.some(({ template }) => template.startsWith('charts/'))
  );
}

function filesOf(chart: Json): Map<string, Uint8Array> {
  const encoded = [...listAt(chart, 'templates'), ...listAt(chart, 'files')];
  return new Map([
    ...encoded.map(
      (file) => [stringAt(file, 'name') ?? '', Buffer.from(stringAt(file, 'data') ?? '', 'base64')] as const,
    ),
    ['Chart.yaml', Buffer.from(JSON.stringify(mapAt(chart, 'metadata')))],
    ['values.yaml', Buffer.from(JSON.stringify(mapAt(chart, 'values')))],
  ]);
}
