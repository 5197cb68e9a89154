import { describe, expect, test, vi } from 'vitest';
import { formatPath } from '../../server/src/core/fields/path';
import { bench, conflictsOf, essence } from '../differential/tools-bench';
import { applyForReal } from '../differential/tools-real';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';

const serverSide = { applier: 'kubectl-server-side', fieldManager: 'gitops' };
const clientSide = { applier: 'kubectl-client-side' };
const bothModes = [serverSide, clientSide];

const web = { name: 'web', image: 'nginx:1.25' };
const deployment = (spec = {}, containers = [web], app = 'web') => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web' },
  spec: {
    paused: true,
    selector: { matchLabels: { app } },
    template: { metadata: { labels: { app } }, spec: { containers } },
    ...spec,
  },
});
const object = (kind, rest, metadata = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name: 'settings', ...metadata },
  ...rest,
});

const containerPath = '.spec.template.spec.containers[name="web"]';
const containerPointer = ['spec', 'template', 'spec', 'containers', 0];
const rejectionsOf = ({ rejections }) =>
  rejections.map(({ path, ...rest }) => ({ path: path && formatPath(path), ...rest }));
const saying = (pattern) => expect.stringMatching(pattern);

async function after(manifest, choice = serverSide) {
  const box = await bench();
  expect(await applyForReal(box, [manifest], choice)).toBe('');
  return box;
}

async function hotfix(box, manifest, manager = 'hotfix') {
  const url = `${await box.urlOf(manifest)}?force=true&fieldManager=${encodeURIComponent(manager)}`;
  await box.driver.must('PATCH', url, manifest, 'application/apply-patch+yaml');
}

/** A policy that judges the sandbox's ConfigMaps and Secrets, once it is in force. */
async function policy(box, validation, action, isInForce) {
  const api = '/apis/admissionregistration.k8s.io/v1';
  const metadata = { name: box.namespace };
  const matchConstraints = {
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': box.namespace } },
    resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['*'], resources: ['configmaps', 'secrets'] }],
  };
  await box.driver.must('POST', `${api}/validatingadmissionpolicies`, {
    metadata,
    spec: { matchConstraints, validations: [validation] },
  });
  await box.driver.must('POST', `${api}/validatingadmissionpolicybindings`, {
    metadata,
    spec: { policyName: box.namespace, validationActions: [action] },
  });
  await eventually(isInForce, { interval: 200 });
}

describeWith('helm')('confirm', () => {
  describe('requests', () => {
    test.for([...bothModes, { applier: 'helm-server-side' }, { applier: 'flux' }])(
      'an ordinary change by $applier takes one',
      async (choice) => {
        const box = await after(deployment({ replicas: 2 }), choice);
        const dryRun = vi.spyOn(box.admin, 'dryRun');
        const { server } = await box.foresee(deployment({ replicas: 3 }), choice);
        expect(server).toMatchObject({ basis: 'dry-run', conflicts: [], result: { spec: { replicas: 3 } } });
        expect(dryRun).toHaveBeenCalledTimes(1);
      },
    );

    test('a reader sends none', async () => {
      const box = await after(deployment());
      const dryRun = vi.spyOn(box.viewer, 'dryRun');
      expect((await box.foresee(deployment(), serverSide, box.viewer)).server).toEqual({ unconfirmed: 'no-rights' });
      expect(dryRun).not.toHaveBeenCalled();
    });

    test('a new object needs the right to create as well', async () => {
      const box = await after(object('ConfigMap'));
      await box.bash(`kubectl create role patcher --verb=get,patch --resource=configmaps
        kubectl create rolebinding patcher --role=patcher --user=nobody`);
      await eventually(async () => {
        const patcher = box.clusterAs('nobody');
        expect((await box.foresee(object('ConfigMap'), serverSide, patcher)).server.basis).toBe('dry-run');
        const { server } = await box.foresee(object('ConfigMap', {}, { name: 'other' }), serverSide, patcher);
        expect(server).toEqual({ unconfirmed: 'no-rights' });
      });
    });

    test.for(bothModes)('$applier with generateName creates', async (choice) => {
      const box = await bench();
      const { server } = await box.foresee({ ...object('ConfigMap'), metadata: { generateName: 'run-' } }, choice);
      expect(server.result.metadata.generateName).toBe('run-');
    });

    test.for(bothModes)('$applier into a missing namespace has no verdict', async (choice) => {
      const box = await bench();
      const { server } = await box.foresee(object('ConfigMap', {}, { namespace: `${box.namespace}-not` }), choice);
      expect(server).toEqual({ unconfirmed: 'namespace-missing' });
    });

    test('what the server invents is left out', async () => {
      const box = await bench();
      const ports = [{ name: 'a', port: 80 }];
      const { server } = await box.foresee(object('Service', { spec: { type: 'NodePort', ports } }), serverSide);
      expect(JSON.stringify(server.result)).not.toMatch(/"(uid|clusterIPs?|nodePort)"/);

      await applyForReal(box, [object('Service', { spec: { type: 'NodePort', ports } })], serverSide);
      const grown = object('Service', { spec: { type: 'NodePort', ports: [...ports, { name: 'b', port: 81 }] } });
      const { live, server: second } = await box.foresee(grown, serverSide);
      expect(second.result.spec.clusterIP).toBe(live.spec.clusterIP);
      expect(second.result.spec.ports.map(({ nodePort }) => nodePort)).toEqual([
        live.spec.ports[0].nodePort,
        undefined,
      ]);
    });
  });

  describe('conflicts', () => {
    test('name their owner and field whatever the spelling', async () => {
      const labelled = (value) =>
        object('ConfigMap', { data: { 'a.b': value } }, { labels: { 'app.kubernetes.io/name': value } });
      const box = await after(labelled('one'));
      await hotfix(box, labelled('two'), 'a "quoted" \\ näme using v1');
      const { server } = await box.foresee(labelled('one'), serverSide);
      const owner = { name: 'a "quoted" \\ näme using v1', operation: 'Apply', apiVersion: 'v1' };
      expect(server.conflicts).toEqual([
        { path: ['f:data', 'f:a.b'], owner },
        { path: ['f:metadata', 'f:labels', 'f:app.kubernetes.io/name'], owner },
      ]);
    });

    test('do not hide a rejection or a warning', async () => {
      const box = await after(deployment({ replicas: 2 }));
      await box.bash('kubectl scale deploy web --replicas=5');
      const { server } = await box.foresee(deployment({ replicas: 2 }, [web], 'other'), serverSide);
      const owner = { name: 'kubectl', operation: 'Update', subresource: 'scale', apiVersion: 'apps/v1' };
      expect(server.conflicts).toEqual([{ path: ['f:spec', 'f:replicas'], owner }]);
      expect(rejectionsOf(server)).toEqual([{ path: '.spec.selector', message: 'Invalid value: field is immutable' }]);

      const odd = { ...web, resources: { requests: { memory: '100m' } } };
      const warned = (await box.foresee(deployment({ replicas: 2 }, [odd]), serverSide)).server;
      expect(warned).toMatchObject({ conflicts: [{ owner }], warnings: [saying(/fractional byte value/)] });
    });

    test('with an object that has no managers are with before-first-apply', async () => {
      const box = await after(object('ConfigMap', { data: { 'a.b': '1' } }));
      await box.bash(`kubectl patch cm settings -p '{"metadata":{"managedFields":[{}]}}'`);
      const { server, local } = await box.foresee(object('ConfigMap', { data: { 'a.b': '2' } }), serverSide);
      expect(server.conflicts[0].path).toEqual(['f:data', 'f:a.b']);
      expect(conflictsOf(server)).toEqual(conflictsOf(local));
    });
  });

  describe('rejections land on their field', () => {
    const env = (...values) => ({ ...web, env: values.map((value) => ({ name: 'A', value })) });
    const cases = {
      'an unknown field': [deployment({}, [{ ...web, imagee: 'x' }]), { path: `${containerPath}.imagee` }],
      'two unknown fields': [
        deployment({ 'a.b': 1 }, [{ ...web, c: 1 }]),
        { path: '.spec.a.b' },
        { path: `${containerPath}.c` },
      ],
      'a wrong type': [deployment({ replicas: 'two' }), { path: '.spec.replicas', message: saying(/^expected/) }],
      'a wrong type in a list item': [deployment({}, [env(1)]), { path: `${containerPath}.env[name="A"].value` }],
      'a bad quantity': [
        deployment({}, [{ ...web, resources: { limits: { cpu: 'lots' } } }]),
        { path: `${containerPath}.resources.limits.cpu`, message: saying(/quantit/) },
      ],
      'a missing field': [
        deployment({}, [{ name: 'web' }]),
        { path: `${containerPath}.image`, message: 'Required value' },
      ],
      'a bracketed key': [
        deployment({}, [{ ...web, resources: { limits: { 'a.io/gpu': -1 } } }]),
        { path: `${containerPath}.resources.limits.a.io/gpu` },
      ],
      'a place inside an atomic list': [
        deployment({}, [{ ...web, envFrom: [{ configMapRef: { name: 'a' } }, { configMapRef: { name: 'B!' } }] }]),
        { path: `${containerPath}.envFrom`, pointer: [...containerPointer, 'envFrom', 1, 'configMapRef', 'name'] },
      ],
    };
    test.for(Object.keys(cases).flatMap((name) => bothModes.map((choice) => [name, choice.applier, choice])))(
      '%s, %s',
      async ([name, , choice]) => {
        const [manifest, ...expected] = cases[name];
        const box = await bench();
        const created = (await box.foresee(manifest, choice)).server;
        await applyForReal(box, [deployment()], choice);
        for (const outcome of [created, (await box.foresee(manifest, choice)).server]) {
          expect(rejectionsOf(outcome).sort((a, b) => a.path?.localeCompare(b.path))).toMatchObject(expected);
          expect(JSON.stringify(outcome.rejections)).not.toContain('apiVersion');
        }
      },
    );

    test('a duplicate list item', async () => {
      const { server } = await (await bench()).foresee(deployment({}, [env('1', '2')]), serverSide);
      expect(server.rejections).toMatchObject([
        { pointer: [...containerPointer, 'env', 1], message: saying(/duplicate/) },
      ]);
    });

    test("an index that counts another manager's items", async () => {
      const box = await after(deployment({}, [{ name: 'proxy', image: 'envoy' }]), {
        ...serverSide,
        fieldManager: 'mesh',
      });
      const { server } = await box.foresee(deployment({}, [{ ...web, imagePullPolicy: 'Sometimes' }]), serverSide);
      expect(rejectionsOf(server)).toMatchObject([{ path: `${containerPath}.imagePullPolicy` }]);
    });

    test.for([{ resourceVersion: '1' }, { uid: 'a' }, { managedFields: [{ manager: 'a' }] }])(
      'pasted metadata: %j',
      async (pasted) => {
        const box = await after(object('ConfigMap'));
        const { server } = await box.foresee(object('ConfigMap', {}, pasted), serverSide);
        expect(rejectionsOf(server)).toMatchObject([{ path: `.metadata.${Object.keys(pasted)[0]}` }]);
      },
    );
  });

  describe('admission', () => {
    const settings = object('ConfigMap', { data: { a: '1' } });

    test("a policy's denial", async () => {
      const box = await bench();
      await policy(
        box,
        { expression: '!has(object.data) || !("a" in object.data)', message: 'No a here' },
        'Deny',
        async () => {
          const { server } = await box.foresee(settings, serverSide);
          expect(server.rejections).toEqual([{ message: saying(/denied request: No a here$/) }]);
        },
      );
    });

    test('a quota', async () => {
      const box = await bench();
      await box.bash('kubectl create quota none --hard=configmaps=0');
      await eventually(async () => {
        expect((await box.foresee(settings, serverSide)).server.rejections).toEqual([{ message: saying(/quota/) }]);
      });
    });

    test('a webhook that does not answer', async () => {
      const box = await bench();
      const webhook = {
        name: 'dead.example.com',
        clientConfig: { url: `${box.plane.server}/no-webhook-here` },
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': box.namespace } },
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['configmaps'] }],
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
      };
      const url = '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations';
      await box.driver.must('POST', url, { metadata: { name: box.namespace }, webhooks: [webhook] });
      await eventually(async () => {
        const { server } = await box.foresee(settings, serverSide);
        expect(server.rejections).toEqual([{ message: saying(/failed calling webhook "dead.example.com"/) }]);
      });
      await box.driver.must('DELETE', `${url}/${box.namespace}`);
    });
  });

  describe("a Secret's values", () => {
    const leak = /hunter|aHVudGVy|8675309|swordfish|c3dvcmRmaXNo/;
    const stored = object('Secret', { stringData: { old: 'swordfish' } });

    test.for(bothModes)('are in no refusal of $applier', async (choice) => {
      const box = await after(stored, choice);
      const broken = [
        { stringData: { pin: 8675309 } },
        { stringData: { pin: { nested: 'hunter2' } } },
        { stringData: { a: 'hunter2' }, typo: 1 },
        { data: { a: 'hunter2!' } },
        { data: 'hunter2' },
        { stringData: { '.dockerconfigjson': 'hunter2' }, type: 'kubernetes.io/dockerconfigjson' },
      ];
      for (const fields of broken) {
        const { server } = await box.foresee(object('Secret', fields), choice);
        expect(server.rejections).not.toEqual([]);
        expect(JSON.stringify(server.rejections)).not.toMatch(leak);
      }
    });

    test.for(['Deny', 'Warn'])("are cut from a policy's %s", async (action) => {
      const box = await after(stored);
      const validation = {
        expression: 'object.kind != "Secret"',
        messageExpression: '"Saw " + string(object.data.a) + " and " + string(oldObject.data.old)',
      };
      await policy(box, validation, action, async () => {
        const { server } = await box.foresee(object('Secret', { stringData: { a: 'hunter2' } }), serverSide);
        expect(JSON.stringify([server.rejections, server.warnings])).toContain('Saw (hidden) and (hidden)');
      });
    });
  });

  describe('several steps', () => {
    const rolling = deployment({ strategy: { type: 'RollingUpdate' } });
    const recreate = deployment({ strategy: { type: 'Recreate' } });

    test('a refusal that adoption cures is none', async () => {
      const box = await after(rolling, { applier: 'helm-client-side' });
      const { server } = await box.foresee(recreate, { applier: 'helm-server-side' });
      expect(await applyForReal(box, [recreate], { applier: 'helm-server-side' })).toBe('');
      expect(essence(server.result)).toEqual(essence(await box.get(recreate)));
    });

    test('a default that depends on another dropped field comes from the server', async () => {
      const set = (spec) => {
        const { selector, template } = deployment().spec;
        return { ...deployment(), kind: 'StatefulSet', spec: { replicas: 0, selector, template, ...spec } };
      };
      const box = await after(set({ updateStrategy: { type: 'RollingUpdate' } }), clientSide);
      const { server } = await box.foresee(set(), serverSide);
      await applyForReal(box, [set()], serverSide);
      expect(server.result.spec.updateStrategy).toEqual({ type: 'RollingUpdate', rollingUpdate: { partition: 0 } });
      expect(essence(server.result)).toEqual(essence(await box.get(set())));
    });

    test('a key sent as stringData outlives the adopted entry that held it as data', async () => {
      const box = await after(object('Secret', { stringData: { a: 'one', b: 'two' } }), clientSide);
      const { server } = await box.foresee(object('Secret', { stringData: { a: 'one' } }), serverSide);
      expect(server.result.data).toEqual({ a: 'b25l' });
    });

    test('a conflict in the second apply alone leaves the first', async () => {
      const box = await after(object('Secret', { data: { a: 'b25l', b: 'b25l' } }), clientSide);
      await hotfix(box, object('Secret', { data: { a: 'b25l' } }));
      const twice = object('Secret', { data: { a: 'b25l' }, stringData: { a: 'two' } });
      const { local, server } = await box.foresee(twice, serverSide);
      expect(await applyForReal(box, [twice], serverSide)).toMatch(/^Warning: failed to re-apply/);
      const left = essence(await box.get(twice));
      expect([essence(local.result), essence(server.result)]).toEqual([left, left]);
    });

    test('Helm restores a container with what it meant to delete from it', async () => {
      const helm = { applier: 'helm-client-side' };
      const logs = (names, limits) => ({
        name: 'logs',
        image: 'vector',
        env: names.map((name) => ({ name })),
        resources: { limits },
      });
      const box = await after(deployment({}, [web, logs(['A', 'B'], { cpu: 1, memory: '1Gi' })]), helm);
      await box.bash(
        `kubectl patch deploy web --type=json -p '[{"op":"remove","path":"/spec/template/spec/containers/1"}]'`,
      );
      const trimmed = deployment({}, [web, logs(['B'], { memory: '1Gi' })]);
      const { local, server } = await box.foresee(trimmed, helm);
      await applyForReal(box, [trimmed], helm);
      const left = essence(await box.get(trimmed));
      expect([essence(local.result), essence(server.result)]).toEqual([left, left]);
    });

    test('Flux stops at its own dry run, before it adopts', async () => {
      const box = await after(rolling, clientSide);
      const { server } = await box.foresee(recreate, { applier: 'flux' });
      expect(rejectionsOf(server)).toMatchObject([{ path: '.spec.strategy.rollingUpdate' }]);
    });

    test("a refusal of kubectl's second apply leaves the first", async () => {
      const volumes = [{ name: 'cache', emptyDir: {} }];
      const mounted = { ...web, volumeMounts: [{ name: 'cache', mountPath: '/cache' }] };
      const [full, partial] = [deployment({}, [mounted]), deployment({ minReadySeconds: 4 }, [mounted])];
      full.spec.template.spec.volumes = volumes;
      const box = await after(full, clientSide);
      const { server } = await box.foresee(partial, serverSide);
      expect(await applyForReal(box, [partial], serverSide)).toMatch(/^Warning: failed to re-apply/);
      expect(server).toMatchObject({ rejections: [], caution: saying(/Not found: "cache".* fail to remove/) });
      expect(essence(server.result)).toEqual(essence(await box.get(partial)));
    });

    test('a forcing tool gets past an immutable field by recreating the object', async () => {
      const box = await after(deployment(), { applier: 'flux' });
      const moved = deployment({}, [web], 'other');
      moved.metadata.annotations = { 'kustomize.toolkit.fluxcd.io/force': 'Enabled' };
      const { server } = await box.foresee(moved, { applier: 'flux' });
      expect(server).toMatchObject({ rejections: [], caution: saying(/^spec.selector: .* Flux will delete/) });
    });
  });
});
