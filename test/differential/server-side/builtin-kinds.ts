import { mapOf, oneOf, someOf, struct, usually } from './arbitraries';

const flag = oneOf(true, false);
const text = oneOf('a', 'b', '');
const count = oneOf(0, 1, 2, 5);
const cpu = oneOf('500m', 0.5, '0.5', '1', 1, '1000m', '0.0001', '1e0');
const memory = oneOf('1Gi', '1024Mi', '1.5Gi', '0.5Gi', '1G', '1000M', 1073741824, '129e6');
const port = oneOf(80, 8080, 'http');
const labels = mapOf(['tier', 'app.kubernetes.io/name', 'constructor'], text);

export const metadata = struct(
  {},
  {
    labels,
    annotations: mapOf(['note', 'example.com/a.b'], oneOf('x', '<y & é>', '')),
    finalizers: someOf(['example.com/a', 'example.com/b', 'example.com/c']),
    ownerReferences: someOf(
      ['1', '2'].map((uid) =>
        struct({ apiVersion: 'v1', kind: 'Node', name: oneOf('m', 'n'), uid }, { blockOwnerDeletion: flag }),
      ),
    ),
  },
  4,
);

const probe = oneOf(
  struct({ httpGet: struct({ port }, { path: oneOf('/', '/up', ''), scheme: 'HTTPS' }) }, { periodSeconds: count }),
  struct({ httpGet: { port: 80 } }, { timeoutSeconds: count, initialDelaySeconds: count, failureThreshold: count }),
);

const env = someOf([
  struct({ name: 'A' }, { value: text }, 2),
  struct({ name: 'B', value: text }),
  struct({
    name: 'POD',
    valueFrom: struct({ fieldRef: struct({ fieldPath: 'metadata.name' }, { apiVersion: 'v1' }) }),
  }),
  struct({
    name: 'CPU',
    valueFrom: struct({ resourceFieldRef: struct({ resource: 'limits.cpu' }, { divisor: oneOf('1m', '1000m', 1) }) }),
  }),
  struct({ name: 'KEY', valueFrom: struct({ secretKeyRef: struct({ name: 's', key: 'k' }, { optional: flag }) }) }),
]);

const container = (name: string) =>
  struct(
    {
      name,
      image: usually(oneOf('nginx:1.25', 'nginx:latest', 'nginx'), 'r.example:5000/a', `a@sha256:${'0a'.repeat(32)}`),
    },
    {
      imagePullPolicy: oneOf('Always', 'Never', ''),
      args: someOf(['serve', '--debug', '']),
      env,
      ports: someOf([
        struct({ containerPort: 80 }, { name: oneOf('http', 'web'), protocol: 'TCP', hostPort: 0 }),
        struct({ containerPort: 80, protocol: 'UDP' }, { name: 'quic' }),
        struct({ containerPort: 443 }, { protocol: oneOf('TCP', 'TCP', '') }),
      ]),
      resources: struct(
        {},
        { limits: struct({}, { cpu, memory }, 2), requests: struct({}, { 'ephemeral-storage': memory }, 2) },
        2,
      ),
      readinessProbe: probe,
      securityContext: struct(
        {},
        { runAsUser: count, runAsNonRoot: flag, capabilities: struct({}, { drop: someOf(['ALL']) }) },
      ),
      stdin: flag,
    },
    4,
  );

const podSpec = (required = {}) =>
  struct(
    {
      containers: usually(someOf([container('web'), container('proxy')], 1), someOf(['c', 'web', 'd'].map(container))),
      ...required,
    },
    {
      initContainers: someOf([container('init')]),
      serviceAccountName: text,
      serviceAccount: text,
      nodeSelector: labels,
      tolerations: someOf([{ operator: 'Exists' }, { key: 'k', value: '', effect: 'NoSchedule' }]),
      topologySpreadConstraints: someOf([
        struct(
          { maxSkew: 1, topologyKey: 'zone', whenUnsatisfiable: 'DoNotSchedule' },
          {
            labelSelector: struct(
              {},
              {
                matchLabels: labels,
                matchExpressions: someOf([struct({ key: 'k', operator: 'Exists' }, { values: [] })]),
              },
              2,
            ),
          },
          2,
        ),
      ]),
      imagePullSecrets: someOf([{ name: 'one' }, { name: 'two' }]),
      securityContext: struct({}, { fsGroup: count, supplementalGroups: someOf([1, 2]) }),
      terminationGracePeriodSeconds: count,
      dnsPolicy: oneOf('Default', 'ClusterFirst'),
      hostPID: flag,
      volumes: someOf([
        struct({ name: 'scratch' }, { emptyDir: struct({}, { sizeLimit: memory }) }, 2),
        struct({
          name: 'config',
          configMap: struct({ name: 'c' }, { defaultMode: oneOf(420, 256, 0), optional: flag }),
        }),
        struct({ name: 'host', hostPath: struct({ path: '/a' }, { type: oneOf('', 'Directory') }) }),
      ]),
    },
    6,
  );

const selector = { matchLabels: { app: 'web' } };
const template = (required = {}) =>
  struct({
    metadata: struct(
      { labels: struct({ app: 'web' }, { tier: text }) },
      { annotations: mapOf(['at'], text), creationTimestamp: null },
      5,
    ),
    spec: podSpec(required),
  });
const workload = (optional, required = {}) => ({
  spec: struct({ selector, template: template(), ...required }, { minReadySeconds: count, ...optional }),
});
const replicas = usually(count, null);
const surge = oneOf(1, '25%', '50%');

const jobSpec = struct(
  { template: template({ restartPolicy: 'Never' }) },
  { parallelism: count, backoffLimit: count, suspend: flag, ttlSecondsAfterFinished: count },
);

const servicePort = (required, nodePort: number) =>
  struct(required, {
    targetPort: usually(oneOf(port, 0), '', '80'),
    nodePort: usually(undefined, nodePort, 0),
    appProtocol: 'h2',
  });

const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
const autoscaler = (optional) => ({
  spec: struct({ scaleTargetRef, maxReplicas: oneOf(5, 9) }, { minReplicas: oneOf(1, 2), ...optional }, 2),
});
const utilization = (averageUtilization: number) => ({
  type: 'Resource',
  resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization } },
});
const keys = ['a', 'b.conf', '__proto__'];

/** Each kind's manifests by API version, less `metadata`. A `status` is what a controller might report. */
export const builtinKinds = [
  {
    kind: 'Deployment',
    weight: 3,
    scales: true,
    status: struct({}, { replicas: 7, observedGeneration: count }, 2),
    versions: {
      'apps/v1': struct(
        workload({
          replicas,
          paused: flag,
          revisionHistoryLimit: count,
          strategy: usually(
            struct(
              {},
              { type: 'RollingUpdate', rollingUpdate: struct({}, { maxSurge: surge, maxUnavailable: surge }, 2) },
              2,
            ),
            { type: 'Recreate' },
          ),
        }),
      ),
    },
  },
  {
    kind: 'StatefulSet',
    scales: true,
    versions: {
      'apps/v1': struct(
        workload(
          {
            replicas,
            updateStrategy: struct(
              {},
              { type: usually('RollingUpdate', 'OnDelete'), rollingUpdate: struct({}, { partition: count }) },
            ),
            persistentVolumeClaimRetentionPolicy: struct({}, { whenDeleted: oneOf('Delete', 'Retain') }),
          },
          {
            serviceName: 'web',
            volumeClaimTemplates: oneOf('1Gi', '1024Mi').map((storage) => [
              {
                metadata: { name: 'data' },
                spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } },
              },
            ]),
          },
        ),
      ),
    },
  },
  {
    kind: 'DaemonSet',
    versions: {
      'apps/v1': struct(
        workload({
          updateStrategy: struct(
            {},
            { type: oneOf('RollingUpdate', 'OnDelete'), rollingUpdate: struct({}, { maxUnavailable: surge }) },
          ),
        }),
      ),
    },
  },
  { kind: 'ReplicaSet', scales: true, versions: { 'apps/v1': struct(workload({ replicas })) } },
  {
    kind: 'Job',
    versions: {
      'batch/v1': struct({
        spec: struct(
          {
            template: {
              metadata: { labels: { app: 'web' } },
              spec: { restartPolicy: 'Never', containers: [{ name: 'c', image: 'c' }] },
            },
          },
          { parallelism: count, backoffLimit: count, activeDeadlineSeconds: 60, suspend: flag },
        ),
      }),
    },
  },
  {
    kind: 'CronJob',
    versions: {
      'batch/v1': struct({
        spec: struct(
          {
            schedule: oneOf('@daily', '0 * * * *'),
            jobTemplate: struct({ spec: jobSpec }, { metadata: struct({ labels }) }),
          },
          { suspend: flag, concurrencyPolicy: oneOf('Forbid', 'Allow', ''), failedJobsHistoryLimit: count },
        ),
      }),
    },
  },
  {
    kind: 'Service',
    weight: 3,
    versions: {
      v1: struct({
        spec: struct(
          {
            ports: someOf(
              [
                servicePort({ port: 80, name: usually('http', 'web') }, 30001),
                servicePort({ port: 53, name: 'dns', protocol: 'UDP' }, 30002),
                servicePort({ port: 53, name: 'dns-tcp', protocol: usually('TCP', undefined) }, 30003),
              ],
              1,
            ),
            type: oneOf(
              undefined,
              undefined,
              'ClusterIP',
              'NodePort',
              'LoadBalancer',
              usually('NodePort', 'ExternalName'),
            ),
          },
          {
            selector: labels,
            externalName: 'db.example.com',
            clusterIP: oneOf('', '', 'None'),
            sessionAffinity: oneOf('None', 'ClientIP'),
            sessionAffinityConfig: struct({}, { clientIP: struct({}, { timeoutSeconds: 60 }, 2) }, 2),
            externalTrafficPolicy: usually(undefined, 'Local', 'Cluster'),
            allocateLoadBalancerNodePorts: usually(undefined, flag),
            internalTrafficPolicy: oneOf('Local', 'Cluster'),
            externalIPs: someOf(['192.0.2.1']),
            ipFamilyPolicy: oneOf('SingleStack', 'PreferDualStack'),
            publishNotReadyAddresses: flag,
          },
          4,
        ),
      }),
    },
  },
  {
    kind: 'ConfigMap',
    weight: 2,
    versions: {
      v1: struct(
        {},
        { data: mapOf(keys, text), binaryData: mapOf(['bin'], oneOf('AA==', '')), immutable: usually(false, true) },
        2,
      ),
    },
  },
  {
    kind: 'Secret',
    weight: 2,
    versions: {
      v1: struct(
        {},
        {
          data: mapOf(keys, usually(oneOf('YQ==', 'Yg==', ''), 'YQ\n==', 'YR==', 'not base64')),
          stringData: mapOf(keys, oneOf(text, 'é')),
          type: usually('Opaque', '', 'example.com/other'),
        },
        2,
      ),
    },
  },
  {
    kind: 'HorizontalPodAutoscaler',
    versions: {
      'autoscaling/v2': struct(
        autoscaler({
          metrics: oneOf([], [utilization(50)], [utilization(80)]),
          behavior: struct({}, { scaleDown: struct({}, { stabilizationWindowSeconds: count, selectPolicy: 'Min' }) }),
        }),
      ),
    },
  },
];
