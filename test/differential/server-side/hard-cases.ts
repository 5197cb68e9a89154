import { expect } from 'vitest';
import { lastAppliedAnnotation } from '../../../server/src/core/object';
import { workload } from './workload';

const text = { type: 'string' };
const properties = {
  size: { type: 'integer' },
  note: text,
  inner: { type: 'object', 'x-kubernetes-embedded-resource': true, 'x-kubernetes-preserve-unknown-fields': true },
  ports: {
    type: 'array',
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': ['id'],
    items: { type: 'object', properties: { id: { type: 'integer', default: 1 } } },
  },
};
const schema = { openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object', properties } } } };

export const gadgetCrd = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'gadgets.cases.example.com' },
  spec: {
    group: 'cases.example.com',
    scope: 'Namespaced',
    names: { kind: 'Gadget', plural: 'gadgets' },
    versions: ['v1', 'v2'].map((name) => ({ name, served: true, storage: name === 'v1', schema })),
  },
};

const gadget = (name, spec, version = 'v1', metadata = {}) => ({
  apiVersion: `cases.example.com/${version}`,
  kind: 'Gadget',
  metadata: { name, ...metadata },
  spec,
});
const configMap = (name, data, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});
const managerNames = ({ result }) => result.metadata.managedFields?.map(({ manager }) => manager) ?? [];

/**
 * Short histories: each disagreement that the generated ones have found, and what they are too short to reach.
 * Every write is compared with the server's; the expectations only show that a case still meets its point.
 */
export const hardCases = {
  async "a StatefulSet's claim template hides its volume, and has no type of its own"({ apply }, name) {
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    const set = (claim) => {
      const object = workload('StatefulSet', name, {
        volumeClaimTemplates: [{ metadata: { name: 'data' }, spec, ...claim }],
      });
      object.spec.template.spec.volumes = [{ name: 'data', persistentVolumeClaim: { claimName: '' } }];
      return object;
    };
    expect((await apply('a', set({}))).ending).toBe('success');
    expect((await apply('a', set({ apiVersion: 'v1', kind: 'PersistentVolumeClaim' }))).ending).toBe('success');
  },

  async "a volume's beta zone label may give way to its successor"({ apply }, name) {
    const volume = (key) => ({
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name },
      spec: {
        ...{ capacity: { storage: '1Gi' }, accessModes: ['ReadWriteOnce'], local: { path: '/a' } },
        nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'Exists' }] }] } },
      },
    });
    await apply('a', volume('failure-domain.beta.kubernetes.io/zone'));
    expect((await apply('a', volume('topology.kubernetes.io/zone'))).ending).toBe('success');
    expect((await apply('a', volume('rack'))).ending).toBe('foretold');
  },

  async 'a quantity that looks canonical keeps its spelling'({ apply }, name) {
    const { result } = await apply('a', workload('Deployment', name, {}, { resources: { limits: { cpu: '1e0' } } }));
    expect(result.spec.template.spec.containers[0].resources.limits.cpu).toBe('1e0');
  },

  async 'a DaemonSet that is updated on delete has no default for maxUnavailable'({ apply }, name) {
    const { result } = await apply(
      'a',
      workload('DaemonSet', name, { updateStrategy: { type: 'OnDelete', rollingUpdate: {} } }),
    );
    expect(result.spec.updateStrategy.rollingUpdate).toEqual({ maxUnavailable: 0, maxSurge: 0 });
  },

  async 'an update takes an atomic list by respelling a quantity in it'({ apply, update }, name) {
    const claim = (storage) => ({
      metadata: { name: 'd' },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } },
    });
    const set = (storage) =>
      workload('StatefulSet', name, { serviceName: 'web', volumeClaimTemplates: [claim(storage)] });
    await apply('a', set('1Gi'));
    expect(managerNames(await update('b', set('1Gi')))).toEqual(['a']);
    expect(managerNames(await update('b', set('1024Mi')))).toEqual(['a', 'b']);
  },

  async 'a map in place of a port is refused only after conflicts'({ apply }, name) {
    const probing = (port) => workload('Deployment', name, {}, { readinessProbe: { httpGet: { port } } });
    await apply('a', probing(80));
    expect(await apply('b', probing({ x: 'y' }))).toMatchObject({ ending: 'conflict', rejections: [{}] });
  },

  async 'a scale to zero, or of a count that nobody owns, leaves it unowned'({ apply, scale }, name) {
    await apply('a', workload('Deployment', name, { replicas: 2 }));
    expect(managerNames(await scale(0))).toEqual(['a']);
    expect(managerNames(await scale(3))).toEqual(['a']);
    expect((await apply('a', workload('Deployment', name, { replicas: 2 }))).ending).toBe('success');
  },

  async 'of two entries for one updater, only the last counts'({ apply, update, scale, state }, name) {
    await update('a', workload('Deployment', name, { replicas: 2 }));
    await scale(2);
    expect(managerNames({ result: state.live })).toEqual(['a', 'a']);
    await apply('b', workload('Deployment', name, { replicas: 3 }), true);
  },

  async 'a headless Service without a selector has as many IP families as its policy asks'({ apply }, name) {
    const families = async (ipFamilyPolicy) => {
      const service = {
        apiVersion: 'v1',
        kind: 'Service',
        metadata: { name },
        spec: { clusterIP: 'None', ipFamilyPolicy },
      };
      return (await apply('a', service)).result.spec.ipFamilies;
    };
    await families('RequireDualStack');
    expect(await families('SingleStack')).toEqual(['IPv4']);
    expect(await families('PreferDualStack')).toEqual(['IPv4', 'IPv6']);
  },

  async 'a node port that is given twice is for validation to refuse'({ update }, name) {
    const service = (...ports) => ({
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name },
      spec: { type: 'NodePort', ports },
    });
    const port = { name: 'a', port: 80 };
    await update('a', service(port));
    expect((await update('a', service(port, port))).ending).toBe('foretold');
  },

  async 'a default can make two keys the same'({ apply }, name) {
    expect((await apply('a', gadget(name, { ports: [{ id: 1 }, { id: null }] }))).ending).toBe('rejection');
  },

  async 'an embedded object needs a kind'({ apply }, name) {
    expect((await apply('a', gadget(name, { inner: { apiVersion: 'v1', kind: '' } }))).ending).toBe('rejection');
  },

  async "an embedded object's emptied metadata stays"({ apply }, name) {
    const embedding = (metadata) => gadget(name, { inner: { apiVersion: 'v1', kind: 'A', metadata } });
    await apply('a', embedding({ finalizers: ['a.b/c'] }));
    expect((await apply('a', embedding({}))).result.spec.inner.metadata).toEqual({});
  },

  async 'an owner in another version of one schema is no cause for doubt'({ apply }, name) {
    await apply('a', gadget(name, { size: 1, inner: { apiVersion: 'v1', kind: 'A', metadata: { labels: {} } } }));
    expect(await apply('b', gadget(name, { size: 2, note: 'x' }, 'v2'))).toMatchObject({
      ending: 'conflict',
      doubts: [],
    });
  },

  async 'duplicates that must be converted wipe out the managers'({ apply, update }, name) {
    await apply('a', gadget(name, { size: 1 }));
    const owner = { apiVersion: 'v1', kind: 'Node', name: 'n', uid: '1' };
    const ownerReferences = [owner, { ...owner, name: 'm' }];
    expect(managerNames(await update('b', gadget(name, { size: 1 }, 'v2', { ownerReferences })))).toEqual([]);
  },

  async 'an owner reference that is repeated exactly changes nothing'({ apply, update }, name) {
    const owner = { apiVersion: 'v1', kind: 'Node', name: 'n', uid: '1' };
    await apply('a', configMap(name, {}, { ownerReferences: [owner] }));
    expect(managerNames(await update('b', configMap(name, {}, { ownerReferences: [owner, owner] })))).toEqual(['a']);
  },

  async "an update can repeat a finalizer in an embedded object's metadata"({ update }, name) {
    const inner = { apiVersion: 'v1', kind: 'A', metadata: { finalizers: ['a.b/c', 'a.b/c'] } };
    expect((await update('a', gadget(name, { inner }))).ending).toBe('success');
  },

  async 'the oldest of more than ten updaters merge into one'({ update }, name) {
    const names = [...'abcdefghijklm'];
    let outcome;
    for (const [i, manager] of names.entries())
      outcome = await update(
        manager,
        configMap(name, Object.fromEntries(names.slice(0, i + 1).map((key) => [key, '']))),
      );
    expect(managerNames(outcome)).toEqual(['ancient-changes', ...names.slice(4)]);
  },

  async 'kubectl takes what client-side apply set, unless someone has changed it since'({ apply, update }, name) {
    const annotations = { [lastAppliedAnnotation]: JSON.stringify(configMap(name, { a: '1', b: '1' })) };
    await update('kubectl-client-side-apply', configMap(name, { a: '1', b: '1' }, { annotations }));
    await update('editor', configMap(name, { a: '1', b: '2' }, { annotations }));
    expect((await apply('kubectl', configMap(name, { a: '3', b: '3' }))).conflicts).toMatchObject([
      { path: ['f:data', 'f:b'] },
    ]);
    const { result } = await apply('kubectl', configMap(name, { a: '<3>' }));
    expect(JSON.parse(result.metadata.annotations[lastAppliedAnnotation]).data).toEqual({ a: '<3>' });
  },

  async 'an update takes an empty secret value by setting it to null'({ apply, update }, name) {
    const secret = (a) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, data: { a } });
    await apply('a', secret(''));
    expect(managerNames(await update('b', secret(null)))).toEqual(['b']);
  },

  async "an ExternalName Service's traffic policy is owned but hidden, which is cause for doubt"({ apply }, name) {
    const spec = { type: 'ExternalName', externalName: 'db.example.com', internalTrafficPolicy: 'Local' };
    const service = { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec };
    await apply('a', service);
    expect((await apply('a', service)).doubts).toEqual([]);
    expect(await apply('b', service)).toMatchObject({
      conflicts: [],
      doubts: [{ path: ['f:spec', 'f:internalTrafficPolicy'] }],
    });
  },

  async 'a new object may carry a resourceVersion, but not a uid'({ apply }, name) {
    expect((await apply('a', configMap(name, {}, { uid: 'pasted' }))).ending).toBe('rejection');
    expect((await apply('a', configMap(name, {}, { resourceVersion: '5' }))).ending).toBe('success');
  },
};
