import { randomBytes } from 'node:crypto';
import { expect, onTestFinished } from 'vitest';
import { connect } from '../../server/src/cluster/connect';
import { loadKubeconfig } from '../../server/src/cluster/kubeconfig';
import { plane, sandbox } from '../support/cluster';
import { eventually } from '../support/eventually';
import { startFaultProxy } from '../support/fault-proxy';
import { apply, configMap, configMaps, failureOf } from './objects';

export const trusted = () => ({ server: plane.server, 'certificate-authority': plane.certificateAuthority });
export const asViewer = () => ({ token: plane.tokens.viewer });

/** A connection that closes with the test. */
export function open(kubeconfig, timing = {}, env = {}) {
  const cluster = connect(loadKubeconfig(kubeconfig, env), undefined, env, timing);
  onTestFinished(() => cluster.close());
  return cluster;
}

/** A namespace, and a connection to it through a proxy that records requests and injects faults. */
export async function proxied({ user = 'admin', timing = {}, latency = 0 } = {}) {
  const box = await sandbox();
  const proxy = await startFaultProxy(box.plane, { latency });
  onTestFinished(() => proxy.close());
  const { namespace, driver } = box;
  const collection = `/api/v1/namespaces/${namespace}/configmaps`;
  const rbac = `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}`;
  return {
    ...box,
    proxy,
    cluster: open(proxy.kubeconfig(user, namespace), timing),
    at: (name) => ({ resource: configMaps, namespace, name }),
    sent: (pattern = /./) => proxy.requests.filter(({ method, url }) => pattern.test(`${method} ${url}`)),
    create: (...args: Parameters<typeof configMap>) => driver.must('POST', collection, configMap(...args)),
    change: (name, data) => driver.must('PATCH', `${collection}/${name}`, { data }, 'application/merge-patch+json'),
    remove: (name) => driver.must('DELETE', `${collection}/${name}`),
    /** Gives `nobody` rights on this namespace's ConfigMaps. */
    async grant(verbs, resourceNames?) {
      const metadata = { name: verbs.join('-') };
      const rules = [{ apiGroups: [''], resources: ['configmaps'], verbs, resourceNames }];
      await driver.must('POST', `${rbac}/roles`, { metadata, rules });
      const subjects = [{ kind: 'User', name: 'nobody' }];
      await driver.must('POST', `${rbac}/rolebindings`, { metadata, subjects, roleRef: { kind: 'Role', ...metadata } });
      const resourceAttributes = { verb: verbs[0], resource: 'configmaps', namespace, name: resourceNames?.[0] };
      await eventually(async () => {
        const review = { spec: { user: 'nobody', resourceAttributes } };
        const { status } = await driver.must('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', review);
        expect(status.allowed).toBe(true);
      });
    },
  };
}

/** A CRD in a group of its own, as the control plane is shared. */
export function widgetDefinition(properties, versions = ['v1']) {
  const group = `g${randomBytes(4).toString('hex')}.example.com`;
  const openAPIV3Schema = { type: 'object', properties: { spec: { type: 'object', properties } } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `widgets.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets', shortNames: ['wd'] },
      versions: versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        schema: { openAPIV3Schema },
      })),
    },
  };
}

export const definitions = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

/** Who the server takes us and kubectl for. Each asks for what it may not have, and the refusal names the user. */
export async function whoAmI(box, kubeconfig, env = {}) {
  const userIn = (text) => /User "(.+?)" cannot/.exec(text)?.[1];
  const cluster = open(kubeconfig, {}, { ...box.env, ...env });
  const { message } = await failureOf(cluster.dryRun({ resource: configMaps, name: 'a' }, apply(configMap('a'))));
  const args = ['--kubeconfig', kubeconfig, 'create', 'configmap', 'a', '--dry-run=server', '--validate=false'];
  const { stderr } = await box.run('kubectl', args, { env });
  return { ours: userIn(message), kubectl: userIn(stderr) };
}

/** What a server before 1.26 does with a request for aggregated discovery. */
export const plainDiscovery = (request, _response, forward) => {
  request.headers.accept = 'application/json';
  forward();
};
