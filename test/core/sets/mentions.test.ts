import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { objectsNaming } from '../../../server/src/core/sets/mentions';

const rbac = 'rbac.authorization.k8s.io/v1';
const versions = {
  Deployment: 'apps/v1',
  StatefulSet: 'apps/v1',
  CronJob: 'batch/v1',
  Ingress: 'networking.k8s.io/v1',
  HorizontalPodAutoscaler: 'autoscaling/v2',
  HTTPRoute: 'gateway.networking.k8s.io/v1',
  Rollout: 'argoproj.io/v1alpha1',
  PriorityClass: 'scheduling.k8s.io/v1',
  Role: rbac,
  ClusterRole: rbac,
  RoleBinding: rbac,
};
const clusterScoped = ['ClusterRole', 'PriorityClass', 'Namespace'];

const id = (kind, name = 'x', namespace = 'shop') => ({
  apiVersion: versions[kind] ?? 'v1',
  kind,
  name,
  namespace: clusterScoped.includes(kind) ? undefined : namespace,
});
const object = (kind, yaml) => ({
  apiVersion: versions[kind] ?? 'v1',
  kind,
  metadata: { name: 'holder', namespace: 'shop' },
  ...parse(`{${yaml}}`),
});
const workload = (pod, kind = 'Deployment') => object(kind, `spec: {template: {spec: {${pod}}}}`);
const names = (holder, target) => objectsNaming(target, [holder]).length === 1;

describe('an object names', () => {
  it.for([
    ['PersistentVolumeClaim', 'a volume', workload('volumes: [{name: a}, {persistentVolumeClaim: {claimName: x}}]')],
    ['ConfigMap', 'a projected volume', workload('volumes: [{projected: {sources: [{configMap: {name: x}}]}}]')],
    ['Secret', 'a volume', object('Pod', 'spec: {volumes: [{secret: {secretName: x}}]}')],
    ['ConfigMap', 'envFrom', workload('initContainers: [{envFrom: [{configMapRef: {name: x}}]}]')],
    ['Secret', 'valueFrom', workload('containers: [{env: [{valueFrom: {secretKeyRef: {name: x}}}]}]')],
    ['Secret', 'imagePullSecrets', workload('imagePullSecrets: [{name: x}]')],
    ['ServiceAccount', 'a custom workload', workload('serviceAccountName: x', 'Rollout')],
    [
      'PriorityClass',
      'a CronJob',
      object('CronJob', 'spec: {jobTemplate: {spec: {template: {spec: {priorityClassName: x}}}}}'),
    ],
    ['Service', 'serviceName', object('StatefulSet', 'spec: {serviceName: x}')],
    ['Service', 'a backend', object('Ingress', 'spec: {rules: [{http: {paths: [{backend: {service: {name: x}}}]}}]}')],
    ['Service', 'a route', object('HTTPRoute', 'spec: {rules: [{backendRefs: [{name: x}]}]}')],
    ['Secret', 'tls', object('Ingress', 'spec: {tls: [{secretName: x}]}')],
    [
      'StatefulSet',
      'scaleTargetRef',
      object('HorizontalPodAutoscaler', 'spec: {scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: x}}'),
    ],
    ['ClusterRole', 'roleRef', object('RoleBinding', 'roleRef: {kind: ClusterRole, name: x}')],
    ['ServiceAccount', 'subjects', object('RoleBinding', 'subjects: [{kind: ServiceAccount, name: x}]')],
  ])('a %s through %s, and no other', ([kind, , holder]) => {
    expect(names(holder, id(kind))).toBe(true);
    expect(names(holder, id(kind, 'y'))).toBe(false);
    expect(names(holder, id('Role'))).toBe(false);
  });

  it('no kind of the same name in another group', () => {
    const holder = object('StatefulSet', 'spec: {serviceName: x}');
    expect(names(holder, { ...id('Service'), apiVersion: 'serving.knative.dev/v1' })).toBe(false);
  });

  it('its own Namespace', () => {
    expect(names(object('ConfigMap', ''), id('Namespace', 'shop'))).toBe(true);
    expect(names(object('ConfigMap', ''), id('Namespace', 'other'))).toBe(false);
  });

  it('an object in another namespace only by saying so', () => {
    expect(names(workload('serviceAccountName: x'), id('ServiceAccount', 'x', 'other'))).toBe(false);
    const binding = object('RoleBinding', 'subjects: [{kind: ServiceAccount, name: x, namespace: other}]');
    expect(names(binding, id('ServiceAccount', 'x', 'other'))).toBe(true);
    expect(names(binding, id('ServiceAccount'))).toBe(false);
  });

  it('nothing through a half-typed field', () => {
    expect(names(workload('volumes: x, containers: [null, {envFrom: {configMapRef: x}}]'), id('ConfigMap'))).toBe(
      false,
    );
  });
});
