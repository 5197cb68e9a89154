import { stringify } from 'yaml';
import { applicationOf } from './argocd-bench';

const serverSide = { 'ServerSideApply=true': true };
const respect = { 'RespectIgnoreDifferences=true': true };
const reshape = { counter: 'shape' };

/** Two syncs of one Application. A row is an object, what happens to it in between, and what Argo CD then does. */
function twoSyncs(policy, rows) {
  const each = (key) => rows.flatMap((row, index) => (row[key] ? [[index, row[key]]] : []));
  return {
    policy: { options: {}, ...policy },
    slots: rows.map(({ kind, options, hook, isWritten = true }) => ({
      kind,
      options,
      hook,
      isWritten,
      size: 1,
      shape: 0,
    })),
    steps: [{ edits: each('edit'), meddlings: each('meddling') }],
    fates: rows.map(({ fate }) => fate),
  };
}

/** The habits that are easy to get wrong, which a few generated histories may miss. */
export const habits = {
  client: twoSyncs({}, [
    { kind: 'ConfigMap', edit: { flag: 'isMisspelt', counter: 'size' }, fate: 'update' },
    { kind: 'Job', hook: { 'helm.sh/hook': 'pre-upgrade' }, edit: reshape, fate: 'hook' },
    { kind: 'RoleBinding', edit: reshape, fate: 'recreate' },
    { kind: 'Deployment', options: 'Force=true', edit: reshape, fate: 'recreate' },
    { kind: 'ConfigMap', options: 'Force=true,Replace=true', fate: 'recreate' },
    { kind: 'ConfigMap', edit: { flag: 'isWritten' }, fate: 'delete' },
    { kind: 'ConfigMap', options: 'Prune=false', edit: { flag: 'isWritten' }, fate: 'leave' },
  ]),
  forced: twoSyncs({ options: { 'Force=true': true } }, [
    { kind: 'PersistentVolumeClaim', edit: reshape, fate: 'refused' },
    { kind: 'ConfigMap', options: 'Force=true', edit: { flag: 'isInvalid' }, fate: 'refused recreate' },
    { kind: 'ConfigMap', options: 'Force=true,Replace=true', edit: { flag: 'isInvalid' }, fate: 'refused recreate' },
    { kind: 'PersistentVolumeClaim', options: 'Replace=true', fate: 'none' },
  ]),
  hooked: twoSyncs({}, [
    { kind: 'Job', hook: { 'argocd.argoproj.io/hook': 'PreSync' }, edit: { flag: 'isInvalid' }, fate: 'refused' },
    { kind: 'ConfigMap', edit: { counter: 'size' }, fate: 'held up' },
  ]),
  server: twoSyncs({ options: serverSide }, [
    { kind: 'ConfigMap', edit: { options: 'Force=true' }, fate: 'refused' },
    { kind: 'RoleBinding', edit: reshape, fate: 'recreate' },
    { kind: 'RoleBinding', edit: { ...reshape, options: 'Force=true' }, fate: 'refused recreate' },
    { kind: 'ConfigMap', options: 'ClientSideApplyMigration=false', meddling: 'kubectl', fate: 'update' },
  ]),
  mixed: twoSyncs({ options: serverSide }, [
    { kind: 'ConfigMap', options: 'ServerSideApply=false', fate: 'none' },
    { kind: 'ConfigMap', options: 'Force=true', isWritten: false, edit: { flag: 'isWritten' }, fate: 'refused' },
  ]),
  unmigrated: twoSyncs(
    {
      options: { ...serverSide, ...respect, 'ClientSideApplyMigration=false': true },
      rules: [{ kind: 'ConfigMap', jqPathExpressions: ['.x) | del(.data.size'] }],
    },
    [
      { kind: 'ConfigMap', meddling: 'kubectl', fate: 'none' },
      { kind: 'ConfigMap', edit: { body: { data: { size: '2' } } }, fate: 'none' },
    ],
  ),
};

export const configMap = (name, data = 'mode: fast') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\ndata: {${data}}\n`;

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  paused: true
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: "web:1"}]}}
`;

const chart = (folder) => ({
  [`${folder}/Chart.yaml`]: `apiVersion: v2\nname: ${folder}\nversion: 1.0.0\n`,
  [`${folder}/values.yaml`]: 'a: chart\nb: chart\nc: chart\nd: chart\ncount: 1\n',
  [`${folder}/templates/values.yaml`]: configMap(
    `"{{ .Release.Name | trimPrefix .Release.Namespace | trimPrefix "-" }}-values"`,
    'all: "{{ .Values.a }} {{ .Values.b }} {{ .Values.c }} {{ .Values.d }} {{ .Values.count }}"',
  ),
});

/** For each kind of source: the Application's spec, its files, and the objects that come of them. */
export const sources = {
  directory: {
    spec: { source: { directory: { recurse: true, include: '{*.yaml,*.json}', exclude: 'drafts/*' } } },
    files: {
      'directory/top.yaml': configMap('top'),
      'directory/a/b/deep.json': JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'deep' } }),
      'directory/other.yml': configMap('not-included'),
      'directory/drafts/old/draft.yaml': configMap('excluded'),
      'directory/skipped.yaml': `# +argocd:skip-file-rendering\n${configMap('skipped')}`,
    },
    gives: ['top', 'deep'],
  },
  kustomize: {
    spec: {
      source: {
        kustomize: {
          namePrefix: 'prod-',
          images: ['web=registry.example.com/web:2'],
          replicas: [{ name: 'web', count: 0 }],
          commonLabels: { tier: 'front' },
          patches: [{ target: { kind: 'Deployment' }, patch: '- {op: add, path: /spec/minReadySeconds, value: 5}' }],
        },
      },
    },
    files: {
      'kustomize/kustomization.yaml': 'namePrefix: dev-\nresources: [web.yaml]\n',
      'kustomize/web.yaml': deployment,
    },
    gives: ['prod-web'],
  },
  helm: {
    spec: {
      source: {
        helm: {
          releaseName: 'shop',
          valueFiles: ['prod.yaml'],
          values: 'a: replaced',
          valuesObject: { c: 'inline', d: 'inline' },
          parameters: [
            { name: 'd', value: 'parameter' },
            { name: 'count', value: '3000000' },
          ],
        },
      },
    },
    files: { ...chart('helm'), 'helm/prod.yaml': 'b: file\nc: file\nd: file\n' },
    gives: ['shop-values'],
  },
  two: {
    spec: { sources: [{ path: 'two', helm: { valueFiles: ['$values/settings/two.yaml'] } }, { ref: 'values' }] },
    files: { ...chart('two'), 'settings/two.yaml': 'b: elsewhere\n' },
    gives: ['two-values'],
  },
  overridden: {
    spec: { source: { kustomize: { namePrefix: 'spec-' } } },
    files: {
      'overridden/kustomization.yaml': 'resources: [map.yaml]\n',
      'overridden/map.yaml': configMap('map'),
      'overridden/.argocd-source.yaml': 'kustomize: {namePrefix: file-}\n',
    },
    gives: ['file-map'],
  },
};

export function writeApplication(box, name, spec = {}) {
  const application = applicationOf(box, name, spec);
  box.write(`apps/${name}.yaml`, stringify(application));
  return application;
}
