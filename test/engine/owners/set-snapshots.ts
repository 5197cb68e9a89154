import { stripVTControlCharacters } from 'node:util';
import { gzipSync } from 'node:zlib';
import { stringify } from 'yaml';
import { previewLines } from '../../../server/src/cli/owners/preview-report';
import { treeLines } from '../../../server/src/cli/owners/tree-report';
import { openSnapshot } from '../../../server/src/cluster/snapshot';
import { Owners } from '../../../server/src/engine/owners/owners';
import { scratch } from '../../support/cli';
import { idOf, referenceTo } from './lab';

// Flux's controllers do not run in any test, so their rules are held to snapshots that are written here.

const apiVersions = {
  Deployment: 'apps/v1',
  ReplicaSet: 'apps/v1',
  Application: 'argoproj.io/v1alpha1',
  Kustomization: 'kustomize.toolkit.fluxcd.io/v1',
  AppProject: 'argoproj.io/v1alpha1',
  Release: 'helm.crossplane.io/v1beta1',
  HelmRelease: 'helm.toolkit.fluxcd.io/v2',
};
export function object(title, metadata = {}, rest = {}) {
  const [kind, name] = title.split('/');
  const managedFields = [{ manager: 'kustomize-controller', operation: 'Apply', fieldsV1: { 'f:data': {} } }];
  const own = { name, namespace: kind === 'Namespace' ? undefined : 'shop', uid: title, managedFields };
  return { apiVersion: apiVersions[kind] ?? 'v1', kind, metadata: { ...own, ...metadata }, ...rest };
}
const ownedBy = (owner) => ({ ownerReferences: [referenceTo(owner, { controller: true, blockOwnerDeletion: true })] });
export const byFlux = (name, annotations = {}) => ({
  labels: { 'kustomize.toolkit.fluxcd.io/name': name, 'kustomize.toolkit.fluxcd.io/namespace': 'flux-system' },
  annotations,
});
export const byHelm = {
  labels: { 'app.kubernetes.io/managed-by': 'Helm' },
  annotations: { 'meta.helm.sh/release-name': 'web', 'meta.helm.sh/release-namespace': 'shop' },
};
const groupOf = ({ apiVersion }) => apiVersion.split('/').reverse()[1] ?? '';
const finalizers = ['finalizers.fluxcd.io'];

export function kustomization(name, members, spec = {}, metadata = {}) {
  const entries = members.map((each) => ({
    id: [each.metadata.namespace, each.metadata.name, groupOf(each), each.kind].join('_'),
    v: each.apiVersion.split('/').at(-1),
  }));
  const body = { spec: { prune: true, interval: '10m', ...spec }, status: { inventory: { entries } } };
  return object(`Kustomization/${name}`, { namespace: 'flux-system', finalizers, ...metadata }, body);
}

export function record(version, status, objects, hooks = []) {
  const manifest = objects.map((each) => stringify(each)).join('---\n');
  const release = {
    ...{ namespace: 'shop', manifest, hooks: hooks.map((hook) => ({ manifest: stringify(hook) })), info: { status } },
    ...{ chart: { metadata: { name: 'shop', version: '1.0.0' } }, config: { password: 'hunter2' } },
  };
  const encoded = Buffer.from(gzipSync(JSON.stringify(release)).toString('base64')).toString('base64');
  const labels = { owner: 'helm', name: 'web', status, version: String(version) };
  return object(`Secret/sh.helm.release.v1.web.v${version}`, { labels }, { data: { release: encoded } });
}

export async function from(items) {
  const file = scratch().write('snapshot.json', JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  const owners = new Owners(await openSnapshot(file));
  const plain = (lines) => lines.map((line) => stripVTControlCharacters(line));
  const preview = async (target, cascade = 'background') =>
    (await owners.previewDeletion(idOf(target), { cascade })).policies[0];
  return {
    owners,
    preview,
    /** Each line up to its marks. */
    shape: (tree) =>
      plain(treeLines(tree, 0))
        .join('\n')
        .split('\n\n')[0]
        .replace(/(?<=\w) {2}.*/g, ''),
    text: (tree) => plain(treeLines(tree, 0, true)).join('\n'),
    report: async (target) => plain(previewLines(await owners.previewDeletion(idOf(target)))).join('\n'),
    fates: async (target, cascade?) =>
      Object.fromEntries(
        (await preview(target, cascade)).objects.map(({ kind, name, fate }) => [`${kind}/${name}`, fate]),
      ),
  };
}

export function fluxChain({ ofKustomization = {}, ofRelease = {} } = {}) {
  const web = object('Deployment/web', byHelm);
  const replicas = object('ReplicaSet/web-1', { ...byHelm, ...ownedBy(web) });
  const pod = object('Pod/web-1-a', ownedBy(replicas));
  const claim = object('PersistentVolumeClaim/data', byHelm);
  const password = object('Secret/password', byHelm, { stringData: { password: 'hunter2' } });
  const kept = { ...password, metadata: { ...password.metadata, annotations: { 'helm.sh/resource-policy': 'keep' } } };
  const release = object('HelmRelease/web', { ...byFlux('apps'), finalizers }, { spec: ofRelease });
  const spared = object('ConfigMap/spared', byFlux('apps', { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' }));
  const apps = kustomization('apps', [release, spared], ofKustomization);
  const items = [
    ...[apps, release, spared, web, replicas, pod, claim, password, record(1, 'deployed', [web, claim, kept])],
    ...[object('ConfigMap/loose'), object('ConfigMap/kube-root-ca.crt'), object('ServiceAccount/default')],
  ];
  return { items, apps, release, web, pod };
}
