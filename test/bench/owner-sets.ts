import { gzipSync } from 'node:zlib';
import { stringify } from 'yaml';

// Sets as their controllers leave them, for the benchmarks of the owner tree.

const groupOf = (apiVersion: string) => apiVersion.split('/').reverse()[1] ?? '';
const versionOf = (apiVersion: string) => apiVersion.split('/').at(-1);

export const kustomization = {
  type: { apiVersion: 'kustomize.toolkit.fluxcd.io/v1', kind: 'Kustomization' },
  marks: ({ name, namespace }) => ({
    labels: { 'kustomize.toolkit.fluxcd.io/name': name, 'kustomize.toolkit.fluxcd.io/namespace': namespace },
  }),
  body: (members) => ({
    spec: { prune: true },
    status: {
      inventory: {
        entries: members.map(({ apiVersion, kind, metadata: { namespace, name } }) => ({
          id: [namespace, name, groupOf(apiVersion), kind].join('_'),
          v: versionOf(apiVersion),
        })),
      },
    },
  }),
};

export const application = {
  type: { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application' },
  marks: ({ name, namespace }, member) => ({
    annotations: { 'argocd.argoproj.io/tracking-id': `${name}:/${member.kind}:${namespace}/${member.name}` },
  }),
  body: (members) => ({
    spec: { destination: { name: 'in-cluster' } },
    status: {
      resources: members.map(({ kind, metadata: { namespace, name } }) => ({ version: 'v1', kind, namespace, name })),
    },
  }),
};

export const helmRelease = {
  type: { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease' },
  marks: ({ name, namespace }) => ({
    labels: { 'app.kubernetes.io/managed-by': 'Helm' },
    annotations: { 'meta.helm.sh/release-name': name, 'meta.helm.sh/release-namespace': namespace },
  }),
  body: () => ({ spec: {} }),
};

/** The Secret in which Helm keeps a release of some objects. */
export function recordOf({ name, namespace }, members) {
  const manifest = members.map((member) => stringify(member)).join('---\n');
  const release = gzipSync(JSON.stringify({ name, namespace, manifest, info: { status: 'deployed' } }));
  const labels = { owner: 'helm', name, status: 'deployed', version: '1' };
  return {
    ...{ apiVersion: 'v1', kind: 'Secret', metadata: { name: `sh.helm.release.v1.${name}.v1`, namespace, labels } },
    stringData: { release: release.toString('base64') },
  };
}
