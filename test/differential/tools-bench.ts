import { expect, onTestFinished } from 'vitest';
import { connect } from '../../server/src/cluster/connect';
import { loadKubeconfig } from '../../server/src/cluster/kubeconfig';
import { planApply } from '../../server/src/core/tools/choose';
import { predict } from '../../server/src/core/tools/predict';
import { managersOf } from '../../server/src/core/fields/managers';
import { formatPath } from '../../server/src/core/fields/path';
import { omit } from '../../server/src/core/json';
import { lastAppliedAnnotation } from '../../server/src/core/object';
import { dryRunPlan } from '../../server/src/engine/dry-run';
import { Tools } from '../../server/src/tools';
import { sandbox } from '../support/cluster';
import { eventually } from '../support/eventually';

/** A sandbox, and both predictors pointed at it. */
export async function bench() {
  const box = await sandbox();
  const clusterAs = (user) => {
    const cluster = connect(loadKubeconfig(box.kubeconfig(user), {}), undefined, {});
    onTestFinished(() => cluster.close());
    return cluster;
  };
  const [admin, viewer] = [clusterAs('admin'), clusterAs('viewer')];

  async function addressOf({ apiVersion, kind, metadata }) {
    const resource = await admin.resource(apiVersion, kind);
    const namespace = resource.namespaced ? (metadata.namespace ?? box.namespace) : undefined;
    return { resource, namespace, name: metadata.name ?? '' };
  }

  async function urlOf(object) {
    const { resource, namespace, name } = await addressOf(object);
    const root = resource.apiVersion === 'v1' ? '/api/v1' : `/apis/${resource.apiVersion}`;
    return `${root}${namespace ? `/namespaces/${namespace}` : ''}/${resource.plural}/${name}`;
  }

  async function foresee(file, choice, cluster = admin) {
    const address = await addressOf(file);
    const { namespace } = address;
    const manifest = namespace ? { ...file, metadata: { ...file.metadata, namespace } } : file;
    const live = address.name ? await cluster.get(address).catch(() => admin.get(address)) : undefined;
    const shape = await cluster.shape(address.resource);
    const records = await new Tools(cluster).recordsOf(manifest, live, choice);
    const plan = planApply({ manifest, live, shape, choice, records });
    const local = predict(plan, live, shape);
    return {
      manifest,
      shape,
      live,
      plan,
      records,
      local,
      server: await dryRunPlan(cluster, address, plan, live, shape),
    };
  }

  /** Defines a namespaced kind, and waits until its schema is published. */
  async function define(apiVersion, kind, schema) {
    const [group, name] = apiVersion.split('/');
    const plural = `${kind.toLowerCase()}s`;
    const versions = [{ name, served: true, storage: true, schema: { openAPIV3Schema: schema } }];
    const spec = { group, scope: 'Namespaced', names: { kind, plural }, versions };
    const metadata = { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved' } };
    await box.driver.send('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', { metadata, spec });
    await eventually(async () => {
      admin.forget();
      expect(await admin.shape(await admin.resource(apiVersion, kind))).toBeDefined();
    });
  }

  const get = async (object) => admin.get(await addressOf(object));
  return { ...box, admin, viewer, clusterAs, addressOf, urlOf, foresee, define, get };
}

/** What an apply decides about an object: not what controllers write, nor what the server allocates. */
export function essence(object) {
  if (!object) return undefined;
  const { labels, annotations = {}, finalizers } = object.metadata;
  const kept = omit(annotations, 'deployment.kubernetes.io/revision', lastAppliedAnnotation);
  const content = structuredClone(omit(object, 'status', 'metadata'));
  if (object.kind === 'Service') {
    content.spec = omit(content.spec, 'clusterIP', 'clusterIPs', 'ipFamilies');
    content.spec.ports = content.spec.ports?.map((port) => omit(port, 'nodePort'));
  }
  const owners = managersOf(object)
    .filter(({ subresource }) => subresource !== 'status')
    .map(({ name, operation, subresource = '', fields }) => [
      `${name} ${operation} ${subresource}`,
      fields.paths().map(formatPath).sort(),
    ]);
  const lastApplied = JSON.parse(annotations[lastAppliedAnnotation] ?? 'null');
  return { ...content, labels, annotations: kept, finalizers, lastApplied, owners: Object.fromEntries(owners) };
}

export function conflictsOf({ conflicts }) {
  return conflicts.map(({ path, owner }) => `${formatPath(path)} ${owner.name} ${owner.operation}`).sort();
}
