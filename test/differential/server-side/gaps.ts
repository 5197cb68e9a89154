import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { applyServerSide } from '../../../server/src/core/apply/server-side';
import { dig, isMap } from '../../../server/src/core/json';
import { validated } from '../../../server/src/core/validate';
import { type Bench, builtinRules } from './bench';
import { places } from './histories';
import { accounts, differences } from './verdict';

/** The fully filled objects, each with the place beneath which it differs from those before it. */
export function filledObjects(prefix = 'filled') {
  const file = path.join(import.meta.dirname, 'fixtures/filled.yaml');
  const text = readFileSync(file, 'utf8').replaceAll('filled.example.com', `${prefix}.example.com`);
  const { podSpecs, volumeSources, objects } = parse(text, { merge: true, maxAliasCount: -1 });
  const specs = podSpecs.map((spec) => ({ containers: [{ name: 'web', image: 'web' }], ...spec }));
  const volume = { capacity: { storage: '1Gi' }, accessModes: ['ReadWriteOnce'] };
  return [
    ...specs.map((spec) => ({ apiVersion: 'v1', kind: 'Pod', spec })),
    ...specs.map((spec) => ({ apiVersion: 'v1', kind: 'PodTemplate', template: { spec } })),
    ...volumeSources.map((source) => ({ apiVersion: 'v1', kind: 'PersistentVolume', spec: { ...volume, ...source } })),
    ...objects,
  ].map((object, i) =>
    JSON.parse(JSON.stringify({ ...object, metadata: { name: `${prefix}-${i}`, ...object.metadata } })),
  );
}

/** The object with each of its fields dropped in turn, and with each set to its zero value. */
function* variants(object) {
  for (const place of places(object)) {
    const value = dig(object, ...place);
    const zero = Array.isArray(value)
      ? []
      : isMap(value)
        ? {}
        : { string: '', number: 0, boolean: false }[typeof value];
    for (const replacement of typeof place.at(-1) === 'number' ? [] : [undefined, zero]) {
      const sent = structuredClone(object);
      dig(sent, ...place.slice(0, -1))[place.at(-1)] = replacement;
      const isDropped = replacement === undefined;
      yield {
        label: `${place.join('.')} ${isDropped ? 'dropped' : 'zeroed'}`,
        isDropped,
        sent: JSON.parse(JSON.stringify(sent)),
      };
    }
  }
}

/**
 * Where the model and the server's dry run differ on the variants of an object. Each is tried as a new object, which
 * shows every default, and each dropped field also over the stored object, which shows what the server keeps.
 */
export async function findGaps(bench: Bench, object): Promise<string[]> {
  const shape = await bench.shapeOf(object);
  const gaps: string[] = [];
  async function check(label: string, sent, live) {
    const answer = await bench.apply(sent, { manager: 'test', dryRun: true });
    const request = { live, sent, shape, manager: 'test', force: false };
    const outcome = validated(applyServerSide(request), request, [builtinRules]);
    const account = accounts({ outcome, answer, live, shape });
    const reasons = [account.refusal, ...outcome.rejections.map(({ message }) => message)].filter(Boolean);
    const lines = differences(account);
    if (lines.length > 0)
      gaps.push(`${label}${live ? ' when live' : ''}: ${(reasons.length > 0 ? reasons : lines).join('; ')}`);
  }

  await check('as it is', object, undefined);
  for (const { label, sent } of variants(object)) await check(label, sent, undefined);
  const { status, body: live } = await bench.apply(object, { manager: 'test' });
  if (status !== 201) return [`The object itself is refused: ${live.message}`];
  // Next to nothing in a stored Pod or PersistentVolume can change, and the server writes a CRD's status by itself.
  if (!['Pod', 'PersistentVolume', 'CustomResourceDefinition'].includes(object.kind))
    for (const { label, sent, isDropped } of variants(object)) if (isDropped) await check(label, sent, live);
  await bench.driver.must('DELETE', bench.urlOf(object));
  return gaps;
}
