import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { kindsWithKnownDefaults } from '../../../server/src/core/apply/defaults';
import { canonicalQuantity } from '../../../server/src/core/apply/quantity';
import { applyServerSide } from '../../../server/src/core/apply/server-side';
import { typeName } from '../../../server/src/core/apply/zero-values';
import { builtinShape } from '../../../server/src/core/fields/builtin';
import { childShape } from '../../../server/src/core/fields/shape';
import { describeWith, programs } from '../../support/cluster';
import { eventually } from '../../support/eventually';
import { oneOf } from './arbitraries';
import { type Bench, benchOn, startStillPlane } from './bench';
import { filledObjects, findGaps } from './gaps';
import { findFalseRefusals, findWrongImmutables } from './mutations';
import { conflictsIn } from './verdict';

/** What no filled object can hold, and so what is not looked into. */
const leftOut = [
  // The same in every kind, or written by the server.
  ...[/^ObjectMeta\./, /\.(status|metadata)$/, /^JSONSchemaProps\./],
  // Only through their own endpoint, or ignored.
  ...[/^PodSpec\.ephemeralContainers$/, /^Endpoint\.deprecatedTopology$/],
  // Behind feature gates that are off.
  ...[
    /^PodSpec\.hostnameOverride$/,
    /^Container\.restartPolicyRules$/,
    /^EnvVarSource\.fileKeyRef$/,
    /^Volume\.image$/,
  ],
  ...[
    /^Lifecycle\.stopSignal$/,
    /^VolumeProjection\.(clusterTrustBundle|podCertificate)$/,
    /^HPAScalingRules\.tolerance$/,
  ],
  ...[/^RollingUpdateStatefulSetStrategy\.maxUnavailable$/, /^CSIDriverSpec\.nodeAllocatableUpdatePeriodSeconds$/],
  /^TypedObjectReference\.namespace$/,
];

const objects = filledObjects();
const stride = Number(process.env.KUBE_OWNERSHIP_TEST_BAD_VALUE_STRIDE ?? 11);
/** A stored quota or limit range would judge the Pods and claims that are tried beside it. */
const governs = ({ kind }) => kind === 'ResourceQuota' || kind === 'LimitRange';

it('has filled objects that set every field of every kind in the defaults table', () => {
  const [declared, filled] = [new Set<string>(), new Set<string>()];
  const declare = (shape) => {
    if (shape.kind === 'list') declare(shape.item);
    for (const [key, field] of shape.fields ?? []) {
      const id = `${shape.name} ${key}`;
      if (declared.has(id) || leftOut.some((pattern) => pattern.test(`${typeName(shape)}.${key}`))) continue;
      declared.add(id);
      declare(field);
    }
  };
  const fill = (value, shape) => {
    for (const [key, inner] of typeof value === 'object' ? Object.entries(value) : []) {
      filled.add(`${shape.name} ${key}`);
      fill(inner, childShape(shape, key));
    }
  };
  for (const [apiVersion, kinds] of Object.entries(kindsWithKnownDefaults))
    for (const kind of kinds) declare(builtinShape(apiVersion, kind));
  for (const object of objects) fill(object, builtinShape(object.apiVersion, object.kind));
  expect([...declared].filter((id) => !filled.has(id))).toEqual([]);
});

describeWith()('defaults, normal forms and built-in rules against the API server', () => {
  let plane;
  let bench: Bench;
  const tally = { changes: 0, immutable: 0, accepted: 0, foretold: 0, missed: 0 };

  beforeAll(async () => {
    plane = await startStillPlane(programs);
    bench = benchOn(plane);
  });

  afterAll(async () => {
    console.log(`Changes of stored objects, and bad values in new ones: ${JSON.stringify(tally)}`);
    bench?.driver.close();
    await plane?.stop();
  });

  const title = 'finds no gap by dropping or zeroing each field of $kind $metadata.name';
  const hasNoGaps = async (object) => expect(await findGaps(bench, object)).toEqual([]);
  it.concurrent.for(objects.filter((object) => !governs(object)))(title, hasNoGaps);
  it.for(objects.filter(governs))(title, hasNoGaps);

  const immutables = 'tells which changes of $kind $metadata.name are forbidden';
  const knowsImmutables = async (object) => {
    const installed = () =>
      eventually(async () => {
        const { status } = await bench.driver.must('GET', bench.urlOf(object));
        expect(status.conditions.find(({ type }) => type === 'Established').reason).not.toBe('Installing');
      });
    const prepare = object.kind === 'CustomResourceDefinition' ? installed : undefined;
    const wrong = await findWrongImmutables(bench, object, tally, prepare);
    // The Priority plugin carries these over. It is on by default, and off here.
    expect(wrong.filter((line) => !/^spec\.(priority|preemptionPolicy) dropped/.test(line))).toEqual([]);
  };
  const stored = filledObjects('stored').filter(({ kind }) => kind !== 'PodTemplate');
  it.concurrent.for(stored.filter((object) => !governs(object)))(immutables, knowsImmutables);
  it.for(stored.filter(governs))(immutables, knowsImmutables);

  const setStatus = (status) => (live) =>
    bench.driver.must('PATCH', `${bench.urlOf(live)}/status`, { status }, 'application/merge-patch+json');
  const states = {
    'a bound claim': ['PersistentVolumeClaim', {}, setStatus({ phase: 'Bound', capacity: { storage: '1Gi' } })],
    'an immutable ConfigMap': ['ConfigMap', { immutable: true }],
    'an immutable Secret': ['Secret', { immutable: true }],
  };
  it.concurrent.for(Object.keys(states))('tells which changes of %s are forbidden', async (state) => {
    const [kind, fields, prepare] = states[state];
    const object = { ...objects.find((each) => each.kind === kind), ...fields, metadata: { name: 'in-a-state' } };
    expect(await findWrongImmutables(bench, object, tally, prepare)).toEqual([]);
  });

  it.concurrent.for(filledObjects('new').filter(({ kind }) => kind !== 'PodTemplate'))(
    'refuses no value in $kind $metadata.name that the server takes',
    async (object) => expect(await findFalseRefusals(bench, object, tally, stride)).toEqual([]),
  );

  it('spells quantities as the server does', async () => {
    const digits = oneOf('0', '1', '01', '5', '8', '10', '500', '1000', '1024', '1536', '000001', '123456789012');
    const number = fc.tuple(
      oneOf('', '', '+'),
      digits,
      oneOf(
        '',
        '',
        '.',
        digits.map((fraction) => `.${fraction}`),
      ),
    );
    const suffix = oneOf('', 'n', 'u', 'm', 'k', 'M', 'G', 'Ki', 'Mi', 'Gi', 'e0', 'e3', 'E2', 'e-3', 'e-4', 'e+6');
    const texts = fc.sample(fc.tuple(number, suffix), { numRuns: 1000, seed: 1 }).map((parts) => parts.flat().join(''));
    const spec = {
      containers: [{ name: 'c', image: 'c' }],
      volumes: texts.map((sizeLimit, i) => ({ name: `v${i}`, emptyDir: { sizeLimit } })),
    };
    const hard = Object.fromEntries(texts.map((text, i) => [`example.com/r${i}`, text]));
    const ask = async (kind, body) =>
      (await bench.apply({ apiVersion: 'v1', kind, metadata: { name: 'q' }, ...body }, { manager: 'a', dryRun: true }))
        .body;
    const { volumes } = (await ask('PodTemplate', { template: { spec } })).template.spec;
    const { max } = (await ask('LimitRange', { spec: { limits: [{ type: 'example.com/any', max: hard }] } })).spec
      .limits[0];

    const ours = texts.map((text) => `${text} ${canonicalQuantity(text)} ${canonicalQuantity(text, 'milli')}`);
    const theirs = texts.map((text, i) => `${text} ${volumes[i].emptyDir.sizeLimit} ${max[`example.com/r${i}`]}`);
    expect(theirs.filter((line, i) => line !== ours[i])).toEqual([]);
  });

  it('doubts an edit that an owner in another API version may hold under another name, and no other', async () => {
    const autoscaler = (apiVersion, spec) => ({
      apiVersion,
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'two-versions' },
      spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }, maxReplicas: 5, ...spec },
    });
    await bench.apply(autoscaler('autoscaling/v1', { targetCPUUtilizationPercentage: 50 }), { manager: 'old' });
    const attempt = async (spec, manager = 'new') => {
      const sent = autoscaler('autoscaling/v2', spec);
      const live = await bench.driver.must('GET', bench.urlOf(sent));
      const { conflicts, doubts } = applyServerSide({
        live,
        sent,
        shape: await bench.shapeOf(sent),
        manager,
        force: false,
      });
      const server = conflictsIn(await bench.apply(sent, { manager, dryRun: true })).length;
      return { server, model: conflicts.length, doubts: doubts.map(({ path }) => path) };
    };
    const cpu = (averageUtilization) => [
      { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization } } },
    ];

    expect(await attempt({ metrics: cpu(70) })).toEqual({ server: 1, model: 0, doubts: [['f:spec', 'f:metrics']] });
    expect(await attempt({ metrics: cpu(50), minReplicas: 2 })).toEqual({ server: 0, model: 0, doubts: [] });
    expect(await attempt({ maxReplicas: 6 })).toEqual({ server: 1, model: 1, doubts: [] });
    expect(await attempt({}, 'old')).toEqual({ server: 0, model: 0, doubts: [undefined] });
  });
});
