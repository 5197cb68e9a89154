import { expect, it } from 'vitest';
import { Budget } from '../../../server/src/core/validate/budget';
import * as cel from '../../../server/src/core/validate/cel';
import { verdictOf } from '../../../server/src/core/validate/custom/rules';
import { policyValidator } from '../../../server/src/core/validate/policies';
import { eventually } from '../../support/eventually';
import type { Bench } from '../server-side/bench';
import { anywhere, formats, inPolicies, inRules, onTexts, specs, specSchema, texts } from './expressions';
import { crdOf, dryRun, instanceOf, policyOf, rule, validateCustom, writeOf } from './support';

const numbered = (rules: string[]) => rules.map((rule, i) => ({ rule, message: `#${i}#` }));

/** How a rule or a validation ended, by what was said of it. */
const endingOf = (message: string | undefined, error: RegExp) =>
  message === undefined ? 'true' : error.test(message) ? 'error' : 'false';

/** Waits until the server has taken up new rules. */
const refusesEmpty = (bench: Bench, crd) =>
  eventually(async () => expect((await bench.apply(instanceOf(crd, {}, 'probe'), dryRun)).status).toBe(422));

function tally() {
  const seen = { true: 0, false: 0, error: 0 };
  const [wrong, skipped] = [[], []];
  return {
    note(title: string, server: string, model: string) {
      seen[server]++;
      if (model === 'skipped') skipped.push(title);
      else if (model !== server) wrong.push(`${title}: the server says ${server}, and the model ${model}`);
    },
    expectAgreement(mostSkipped: number) {
      expect(wrong).toEqual([]);
      expect(skipped.length, skipped.join('\n')).toBeLessThanOrEqual(mostSkipped);
      expect(Math.min(seen.true, seen.false)).toBeGreaterThan(20);
    },
  };
}

/** Single expressions and formats. */
export function celCases(benchOf: () => Bench) {
  async function compareRules(kind: string, schema, rules: string[], values, oldValue?) {
    const bench = benchOf();
    const validations = numbered(rules);
    const crd = crdOf(kind, schema);
    crd.spec.versions[0].schema.openAPIV3Schema.properties.spec = {
      ...schema,
      'x-kubernetes-validations': validations,
    };
    // The live object could not be created under the rules.
    await bench.define(oldValue ? crdOf(kind, schema) : crd);
    const live = oldValue && (await bench.apply(instanceOf(crd, oldValue), { manager: 'test' })).body;
    if (live) {
      await bench.driver.must(
        'PATCH',
        `${bench.urlOf(crd)}?fieldManager=test&force=true`,
        crd,
        'application/apply-patch+yaml',
      );
      await refusesEmpty(bench, crd);
    }
    const results = tally();
    for (const value of values) {
      const sent = instanceOf(crd, value);
      const { body } = await (live
        ? bench.write('PUT', `${bench.urlOf(live)}?dryRun=All`, { ...live, spec: value })
        : bench.apply(sent, dryRun));
      const complaints = body.details?.causes.map(({ message }) => message) ?? [];
      for (const validation of validations) {
        const said = complaints.find((message) => message.includes(validation.message));
        const node = { value, old: oldValue, schema, at: [] };
        const verdict = verdictOf(validation, node, { cel, budget: new Budget() });
        const model = verdict.type === 'skipped' ? 'skipped' : endingOf(verdict.violation?.message, /rule fails/);
        results.note(`${validation.rule} on ${JSON.stringify(value).slice(0, 40)}`, endingOf(said, /rule: #/), model);
      }
    }
    return results;
  }

  it("evaluates a CRD's rules as the server does", async () => {
    const results = await compareRules('Typed', specSchema, [...anywhere, ...inRules], specs.slice(1), specs[0]);
    results.expectAgreement(0);
  });

  it('reads quantities, addresses, URLs and names in rules as the server does', async () => {
    // The parts of the URLs `*` and `//a/a` are left open.
    (await compareRules('Text', { type: 'string', maxLength: 60 }, onTexts, texts)).expectAgreement(4);
  });

  it('checks formats as the server does', async () => {
    const bench = benchOf();
    const properties = Object.fromEntries(formats.map((format) => [format, { type: 'string', format }]));
    const crd = crdOf('Formatted', { type: 'object', properties });
    await bench.define(crd);
    const shape = await bench.shapeOf(instanceOf(crd, {}));
    const results = tally();
    for (const text of texts) {
      const { body } = await bench.apply(
        instanceOf(crd, Object.fromEntries(formats.map((name) => [name, text]))),
        dryRun,
      );
      for (const format of formats) {
        const { violations, skipped } = validateCustom(writeOf(instanceOf(crd, { [format]: text }), undefined, shape));
        const isValid = !body.details.causes.some(({ field }) => field === `spec.${format}`);
        results.note(`${format} "${text}"`, String(isValid), skipped.length ? 'skipped' : String(!violations.length));
      }
    }
    // Two unusual email addresses, a card's issuer, and two MAC addresses without separators.
    results.expectAgreement(5);
  });

  it("evaluates a policy's expressions as the server does", async () => {
    const bench = benchOf();
    const crd = crdOf('Sample', specSchema);
    await bench.define(crd);
    const live = (await bench.apply(instanceOf(crd, specs[0]), { manager: 'test' })).body;
    const expressions = [...anywhere, ...inPolicies];
    // The server names only the first validation that fails, so a label picks one.
    const validations = expressions.map((each, i) => ({
      expression: `object.metadata.labels.pick != '${i}' || (${each.replace(/\bself\b/g, 'variables.spec')})`,
      message: 'no',
    }));
    const [policy, binding] = policyOf('expressions', {
      matchConstraints: { resourceRules: [rule(crd.spec.group, 'samples')] },
      variables: [{ name: 'spec', expression: 'object.spec' }],
      validations,
    });
    for (const each of [policy, binding]) await bench.driver.must('POST', bench.collectionOf(each), each);
    await refusesEmpty(bench, crd);

    const shape = await bench.shapeOf(live);
    const namespace = { live: await bench.driver.must('GET', '/api/v1/namespaces/default') };
    const target = { apiVersion: live.apiVersion, plural: 'samples', namespaced: true };
    const results = tally();
    for (const [i, expression] of expressions.entries()) {
      const alone = { ...policy, spec: { ...policy.spec, validations: [validations[i]] } };
      const enforced = [{ policy: alone, binding, params: [null] }];
      const validate = policyValidator({ cel, enforced, target, namespace, mutators: [] });
      for (const [spec, before] of [[specs[0]], [specs[2], live], [specs[3]]]) {
        const sent = instanceOf(crd, spec, before ? 'one' : 'new');
        sent.metadata.labels = { pick: String(i) };
        const { body } = await bench.apply(sent, dryRun);
        const { violations, skipped } = validate(writeOf(sent, before, shape));
        const model = skipped.length ? 'skipped' : endingOf(violations[0]?.message, /so this fails/);
        results.note(`${expression} on ${spec.s}`, endingOf(body.message, /resulted in error/), model);
      }
    }
    results.expectAgreement(0);
  });
}
