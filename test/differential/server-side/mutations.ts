import { causeIn } from '../../../server/src/core/apply/causes';
import { applyServerSide } from '../../../server/src/core/apply/server-side';
import { childShape } from '../../../server/src/core/fields/shape';
import { dig } from '../../../server/src/core/json';
import { validated } from '../../../server/src/core/validate';
import { type Bench, builtinRules } from './bench';
import { places } from './histories';

/** Another value, valid where it can be. */
function otherValues(value, shape) {
  if (typeof value === 'boolean') return [!value];
  if (typeof value === 'number') return [value + 1, value - 1];
  if (typeof value !== 'string') return [];
  if (shape.enum) return shape.enum.filter((each) => each && each !== value).slice(0, 1);
  if (shape.type === 'quantity') return [value.replace(/\d+/, (digits) => String(2 * Number(digits))), '1m'];
  if (value === 'None') return ['10.96.0.59'];
  if (shape.format === 'byte') return ['Yg=='];
  return [/\d$/.test(value) && value.includes('.') ? value.replace(/\d$/, '9') : `${value}x`];
}

function badValues(value) {
  if (typeof value === 'number') return [-1, 70_000];
  if (typeof value === 'string') return ['Not valid!', 'a.b', 'a'.repeat(64), '/../a', '9'];
  return Array.isArray(value) ? [[...value, value[0]]] : [];
}

function* mutations(object, shape, replacementsOf) {
  for (const place of places(object)) {
    for (const replacement of replacementsOf(dig(object, ...place), place.reduce(childShape, shape))) {
      const sent = structuredClone(object);
      const parent = dig(sent, ...place.slice(0, -1));
      if (replacement === undefined && Array.isArray(parent)) parent.splice(place.at(-1), 1);
      else parent[place.at(-1)] = replacement;
      const label = `${place.join('.')} ${replacement === undefined ? 'dropped' : `= ${JSON.stringify(replacement).slice(0, 30)}`}`;
      yield { label, sent: JSON.parse(JSON.stringify(sent)) };
    }
  }
}

/** What the server's dry run and the model each say of one apply. */
async function verdicts(bench: Bench, sent, live, shape) {
  const { status, body } = await bench.apply(sent, { manager: 'test', force: true, dryRun: true });
  const request = { live, sent, shape, manager: 'test', force: true };
  const merged = applyServerSide(request);
  const { rejections } = validated(merged, request, [builtinRules]);
  const causes = status === 422 ? (body.details?.causes ?? []) : [];
  return {
    server: {
      refusal: status >= 300 ? body.message.slice(0, 300) : undefined,
      /** Its validation panics on a few objects. */
      hasCrashed: status === 422 && !body.details,
      isImmutable: causes.some(({ message }) => causeIn(message, sent)?.type === 'immutable'),
    },
    model: {
      refusal: rejections.map(({ message }) => message).join('; ') || undefined,
      isImmutable: rejections.some(({ cause }) => cause?.type === 'immutable'),
      /** Refused for its structure, before any rule was asked. */
      isMalformed: !merged.result,
    },
  };
}

/** Stores the object, and changes and drops each field in turn. Gives each verdict that differs from the server's. */
export async function findWrongImmutables(bench: Bench, object, tally, prepare = async (_live) => {}) {
  const shape = await bench.shapeOf(object);
  const stored = await bench.apply(object, { manager: 'test' });
  if (stored.status !== 201) return [`The object itself is refused: ${stored.body.message}`];
  await prepare(stored.body);
  const live = await bench.driver.must('GET', bench.urlOf(object));
  const wrong: string[] = [];
  for (const { label, sent } of mutations(object, shape, (value, at) => [undefined, ...otherValues(value, at)])) {
    const { server, model } = await verdicts(bench, sent, live, shape);
    tally.changes++;
    tally.immutable += Number(server.isImmutable);
    if (model.refusal && !server.refusal) wrong.push(`${label}: false refusal: ${model.refusal}`);
    else if (server.isImmutable !== model.isImmutable && !model.isMalformed && !server.hasCrashed)
      wrong.push(`${label}: server: ${server.refusal}; model: ${model.refusal}`);
  }
  await bench.driver.must('DELETE', bench.urlOf(object));
  return wrong;
}

/** Creates the object with a bad value in each field in turn, or in every `stride`th. Gives the false refusals. */
export async function findFalseRefusals(bench: Bench, object, tally, stride: number) {
  const shape = await bench.shapeOf(object);
  const wrong: string[] = [];
  for (const [index, { label, sent }] of [...mutations(object, shape, badValues)].entries()) {
    if (index % stride !== 0) continue;
    const { server, model } = await verdicts(bench, sent, undefined, shape);
    tally[model.refusal ? 'foretold' : server.refusal ? 'missed' : 'accepted']++;
    if (model.refusal && !server.refusal) wrong.push(`${label}: ${model.refusal}`);
  }
  return wrong;
}
