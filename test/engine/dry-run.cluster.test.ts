import { describe, expect, test, vi } from 'vitest';
import { bench, essence } from '../differential/tools-bench';
import { applyForReal, kubectl } from '../differential/tools-real';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import {
  after,
  bothModes,
  clientSide,
  deployment,
  hotfix,
  object,
  rejectionsOf,
  saying,
  serverSide,
  web,
} from './dry-run-bench';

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

    const nameless = { ...object('ConfigMap'), metadata: { generateName: 'run-' } };

    test.for([{ applier: 'auto' }, { applier: 'argocd-server-side' }, { applier: 'argocd-client-side' }])(
      '$applier with generateName creates',
      async (choice) => {
        const { server } = await (await bench()).foresee(nameless, choice);
        expect(server.result.metadata.generateName).toBe('run-');
      },
    );

    test.for(bothModes)('$applier refuses generateName, as kubectl does', async (choice) => {
      const box = await bench();
      expect(await kubectl(box, [nameless], choice)).toContain('cannot use generate name with apply');
      expect((await box.foresee(nameless, choice)).local.rejections).toEqual([{ message: saying(/generateName/) }]);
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
      expect(server).toMatchObject({ rejections: [], caution: saying(/names no volume of the Pod.* fail to remove/) });
      expect(essence(server.result)).toEqual(essence(await box.get(partial)));
    });

    test('a forcing tool gets past an immutable field by recreating the object', async () => {
      const box = await after(deployment(), { applier: 'flux' });
      const moved = deployment({}, [web], 'other');
      moved.metadata.annotations = { 'kustomize.toolkit.fluxcd.io/force': 'Enabled' };
      const { server } = await box.foresee(moved, { applier: 'flux' });
      expect(server).toMatchObject({
        rejections: [],
        caution: saying(/^spec.selector cannot change .* Flux will delete/),
      });
    });
  });
});
