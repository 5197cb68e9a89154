import { describe, expect, it } from 'vitest';
import { restartsPods } from '../../../server/src/core/rollout';
import { noRecords } from '../../../server/src/core/tools/records';
import { configMap, deployment } from '../../support/manifests';
import { apply, patched } from './play';

const codesOf = ({ findings }) => findings.map(({ code }) => code);
const messagesOf = ({ findings }) => findings.map(({ message }) => message);
const twice = (applier: string, before: string, after: string, options = {}) =>
  apply(applier, after, apply(applier, before).result, options);
const inTemplate = (part: object) => ({ spec: { template: part } });
const inContainer = (fields: object) => inTemplate({ spec: { containers: [{ name: 'web', ...fields }] } });
const withPodMetadata = (line: string, yaml = deployment({ replicas: 3 })) =>
  yaml.replace('    metadata:\n', `    metadata:\n      ${line}\n`);
const secret = (body: string) => `apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n${body}\n`;

describe('not-applied', () => {
  it.for(['flux', 'helm-client-side', 'argocd-client-side'])('names a misspelt field that %s drops', (applier) => {
    const container = 'securityContext: {allowPrivilegeEscalaton: false}';
    expect(apply(applier, deployment({ container })).findings).toMatchObject([
      {
        code: 'not-applied',
        pointer: ['spec', 'template', 'spec', 'containers', 0, 'securityContext', 'allowPrivilegeEscalaton'],
        message: expect.stringContaining('Did you mean allowPrivilegeEscalation?'),
      },
    ]);
  });

  it('leaves a misspelt field to the refusal, where there is one', () => {
    expect(codesOf(apply('kubectl-server-side', deployment({ spec: 'replcas: 2' })))).toEqual(['rejected']);
  });

  it("finds a false that a tool does not send, under another manager's true", () => {
    const live = patched(apply('flux', deployment()).result, 'operator', { spec: { paused: true } });
    expect(messagesOf(apply('flux', deployment({ spec: 'paused: false' }), live))).toEqual([
      'paused will stay true, although the file says false. Flux does not send this value, so what operator wrote stays. Change it in the cluster.',
    ]);
  });

  it('finds a value that the server rewrites, but not what it adds, reorders or spells anew', () => {
    const file = deployment({
      pod: 'tolerations: [{key: a}, {key: b}]',
      container: 'env: [{name: WAIT, value: 1h}]',
    });
    const admitted = (image: string) => (result) => {
      const { spec } = result.spec.template;
      spec.tolerations = [{ key: 'added' }, { key: 'b', operator: 'Equal' }, { key: 'a' }];
      spec.containers = [
        { name: 'sidecar' },
        { ...spec.containers[0], image, env: [{ name: 'WAIT', value: '1h0m0s' }] },
      ];
      return result;
    };
    expect(apply('flux', file, undefined, { amend: admitted('nginx:1.25') }).findings).toEqual([]);
    expect(apply('flux', file, undefined, { amend: admitted('mirror/nginx:1.25') }).findings).toMatchObject([
      { code: 'not-applied', after: 'mirror/nginx:1.25' },
    ]);
  });

  const normalForms = {
    quantities: deployment({ container: 'resources: {limits: {cpu: 0.5, memory: 1024Mi}, requests: {cpu: 0.0001}}' }),
    zeros: deployment({
      spec: 'paused: false\nminReadySeconds: 0\nstrategy: {}',
      pod: 'hostNetwork: false\nnodeSelector: {}\ntolerations: []\naffinity: null',
      container: "imagePullPolicy: ''\nenv: [{name: A, value: ''}]\nports: [{containerPort: 80, hostPort: 0}]",
    }),
    stringData: secret('data: {a: b2xk}\nstringData: {a: new, b: ""}'),
    'pasted status': `${deployment()}status: {replicas: 9}\n`,
    'a Service': `apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {clusterIP: '', ports: [{port: 80, targetPort: 0}]}`,
    "a tool's label": configMap({ a: 'b' }).replace(
      'data:\n  a',
      '  labels: {app.kubernetes.io/managed-by: me}\ndata:\n  a',
    ),
  };
  it.for(Object.keys(normalForms))('is quiet about %s', (name) => {
    for (const applier of ['kubectl-client-side', 'helm-server-side', 'helm-client-side', 'flux']) {
      const first = apply(applier, normalForms[name]);
      expect(first.result).toBeDefined();
      expect([first.findings, apply(applier, normalForms[name], first.result).findings], applier).toEqual([[], []]);
    }
  });

  it('is quiet about what a tool skips or is told to leave', () => {
    const live = patched(apply('flux', deployment({ replicas: 2 })).result, 'operator', { spec: { replicas: 5 } });
    const marked = (mark: string) =>
      deployment({ replicas: 2 }).replace('metadata:\n', `metadata:\n  annotations: {${mark}}\n`);
    const kustomization = { spec: { ignore: [{ paths: ['/spec/replicas'] }] } };
    const kept = [
      apply('flux', marked('kustomize.toolkit.fluxcd.io/ssa: IfNotPresent'), live),
      apply('helm-client-side', marked('helm.sh/hook: pre-install'), live),
      apply('flux', deployment({ replicas: 2 }), live, { records: { ...noRecords, flux: { kustomization } } }),
    ];
    expect(kept.map(({ result, findings }) => [result.spec.replicas, findings])).toEqual(Array(3).fill([5, []]));
  });

  it('shows no value of a Secret, and passes over one that is unknown, regenerated or concealed', () => {
    const amend = (result) => ({ ...result, data: { password: 'b3RoZXI=' } });
    const findingsWith = (value: string, more = {}) =>
      apply('kubectl-server-side', secret(`stringData: {password: "${value}"}`), undefined, { amend, ...more })
        .findings;
    const [found] = findingsWith('hunter2');
    expect(found).toMatchObject({ code: 'not-applied', pointer: ['stringData', 'password'] });
    expect(JSON.stringify(found)).not.toMatch(/hunter2|aHVudGVy|b3RoZXI/);

    const pointers = [['stringData', 'password']];
    expect(findingsWith('a', { volatile: pointers })).toMatchObject([{ code: 'regenerated' }]);
    expect(findingsWith('a', { unknown: { pointers, cause: 'a lookup' } })).toMatchObject([{ code: 'unchecked' }]);
    expect(findingsWith('user:(hidden)')).toEqual([]);
  });

  it('does not double another finding on the field', () => {
    const live = patched(apply('flux', configMap({ a: 'x' })).result, 'operator', { data: { a: 'y' } });
    const amend = (result) => ({ ...result, data: { a: 'z' } });
    expect(codesOf(apply('flux', configMap({ a: 'x' }), live, { amend }))).toEqual(['overwrite']);
  });
});

describe('restarts-pods', () => {
  const checksum = (sum: string, yaml = undefined) => withPodMetadata(`annotations: {checksum/config: ${sum}}`, yaml);
  const restarts = (before: string, after: string) => {
    const live = apply('flux', before).result;
    const played = apply('flux', after, live);
    return [restartsPods(live, played.plan, played.outcome), ...codesOf(played)];
  };

  it('names a checksum', () => {
    expect(messagesOf(twice('flux', checksum('a'), checksum('b')))).toEqual([
      'The apply will restart this Deployment and replace its 3 Pods, although no image or container setting is edited: in the pod template, annotation checksum/config changes.',
    ]);
  });

  it('counts only the Pods from the partition up', () => {
    const partitioned = (sum: string) =>
      checksum(sum)
        .replace('kind: Deployment', 'kind: StatefulSet')
        .replace('replicas: 3', 'replicas: 3\n  updateStrategy: {rollingUpdate: {partition: 2}}');
    expect(messagesOf(twice('flux', partitioned('a'), partitioned('b')))).toEqual([
      expect.stringContaining('replace 1 of its 3 Pods'),
    ]);
  });

  it('tells of Flux undoing a rollout restart, which kubectl leaves alone', () => {
    const restart = inTemplate({ metadata: { annotations: { 'kubectl.kubernetes.io/restartedAt': 'noon' } } });
    const after = (applier: string) =>
      apply(applier, deployment(), patched(apply(applier, deployment()).result, 'kubectl-rollout', restart));
    expect(after('flux').findings).toMatchObject([
      { message: expect.stringMatching(/^Pod annotation kubectl.kubernetes.io\/restartedAt will be deleted/) },
      { code: 'restarts-pods', managers: ['kubectl-rollout'] },
    ]);
    expect(after('kubectl-client-side').findings).toEqual([]);
  });

  it('follows a generated ConfigMap to its new name', () => {
    const using = (name: string) => deployment({ container: `envFrom: [{configMapRef: {name: ${name}}}]` });
    expect(restarts(using('env-2b4c5d6f7g'), using('env-8h9k2m4t5b'))).toEqual([true, 'restarts-pods']);
    expect(restarts(using('env-2b4c5d6f7g'), using('other-8h9k2m4t5b'))).toEqual([true]);
  });

  it('is no surprise beside an edit of the Pods, which restarts them all the same', () => {
    expect(restarts(checksum('a'), checksum('b', deployment({ replicas: 3, image: 'nginx:2' })))).toEqual([true]);
    const env = (...names: string[]) => deployment({ container: `env: [${names.map((name) => `{name: ${name}}`)}]` });
    expect(restarts(env('A', 'B'), env('B', 'A'))).toEqual([true]);
  });

  it('is not said where no Pod is replaced', () => {
    const statefulSet = (spec: string) => deployment({ replicas: 2, spec }).replace('Deployment', 'StatefulSet');
    const still = [
      deployment({ replicas: 0 }),
      deployment({ spec: 'paused: true' }),
      deployment().replace('Deployment', 'ReplicaSet'),
      statefulSet('updateStrategy: {type: OnDelete}'),
      statefulSet('updateStrategy: {rollingUpdate: {partition: 2}}'),
    ];
    for (const yaml of still) expect(restarts(checksum('a', yaml), checksum('b', yaml)), yaml).toEqual([false]);
    expect(restarts(deployment({ replicas: 2 }), deployment({ replicas: 3 }))).toEqual([false]);
    expect(apply('flux', checksum('a')).findings).toEqual([]);
  });

  it('leaves an annotation that differs at every render to regenerated', () => {
    const volatile = [['spec', 'template', 'metadata', 'annotations', 'checksum/config']];
    expect(codesOf(twice('flux', checksum('a'), checksum('b'), { volatile }))).toEqual(['regenerated']);
  });
});

describe('a message', () => {
  it('names the list item, and the container where there are several', () => {
    const conflictIn = (pod: string) => {
      const file = deployment({ pod, container: 'env: [{name: REGION, value: eu}]' });
      const edit = inContainer({ env: [{ name: 'REGION', value: 'us' }] });
      const live = patched(apply('server-side', file).result, 'kubectl-set', edit);
      return messagesOf(apply('server-side', file, live))[0];
    };
    expect(conflictIn('')).toContain('kubectl-set owns env REGION, which is us live');
    expect(conflictIn('initContainers: [{name: init, image: init}]')).toContain('owns env REGION of container web,');
  });

  it('names what a deleted map or list holds', () => {
    const subjectOf = (before: string) => messagesOf(twice('flux', before, deployment()))[0].split(' will be')[0];
    const annotated = (annotations: string) => withPodMetadata(`annotations: {${annotations}}`, deployment());
    expect(subjectOf(annotated('team: a'))).toBe('Pod annotation team');
    expect(subjectOf(annotated('team: a, tier: b'))).toBe('Pod annotations (team and tier)');
    expect(subjectOf(deployment({ container: 'ports: [{containerPort: 53, protocol: UDP}]' }))).toBe('port 53/UDP');
  });
});
