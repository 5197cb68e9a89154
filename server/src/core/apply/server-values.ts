import { type Shape, traitsOf } from '../fields/shape';
import { child, dig, equal, type Json, type JsonObject, listAt, mapAt, omit } from '../json';
import { annotationOf, groupKindOf, type KubeObject } from '../object';
import { templateGeneration, withMetadata } from './rewrites';
import { withServiceValues } from './service-values';

const serverMetadata = [
  ...['uid', 'resourceVersion', 'generation', 'creationTimestamp', 'selfLink'],
  ...['deletionTimestamp', 'deletionGracePeriodSeconds'],
];

/** What the server sets on some kinds, whatever was sent. */
const byKind = new Map<string, (object: KubeObject, live: KubeObject | undefined) => KubeObject>([
  [
    'Service',
    (service, live) => ({ ...service, spec: withServiceValues(mapAt(service, 'spec'), mapAt(live, 'spec')) }),
  ],
  ['Namespace', keepFinalizers],
  ['PersistentVolumeClaim', mirrorDataSource],
  ['DaemonSet.apps', countTemplateChanges],
]);

/** Puts in what only the server writes. What it would invent, such as a uid or a cluster IP, is left out. */
export function withServerValues(object: KubeObject, shape: Shape, live: KubeObject | undefined): KubeObject {
  const metadata = takeFrom(live?.metadata, serverMetadata, mapAt(object, 'metadata'));
  const namespace = child(live?.metadata, 'namespace');
  if (namespace !== undefined) metadata.namespace ??= namespace;
  const { custom, separateStatus } = traitsOf(shape);
  const kept = { ...takeFrom(live, separateStatus ? ['status'] : [], object), metadata } as KubeObject;
  return custom ? kept : (byKind.get(groupKindOf(object))?.(kept, live) ?? kept);
}

function takeFrom(source: Json | undefined, keys: string[], target: JsonObject): JsonObject {
  const result = omit(target, ...keys);
  for (const key of keys) {
    const value = child(source, key);
    if (value !== undefined) result[key] = value;
  }
  return result;
}

function countTemplateChanges(set: KubeObject, live: KubeObject | undefined): KubeObject {
  const count = Number(annotationOf(live ?? set, templateGeneration)) || 0;
  const changes = equal(dig(set, 'spec', 'template'), dig(live, 'spec', 'template')) ? 0 : 1;
  return withMetadata(set, 'annotations', templateGeneration, String(live ? count + changes : Math.max(count, 1)));
}

function keepFinalizers(namespace: KubeObject, live: KubeObject | undefined): KubeObject {
  const finalizers = [...new Set([...listAt(namespace, 'spec', 'finalizers'), 'kubernetes'])];
  return { ...namespace, spec: live?.spec ?? { finalizers } };
}

function mirrorDataSource(claim: KubeObject): KubeObject {
  const spec = mapAt(claim, 'spec');
  const source = spec.dataSource ?? spec.dataSourceRef;
  if (source === undefined || child(source, 'namespace')) return claim;
  return { ...claim, spec: { dataSource: source, dataSourceRef: source, ...spec } };
}
