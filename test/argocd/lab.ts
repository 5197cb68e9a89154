import { parse, stringify } from 'yaml';
import { lab } from '../lsp/lab';
import { eventually } from '../support/eventually';

export const respect = 'RespectIgnoreDifferences=true';
export const onDeployments = { group: 'apps', kind: 'Deployment' };
export const replicasRule = { ...onDeployments, jsonPointers: ['/spec/replicas'] };

const schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const definition = {
  metadata: { name: 'applications.argoproj.io' },
  spec: {
    group: 'argoproj.io',
    scope: 'Namespaced',
    names: { kind: 'Application', plural: 'applications' },
    versions: [{ name: 'v1alpha1', served: true, storage: true, schema: { openAPIV3Schema: schema } }],
  },
};

/** A sandbox that stands in for Argo CD's own namespace as well as for the one that the Application shop deploys to. */
export async function argoLab() {
  const box = await lab();
  const { driver, namespace } = box;
  // Other test files install the same definition.
  await driver.send('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', definition);
  await eventually(() => driver.must('GET', '/openapi/v3/apis/argoproj.io/v1alpha1'));
  const applicationUrl = `/apis/argoproj.io/v1alpha1/namespaces/${namespace}/applications/shop`;

  const application = (ignoreDifferences?: object[], ...options: string[]) => ({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'shop', namespace },
    spec: {
      destination: { server: 'https://kubernetes.default.svc', namespace },
      syncPolicy: { syncOptions: ['ServerSideApply=true', ...options] },
      ignoreDifferences,
    },
  });
  const config = (data: object) =>
    stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'argocd-cm', namespace }, data });

  return {
    ...box,
    config,
    applicationYaml: (...args: Parameters<typeof application>) => stringify(application(...args)),
    getApplication: () => driver.must('GET', applicationUrl),
    /** Creates the Application, with the status that Argo CD would give it. */
    install(...args: Parameters<typeof application>) {
      const resources = [{ ...onDeployments, version: 'v1', namespace, name: 'web' }];
      const object = { ...application(...args), status: { controllerNamespace: namespace, resources } };
      return driver.must(
        'PATCH',
        `${applicationUrl}?fieldManager=gitops&force=true`,
        object,
        'application/apply-patch+yaml',
      );
    },
    /** A server-side sync: a forced apply, with the tracking annotation. */
    sync(manifest: string | object) {
      const object = typeof manifest === 'string' ? parse(manifest) : structuredClone(manifest);
      const id = `${namespace}_shop:${object.apiVersion.replace(/\/?v1$/, '')}/${object.kind}:${namespace}/${object.metadata.name}`;
      object.metadata.annotations = { ...object.metadata.annotations, 'argocd.argoproj.io/tracking-id': id };
      return box.applyAs('argocd-controller', JSON.stringify(object));
    },
    scale: (replicas: number) =>
      driver.must(
        'PATCH',
        `${box.url('Deployment', 'web')}/scale?fieldManager=kube-controller-manager`,
        { spec: { replicas } },
        'application/merge-patch+json',
      ),
    connect: (settings: object = {}) => box.connect({ applier: 'auto', fieldManager: '', ...settings }),
    /** Gives the user `nobody` the right to read only these. */
    async allowOnly(...resources: string[]) {
      const root = `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}`;
      const metadata = { name: 'reader' };
      const rules = [{ apiGroups: ['*'], resources, verbs: ['get', 'list', 'watch'] }];
      await driver.must('POST', `${root}/roles`, { metadata, rules });
      const subjects = [{ kind: 'Group', name: 'nobodies' }];
      await driver.must('POST', `${root}/rolebindings`, { metadata, subjects, roleRef: { kind: 'Role', ...metadata } });
      return box.kubeconfig('nobody');
    },
  };
}
