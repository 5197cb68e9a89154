import { parse } from 'yaml';
import { productRequests } from '../support/audit';
import { sandbox } from '../support/cluster';
import { startServer } from '../support/lsp';

const collections = {
  Deployment: 'apis/apps/v1/%/deployments',
  ConfigMap: 'api/v1/%/configmaps',
  Secret: 'api/v1/%/secrets',
};

/** A sandbox with quick ways to write to it, and to start a server that is connected to it. */
export async function lab() {
  const box = await sandbox();
  const url = (kind: string, name: string) =>
    `/${collections[kind].replace('%', `namespaces/${box.namespace}`)}/${name}`;
  return {
    ...box,
    url,
    get: (kind: string, name: string) => box.driver.must('GET', url(kind, name)),
    applyAs(manager: string, yaml: string) {
      const object = parse(yaml);
      const target = `${url(object.kind, object.metadata.name)}?fieldManager=${manager}&force=true`;
      return box.driver.must('PATCH', target, object, 'application/apply-patch+yaml');
    },
    patchAs: (manager: string, kind: string, name: string, patch: object) =>
      box.driver.must(
        'PATCH',
        `${url(kind, name)}?fieldManager=${manager}`,
        patch,
        'application/strategic-merge-patch+json',
      ),
    connect: (settings: object = {}) =>
      startServer(box, { context: 'lab', applier: 'kubectl-server-side', fieldManager: 'gitops', ...settings }),
    /** What the product has sent about this namespace. */
    requests: () => productRequests(box.plane).filter(({ objectRef }) => objectRef?.namespace === box.namespace),
  };
}
