import { describe, expect, test } from 'vitest';
import { bench, conflictsOf } from '../differential/tools-bench';
import { applyForReal } from '../differential/tools-real';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { after, bothModes, deployment, hotfix, object, rejectionsOf, saying, serverSide, web } from './dry-run-bench';

const containerPath = '.spec.template.spec.containers[name="web"]';
const containerPointer = ['spec', 'template', 'spec', 'containers', 0];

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

describeWith()("a dry run's refusals", () => {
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
      expect(rejectionsOf(server)).toEqual([
        {
          path: '.spec.selector',
          pointer: ['spec', 'selector', 'matchLabels', 'app'],
          cause: { type: 'immutable' },
          message: 'spec.selector cannot change once the Deployment exists',
        },
      ]);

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
          expect(server.rejections).toEqual([
            {
              message: saying(/denied request: No a here$/),
              cause: { type: 'policy', policy: box.namespace, isInvalid: true },
            },
          ]);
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

    test.for(['Deny', 'Warn'])("are withheld with the message of a policy's %s", async (action) => {
      const box = await after(stored);
      const validation = {
        expression: 'object.kind != "Secret"',
        messageExpression: '"Saw " + string(object.data.a) + " and " + string(oldObject.data.old)',
      };
      await policy(box, validation, action, async () => {
        const { server } = await box.foresee(object('Secret', { stringData: { a: 'hunter2' } }), serverSide);
        const said = JSON.stringify([server.rejections, server.warnings]);
        expect(said).toMatch(/ValidatingAdmissionPolicy '[\w-]+' with binding/);
        expect(said).not.toMatch(leak);
      });
    });
  });
});
