import { followPath, valueAt } from '../fields/navigate';
import { fieldName, itemKeys, type Path } from '../fields/path';
import { storedFields } from '../fields/string-data';
import type { Json } from '../json';
import { jsonPointerTo } from '../json-pointer';
import { isSecret } from '../secrets';
import { agreeing, fieldLabel, namesOf, valueLabel, writersLabel } from '../text/wording';
import { kubectl, targetOf } from './commands';
import type { Effect } from './effects';
import type { Finding } from './finding';
import type { Fix } from './fix';
import { fieldFinding, mayShowValues, othersWithin, placeOf, type Situation } from './situation';

/** A dropped value that stays only because it equals the default is no surprise, and gets no finding. */
export function retainedFindings(situation: Situation, effects: readonly Effect[]): Finding[] {
  const { live, shape, plan, outcome } = situation;
  if (!live) return [];
  const previous = storedFields(live, plan.previous);

  const retained = (path: Path, why: string, details: Partial<Finding>): Finding => {
    const value = valueAt(live, shape, path);
    const shown = mayShowValues(situation) && typeof value !== 'object' ? ` at ${valueLabel(value)}` : '';
    const message = `${fieldLabel(path)} will stay${shown}, although the file no longer has it: ${why}.`;
    return fieldFinding(situation, 'field-retained', path, { message, live: value, after: value, ...details });
  };

  return effects.flatMap(({ type, path }) => {
    if (type !== 'kept') return [];
    const dropped = previous.at(path).leaves(path);
    const keepers = othersWithin(situation, outcome.result, path).filter(({ fields }) =>
      dropped.some((leaf) => fields.has(leaf)),
    );
    if (keepers.length > 0) {
      const why = `${writersLabel(keepers)} ${agreeing(keepers, 'owns', 'own')} it too`;
      const note = `${writersLabel(keepers)} will put it back if it is still in what ${agreeing(keepers, 'it writes', 'they write')}.`;
      return retained(path, why, { managers: namesOf(keepers), fixes: [removalFix(situation, [path], note)] });
    }
    return dropped.flatMap((leaf) => {
      const cause = valueAt(live, shape, leaf) === undefined ? undefined : stickiness(situation, leaf);
      if (!cause) return [];
      return retained(leaf, cause.why, { fixes: cause.remove ? [removalFix(situation, cause.remove)] : [] });
    });
  });
}

/** Why the server keeps a value that nobody owns, and what has to be removed to be rid of it. */
function stickiness(situation: Situation, path: Path): { why: string; remove?: Path[] } | undefined {
  const { manifest, plan } = situation;
  const name = fieldName(path.at(-1));
  if (isSecret(manifest) && path[0] === 'f:data' && plan.previous.has(['f:stringData', ...path.slice(1)])) {
    return { why: 'a key dropped from stringData stays in data', remove: [path] };
  }
  if (name === 'serviceAccountName') {
    const alias: Path = [...path.slice(0, -1), 'f:serviceAccount'];
    const hasAlias = valueAt(situation.live, situation.shape, alias) !== undefined;
    if (!hasAlias || placeOf(situation, alias).complete) return undefined;
    return { why: 'the server restores it from its deprecated twin, serviceAccount', remove: [path, alias] };
  }
  if (manifest.kind === 'Service' && ['clusterIP', 'nodePort', 'healthCheckNodePort'].includes(name ?? '')) {
    return { why: 'the server keeps what it has allocated to a Service' };
  }
  return undefined;
}

function removalFix(situation: Situation, paths: Path[], note?: string): Fix {
  const operations = paths.flatMap((path) => removal(situation, path));
  return {
    title: `Copy the command that really removes ${fieldLabel(paths[0] ?? [])}`,
    command: kubectl(
      situation,
      'patch',
      '--type=json',
      `--patch=${JSON.stringify(operations)}`,
      '--',
      targetOf(situation),
    ),
    note: ['Run it after applying this file.', note].filter(Boolean).join(' '),
  };
}

/** A JSON Patch goes by index, so it first tests that each list item on the way is still the one meant. */
function removal({ outcome, shape }: Situation, path: Path): Json[] {
  const { pointer, value } = followPath(outcome.result ?? null, shape, path);
  const guards = path.flatMap((step, depth) => {
    const item = pointer.slice(0, depth + 1);
    if (step.startsWith('v:')) return [{ op: 'test', path: jsonPointerTo(item), value }];
    return Object.entries(itemKeys(step) ?? {}).map(([key, value]) => ({
      op: 'test',
      path: jsonPointerTo([...item, key]),
      value,
    }));
  });
  return [...guards, { op: 'remove', path: jsonPointerTo(pointer) }];
}
