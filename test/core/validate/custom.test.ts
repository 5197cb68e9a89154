import { describe, expect, it } from 'vitest';
import { shapeFromCrd } from '../../../server/src/core/fields/crd';
import * as cel from '../../../server/src/core/validate/cel';
import { customValidator } from '../../../server/src/core/validate/custom';
import * as patterns from '../../../server/src/core/validate/patterns';
import { crdOf, instanceOf } from '../../differential/published/support';

// Whether the server agrees is for the differential tests. These are about what is said, and what is left open.

function validate(schema, spec, { old = undefined, ...circumstances } = {}) {
  const crd = crdOf('Queue', schema);
  const write = { object: instanceOf(crd, spec), live: old && instanceOf(crd, old), shape: shapeFromCrd(crd, 'v1') };
  return customValidator({ cel, patterns, minor: 34, ...circumstances })(write);
}

const text = { type: 'string' };
const ruled = (schema, rule: string, more = {}) => ({ ...schema, 'x-kubernetes-validations': [{ rule, ...more }] });
const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const tiered = object({ tier: { ...text, enum: ['gold', 'silver'] }, note: text });
const either = object({ a: text, b: text }, { oneOf: [{ required: ['a'] }, { required: ['b'] }] });
const embedded = { type: 'object', 'x-kubernetes-embedded-resource': true };
const oneRuleSkipped = { violations: [], skipped: ['1 CEL rule of Queue'] };

describe('messages', () => {
  it.each([
    [tiered, { tier: 'legacy' }, 'tier', '"legacy" is not one of gold, silver'],
    [{ type: 'integer', minimum: 1 }, 0, '', 'must be at least 1, and 0 is not'],
    [{ ...text, maxLength: 1 }, '😀😀', '', 'has 2 characters, and may have at most 1'],
    [either, { a: '', b: '' }, '', 'has a and b, and may have only one of them'],
    [either, {}, '', "fits none of the schema's alternatives: lacks a; lacks b"],
    [embedded, { apiVersion: 'v1', kind: 'a b' }, 'kind', 'must be a letter, then letters, digits and "-"'],
    [ruled(text, "self == ''", { message: 'x', messageExpression: "'not ' + self" }), 'a', '', 'not a'],
    [ruled(text, "self == ''", { message: 'x', messageExpression: "''" }), 'a', '', 'x'],
    [ruled(tiered, "self.note != ''"), {}, '', "note is not set, so this rule fails: self.note != ''"],
    [
      ruled(object({ 'a.b': tiered }), 'false', { fieldPath: "['a.b'].tier", reason: 'FieldValueRequired' }),
      {},
      'a.b/tier',
      'is required by the rule false',
    ],
  ])('%#: say what is wrong, and where', (schema, spec, place, message) => {
    const at = ['spec', ...place.split('/').filter(Boolean)];
    expect(validate(schema, spec).violations).toEqual([{ at, message }]);
  });

  it('show no value of an object that holds a Secret, or is fed by one', () => {
    const token = ruled({ ...text, pattern: '^x' }, 'false', { messageExpression: 'self.upperAscii()' });
    const schema = object({ kind: text, data: object({ token }) });
    const said = (kind, circumstances?) => validate(schema, { kind, data: { token: 'hunter2' } }, circumstances);
    expect(JSON.stringify(said('Other'))).toMatch(/hunter2.*HUNTER2/);
    for (const { violations } of [said('Secret'), said('Other', { hidesValues: true })]) {
      expect(violations).toHaveLength(2);
      expect(JSON.stringify(violations)).not.toMatch(/hunter/i);
    }
  });
});

it('calls a refusal immutable only where creating the object anew would get past it', () => {
  const causeOf = (rule, more?) =>
    validate(ruled(text, rule, more), 'b', { old: 'a' }).violations.map(({ cause }) => cause);
  const optionalOldSelf = { optionalOldSelf: true };
  expect(causeOf('self == oldSelf')).toEqual([{ type: 'immutable' }]);
  expect(causeOf('self == oldSelf.orValue(self)', optionalOldSelf)).toEqual([{ type: 'immutable' }]);
  expect(causeOf("self == oldSelf.orValue('a')", optionalOldSelf)).toEqual([undefined]);
  expect(causeOf("self != 'b'")).toEqual([undefined]);
});

it('evaluates no rule after a fault that stops the server from doing so', () => {
  expect(validate(ruled(tiered, 'false'), { tier: 'legacy' }).violations).toHaveLength(1);
  expect(validate(ruled({ ...text, pattern: '^x' }, 'false'), 'a').violations).toHaveLength(2);
});

it('warns of a ratcheted rule, and leaves an old fault open before 1.30', () => {
  const schema = object({ ...tiered.properties, note: ruled(text, 'false', { message: 'no notes' }) });
  const old = { tier: 'legacy', note: 'a' };
  const warnings = ['spec.note: no notes (allowed only while it stays unchanged)'];
  expect(validate(schema, old, { old })).toEqual({ violations: [], skipped: [], warnings });
  const skipped = ['1 schema constraint of Queue', '1 CEL rule of Queue'];
  expect(validate(schema, old, { old, minor: 29 })).toEqual({ violations: [], skipped, warnings: [] });
});

describe('what cannot be evaluated is skipped', () => {
  it.each([
    ['an unknown function', "semver(self.note).isLessThan(semver('1.0.0'))"],
    ['bad syntax', 'self.note =='],
    ['a pattern that does not compile', "self.note.matches('(')"],
    ['an error of the library', '1 / 0 == 1'],
    ['a sure error behind an unsure one', "1 / 0 == 1 || self.tier == 'gold'"],
    ['the same in a loop', "[0, 1].exists(n, 1 / n == 1 && self.tier == 'gold')"],
    ['a comparison that the library groups differently', 'true == 1 in [false]'],
  ])('%s', (_, rule) => expect(validate(ruled(tiered, rule), { note: 'a' })).toMatchObject(oneRuleSkipped));

  it('a rule that a mutating webhook may satisfy', () => {
    expect(validate(ruled(tiered, 'has(self.tier)'), {}, { mayBeMutated: () => true })).toMatchObject(oneRuleSkipped);
  });

  it.each([
    'self.all(a, self.all(b, self.all(c, a + b + c >= 0))) == false',
    'self.map(a, self + self).map(b, b.map(c, b + b)).size() == 0',
    'sets.equivalent(self, self.reverse()) == false',
  ])('a rule that exhausts the budget: %s', (rule) => {
    const schema = ruled({ type: 'array', items: { type: 'integer' } }, rule);
    expect(validate(schema, [1, 2]).violations).toHaveLength(1);
    expect(validate(schema, [...Array(5000).keys()])).toMatchObject(oneRuleSkipped);
  });
});

it('matches a pattern that would backtrack for ever', () => {
  expect(validate({ ...text, pattern: '^(a+)+$' }, `${'a'.repeat(5000)}b`).violations).toHaveLength(1);
});
