import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { Polled } from '../../../server/src/cluster/polled';
import { openSnapshot } from '../../../server/src/cluster/snapshot';
import { Inputs, Revision } from '../../../server/src/core/revisions';
import { Declared } from '../../../server/src/core/sets/declared';
import { Validators } from '../../../server/src/engine/validators';
import { open } from '../../cluster/support';
import { writeKubeconfig } from '../../support/control-plane';
import { eventually } from '../../support/eventually';
import type { Bench } from '../server-side/bench';
import { dryRun, policyOf, rule, writeOf } from './support';

const maps = (more = {}) => rule('', 'configmaps', more);
const never = [{ expression: 'false' }];
const limit = [{ expression: 'int(object.data.size) <= int(params.data.most)' }];
const takesParams = { paramKind: { apiVersion: 'v1', kind: 'ConfigMap' }, validations: limit };
const paramRef = (reference, parameterNotFoundAction = 'Deny') => ({
  paramRef: { ...reference, parameterNotFoundAction },
});
const inNamespaces = (requirement) => ({ namespaceSelector: { matchExpressions: [requirement] } });
const erring = [{ expression: "object.data.absent == 'x'" }];

/**
 * Each is a policy for the ConfigMaps that are labelled with its name, one new and one that exists. The server says what
 * is right. `isSkipped` marks those that the model must leave open, and `isSkippedInSnapshot` those that only a snapshot must.
 */
const cases = {
  plain: { policy: { validations: [{ expression: "object.data.size == '1'" }] } },
  creates: { match: { resourceRules: [maps({ operations: ['CREATE'] })] } },
  named: { match: { resourceRules: [maps({ resourceNames: ['named-old'] })] } },
  excluded: { match: { excludeResourceRules: [maps({ operations: ['UPDATE'] })] } },
  wildcard: { match: { resourceRules: [rule('*', '*/*')] } },
  subresource: { match: { resourceRules: [rule('', 'configmaps/status')] } },
  scoped: { match: { resourceRules: [maps({ scope: 'Cluster' })] } },
  exact: { match: { resourceRules: [maps({ apiVersions: ['v2'] })], matchPolicy: 'Exact' } },
  narrowed: { binding: { matchResources: { resourceRules: [maps({ operations: ['UPDATE'] })] } } },
  'old-label': { binding: { matchResources: { objectSelector: { matchLabels: { was: 'here' } } } } },
  'in-namespace': { match: inNamespaces({ key: 'tier', operator: 'In', values: ['prod'] }) },
  'not-in-namespace': { match: inNamespaces({ key: 'tier', operator: 'DoesNotExist' }) },
  'namespace-object': { policy: { validations: [{ expression: "namespaceObject.metadata.labels.tier == 'dev'" }] } },
  condition: { policy: { matchConditions: [{ name: 'new', expression: 'oldObject == null' }] } },
  'condition-error': {
    policy: { matchConditions: [{ name: 'odd', ...erring[0] }], validations: [{ expression: 'true' }] },
  },
  error: { policy: { validations: erring } },
  'error-ignored': { policy: { validations: erring, failurePolicy: 'Ignore' } },
  variables: {
    policy: {
      variables: [
        { name: 'unused', ...erring[0] },
        { name: 'size', expression: 'int(object.data.size)' },
        { name: 'twice', expression: 'variables.size * 2' },
      ],
      validations: [{ expression: 'variables.twice < 5', messageExpression: "'twice is ' + string(variables.twice)" }],
    },
  },
  forbidden: { policy: { validations: [{ expression: 'false', message: 'not today', reason: 'Forbidden' }] } },
  warns: { binding: { validationActions: ['Warn'] } },
  audits: { binding: { validationActions: ['Audit'] } },
  'param-named': { policy: takesParams, binding: paramRef({ name: 'tight' }) },
  'param-loose': { policy: takesParams, binding: paramRef({ name: 'loose', namespace: 'default' }) },
  'param-selected': { policy: takesParams, binding: paramRef({ selector: { matchLabels: { limits: 'yes' } } }) },
  'param-unbound': { policy: { ...takesParams, validations: [{ expression: 'params != null' }] } },
  'param-missing': { policy: takesParams, binding: paramRef({ name: 'none' }), isSkippedInSnapshot: true },
  'param-excused': { policy: takesParams, binding: paramRef({ name: 'none' }, 'Allow'), isSkippedInSnapshot: true },
  'param-secret': {
    policy: { paramKind: { apiVersion: 'v1', kind: 'Secret' } },
    binding: paramRef({ name: 'none' }),
    isSkipped: true,
  },
  identity: { policy: { validations: [{ expression: "request.userInfo.username == 'x'" }] }, isSkipped: true },
  authorizer: {
    policy: { validations: [{ expression: "authorizer.path('/').check('get').allowed()" }] },
    isSkipped: true,
  },
  invented: { policy: { validations: [{ expression: 'object.metadata.managedFields.size() > 5' }] }, isSkipped: true },
};

const configMap = (name: string, labels, data) => ({
  ...{ apiVersion: 'v1', kind: 'ConfigMap' },
  ...{ metadata: { name, namespace: 'default', labels }, data },
});

/** Policies, bindings and parameters, as the engine reads them. */
export function policyCases(benchOf: () => Bench, planeOf) {
  const writes = [];
  const connectAs = (user) => open(writeKubeconfig(planeOf(), user));
  const create = (object) => benchOf().driver.must('POST', benchOf().collectionOf(object), object);

  beforeAll(async () => {
    const bench = benchOf();
    const labelled = { metadata: { labels: { tier: 'prod' } } };
    await bench.driver.must('PATCH', '/api/v1/namespaces/default', labelled, 'application/merge-patch+json');
    await create(configMap('tight', { limits: 'yes' }, { most: '2' }));
    await create(configMap('loose', { limits: 'yes' }, { most: '9' }));
    for (const [name, { match, policy, binding }] of Object.entries(cases)) {
      const old = configMap(`${name}-old`, { case: name, was: 'here' }, { size: '1' });
      const live = (await bench.apply(old, { manager: 'test' })).body;
      writes.push({ name, live, sent: configMap(`${name}-old`, { case: name }, { size: '3' }) });
      writes.push({ name, sent: configMap(`${name}-new`, { case: name }, { size: '1' }) });
      const matchConstraints = { resourceRules: [maps()], objectSelector: { matchLabels: { case: name } }, ...match };
      for (const each of policyOf(name, { matchConstraints, validations: never, ...policy }, binding))
        await create(each);
    }
    // The server takes up policies, and then their parameters, a moment later.
    const messageOn = async (name: string) =>
      (await bench.apply(writes.find((write) => write.name === name).sent, dryRun)).body.message;
    await eventually(async () => expect(await messageOn('invented')).toContain('failed expression'));
    await eventually(async () => expect(await messageOn('param-named')).toContain('failed expression'));
    for (const write of writes) write.answer = await bench.apply(write.sent, dryRun);
  });

  function modelOn(cluster) {
    const routine = new Revision();
    const rules = new Validators(cluster, new Polled(cluster, routine, () => {}));
    async function validate({ sent, live }, { files = [], inputs = new Inputs() } = {}) {
      const target = await cluster.resource('v1', 'ConfigMap');
      const declared = new Declared(files.map((object) => ({ object })));
      const validator = (await rules.validatorsFor({ manifest: sent, target, declared, inputs })).at(-1);
      return { validator, ...validator(writeOf(sent, live, await cluster.shape(target))) };
    }
    return { validate, routine };
  }

  async function expectAgreement(cluster) {
    const { validate } = modelOn(cluster);
    for (const write of writes) {
      const { violations, warnings, skipped } = await validate(write);
      const { isSkipped, isSkippedInSnapshot } = cases[write.name];
      const isOpen = isSkipped || (isSkippedInSnapshot && cluster.kind === 'snapshot');
      const { status, body } = write.answer;
      const title = `${write.sent.metadata.name}: ${body.message}`;
      expect(skipped, title).toEqual(isOpen ? [`the admission policy ${write.name}`] : []);
      const causes = isOpen || status < 300 ? [] : [{ type: 'policy', policy: write.name, isInvalid: status === 422 }];
      expect(
        violations.map(({ cause }) => cause),
        title,
      ).toEqual(causes);
      expect(warnings.length, title).toBe(write.name === 'warns' ? 1 : 0);
      if (['variables', 'forbidden'].includes(write.name) && status >= 300)
        expect(violations[0].message.split(': ').at(-1)).toBe(body.message.split(': ').at(-1));
    }
  }

  const update = (name: string) => writes.find((write) => write.name === name);

  it('denies what the server denies, for a user who may only read', () => expectAgreement(connectAs('viewer')));

  it('does so from a snapshot', async () => {
    const admission = '/apis/admissionregistration.k8s.io/v1/validatingadmissionpolic';
    const urls = [`${admission}ies`, `${admission}ybindings`, '/api/v1/namespaces', '/api/v1/configmaps'];
    const lists = await Promise.all(urls.map((url) => benchOf().driver.must('GET', url)));
    const items = lists.flatMap(({ apiVersion, kind, items }) =>
      items.map((item) => ({ apiVersion, kind: kind.replace(/List$/, ''), ...item })),
    );
    const file = path.join(planeOf().dir, 'policies.json');
    writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    await expectAgreement(await openSnapshot(file));
  });

  it('says so where the policies cannot be read', async () => {
    const { validate } = modelOn(connectAs('reader'));
    expect(await validate(update('plain'))).toMatchObject({ violations: [], skipped: ['admission policies'] });
  });

  it('leaves a denial open if the files change its policy, its parameter or the namespace', async () => {
    const { validate } = modelOn(connectAs('viewer'));
    const matchConstraints = { resourceRules: [maps()], objectSelector: { matchLabels: { case: 'plain' } } };
    const policy = (spec) => policyOf('plain', { matchConstraints, ...spec })[0];
    const namespace = (tier) => ({
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name: 'default', labels: { tier } },
    });
    for (const [name, same, changed] of [
      ['plain', policy(cases.plain.policy), policy({ validations: [{ expression: 'true' }] })],
      ['param-named', configMap('tight', {}, { most: '2' }), configMap('tight', {}, { most: '5' })],
      ['in-namespace', namespace('prod'), namespace('dev')],
      ['namespace-object', namespace('prod'), namespace('dev')],
    ]) {
      expect((await validate(update(name), { files: [same] })).violations, name).toHaveLength(1);
      const open = { violations: [], skipped: [`the admission policy ${name}`] };
      expect(await validate(update(name), { files: [changed] }), name).toMatchObject(open);
    }
  });

  it('keeps its validator until a routine reading finds a change', async () => {
    const { validate, routine } = modelOn(connectAs('viewer'));
    const inputs = new Inputs();
    const { validator, violations } = await validate(update('param-named'), { inputs });
    expect(violations).toHaveLength(1);
    await benchOf().apply(configMap('tight', {}, { most: '5' }), { manager: 'test', force: true });
    expect((await validate(update('param-named'))).validator).toBe(validator);
    routine.advance();
    expect(inputs.haveChanged).toBe(true);
    await eventually(async () => expect((await validate(update('param-named'))).violations).toEqual([]));
  });
}
