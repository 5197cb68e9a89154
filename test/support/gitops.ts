import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { isWrite, productRequests } from './audit';
import { freePorts, type RunningPlane, startControlPlane, writeKubeconfig } from './control-plane';
import { createDriver } from './driver';
import { eventually } from './eventually';
import { type Programs, projectRoot } from './programs';
import { createSandbox } from './sandbox';

const kinds = [
  ['kustomize.toolkit.fluxcd.io', 'v1', 'Kustomization', 'kustomizations'],
  ['helm.toolkit.fluxcd.io', 'v2', 'HelmRelease', 'helmreleases'],
  ['source.toolkit.fluxcd.io', 'v1', 'GitRepository', 'gitrepositories'],
  ['source.toolkit.fluxcd.io', 'v1', 'OCIRepository', 'ocirepositories'],
  ['argoproj.io', 'v1alpha1', 'Application', 'applications'],
  ['argoproj.io', 'v1alpha1', 'AppProject', 'appprojects'],
];

/** A control plane that serves Flux's and Argo CD's kinds. No Flux controller runs, so no source is ever fetched. */
export async function startGitOpsPlane(programs: Programs): Promise<RunningPlane> {
  const plane = await startControlPlane(programs);
  const driver = createDriver(plane);
  for (const [group, version, kind, plural] of kinds) {
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    const subresources = group === 'argoproj.io' ? {} : { status: {} };
    const versions = [{ name: version, served: true, storage: true, schema, subresources }];
    await driver.must('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
      metadata: { name: `${plural}.${group}` },
      spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
    });
    await eventually(() => driver.must('GET', `/apis/${group}/${version}/${plural}`));
  }
  driver.close();
  return plane;
}

/** The real controller and repo server. Its one project takes only `file://` repositories. */
export async function startArgoCd(plane: RunningPlane, programs: Programs) {
  const driver = createDriver(plane);
  const labels = { 'app.kubernetes.io/part-of': 'argocd' };
  const everything = [{ group: '*', kind: '*', server: '*', namespace: '*' }];
  await driver.must('POST', '/api/v1/namespaces', { metadata: { name: 'argocd' } });
  // Without a kubelet these never become healthy, and a sync with hooks would wait for that.
  const healthy = ['apps_Deployment', 'batch_Job', 'PersistentVolumeClaim'].map((kind) => [
    `resource.customizations.health.${kind}`,
    'return {status = "Healthy"}',
  ]);
  await driver.must('POST', '/api/v1/namespaces/argocd/configmaps', {
    metadata: { name: 'argocd-cm', labels },
    data: Object.fromEntries(healthy),
  });
  await driver.must('POST', '/api/v1/namespaces/argocd/secrets', {
    metadata: { name: 'argocd-secret', labels },
    stringData: { 'server.secretkey': 'for-this-test' },
  });
  await driver.must('POST', '/apis/argoproj.io/v1alpha1/namespaces/argocd/appprojects', {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'AppProject',
    metadata: { name: 'default' },
    spec: { sourceRepos: ['file:///**'], destinations: everything, clusterResourceWhitelist: everything },
  });
  driver.close();

  const [redis, repositories, ...metrics] = await freePorts(4);
  const home = path.join(plane.dir, 'argocd');
  mkdirSync(home);
  const folders = ['helm', 'kustomize', 'kubectl'].map((name) => path.dirname(programs[name]));
  const env = {
    ...{ HOME: home, TMPDIR: home, PATH: [...folders, process.env.PATH].join(path.delimiter) },
    ...{ KUBECONFIG: writeKubeconfig(plane, 'driver'), ARGOCD_FAKE_IN_CLUSTER: 'true' },
    ...{ ARGOCD_ASK_PASS_SOCK: path.join(home, 'ask.sock'), ARGOCD_PLUGINSOCKFILEPATH: home },
    ...{ ARGOCD_GPG_ENABLED: 'false', ARGOCD_SYNC_WAVE_DELAY: '0' },
    // For speed: fewer garbage collections, and no throttling of its requests.
    ...{ GOGC: '400', ARGOCD_K8S_CLIENT_QPS: '2000', ARGOCD_K8S_CLIENT_BURST: '4000' },
  };
  // As in its image, the program's name selects the role. It is also the field manager of what is not an apply.
  const run = (role: string, ...flags: string[]) =>
    plane.start('argocd', [`--redis=127.0.0.1:${redis}`, '--loglevel=warn', ...flags], env, `argocd-${role}`);
  plane.start('redis-server', ['--bind', '127.0.0.1', '--port', `${redis}`, '--save', '']);
  run(
    'repo-server',
    ...['--address=127.0.0.1', `--port=${repositories}`, '--disable-tls'],
    ...['--metrics-address=127.0.0.1', `--metrics-port=${metrics[0]}`],
  );
  run(
    'application-controller',
    ...[`--kubeconfig=${env.KUBECONFIG}`, '--namespace=argocd', `--metrics-port=${metrics[1]}`],
    '--enable-k8s-event=none',
    ...[
      `--repo-server=127.0.0.1:${repositories}`,
      '--repo-server-plaintext',
      `--commit-server=127.0.0.1:${repositories}`,
    ],
  );
}

/** A sandbox whose folder is a Git repository, and its own origin. `step` runs Bash with the scenarios' helpers. */
export async function checkout(plane: RunningPlane, programs: Programs) {
  const box = await createSandbox(plane, programs);
  const helpers = ['sets.sh', 'gitops.sh'].map((name) => `. ${path.join(projectRoot, 'test/scenarios', name)}`);
  const script = (step: string) => [`NS=${box.namespace}`, ...helpers, step].join('\n');
  await box.bash('git init -q -b main; git remote add origin "file://$PWD"');
  return { ...box, script, step: (step: string) => box.bash(script(step)) };
}

/** A control plane for the tests of one file, since a controller would meddle with the others'. Gives out checkouts. */
export function useGitOps(programs: Programs, { withArgoCd = false } = {}) {
  let plane: RunningPlane;
  beforeAll(async () => {
    plane = await startGitOpsPlane(programs);
    if (withArgoCd) await startArgoCd(plane, programs);
  });
  afterAll(async () => {
    const writes = productRequests(plane).filter(isWrite);
    await plane.stop();
    expect(writes).toEqual([]);
  });
  return () => checkout(plane, programs);
}
