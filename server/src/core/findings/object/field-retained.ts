import { followPath, valueAt } from '../../fields/navigate';
import { fieldName, itemKeys, type Path } from '../../fields/path';
import { storedFields } from '../../fields/string-data';
import type { Json } from '../../json';
import { jsonPointerTo } from '../../json-pointer';
import { isSecret } from '../../secrets';
import { agreeing, namesOf, valueLabel, writersLabel } from '../../text/wording';
import type { Fix } from '../fix';
import type { Remark } from '../remark';
import { kubectlFor, kubectlName } from './commands';
import { effectsOf } from './effects';
import type { ObjectFacts } from './facts';
import { fieldRemark, liveTitleIn, mayShowValues, othersWithin, placeOf } from './fields';

/** A dropped value that stays only because it equals the default is no surprise, and gets no finding. */
export function fieldRetainedRemarks(facts: ObjectFacts): Remark[] {
  const { live, shape, plan, outcome } = facts;
  if (!live) return [];
  const previous = storedFields(live, plan.previous);

  const retained = (path: Path, why: string, details: Partial<Remark>): Remark => {
    const value = valueAt(live, shape, path);
    const shown = mayShowValues(facts) && typeof value !== 'object' ? ` at ${valueLabel(value)}` : '';
    const message = `${liveTitleIn(facts, path)} will stay${shown}, although the file no longer has it: ${why}.`;
    return fieldRemark(facts, path, { message, live: value, after: value, ...details });
  };

  return effectsOf(facts).flatMap(({ type, path }) => {
    if (type !== 'kept') return [];
    const dropped = previous.at(path).leaves(path);
    const keepers = othersWithin(facts, outcome.result, path).filter(({ fields }) =>
      dropped.some((leaf) => fields.has(leaf)),
    );
    if (keepers.length > 0) {
      const why = `${writersLabel(keepers)} ${agreeing(keepers, 'owns', 'own')} it too`;
      const note = `${writersLabel(keepers)} will put it back if it is still in what ${agreeing(keepers, 'it writes', 'they write')}.`;
      return retained(path, why, { managers: namesOf(keepers), fixes: [removalFix(facts, [path], note)] });
    }
    return dropped.flatMap((leaf) => {
      const cause = valueAt(live, shape, leaf) === undefined ? undefined : stickiness(facts, leaf);
      if (!cause) return [];
      return retained(leaf, cause.why, { fixes: cause.remove ? [removalFix(facts, cause.remove)] : [] });
    });
  });
}

/** Why the server keeps a value that nobody owns, and what has to be removed to be rid of it. */
function stickiness(facts: ObjectFacts, path: Path): { why: string; remove?: Path[] } | undefined {
  const { manifest, plan } = facts;
  const name = fieldName(path.at(-1));
  if (isSecret(manifest) && path[0] === 'f:data' && plan.previous.has(['f:stringData', ...path.slice(1)])) {
    return { why: 'a key dropped from stringData stays in data', remove: [path] };
  }
  if (name === 'serviceAccountName') {
    const alias: Path = [...path.slice(0, -1), 'f:serviceAccount'];
    const hasAlias = valueAt(facts.live, facts.shape, alias) !== undefined;
    if (!hasAlias || placeOf(facts, alias).complete) return undefined;
    return { why: 'the server restores it from its deprecated twin, serviceAccount', remove: [path, alias] };
  }
  if (manifest.kind === 'Service' && ['clusterIP', 'nodePort', 'healthCheckNodePort'].includes(name ?? '')) {
    return { why: 'the server keeps what it has allocated to a Service' };
  }
  return undefined;
}

function removalFix(facts: ObjectFacts, paths: Path[], note?: string): Fix {
  const operations = paths.flatMap((path) => removal(facts, path));
  return {
    title: `Copy the command that really removes ${liveTitleIn(facts, paths[0] ?? [])}`,
    command: kubectlFor(
      facts,
      'patch',
      '--type=json',
      `--patch=${JSON.stringify(operations)}`,
      '--',
      kubectlName(facts),
    ),
    note: ['Run it after applying this file.', note].filter(Boolean).join(' '),
  };
}

/** A JSON Patch goes by index, so it first tests that each list item on the way is still the one meant. */
function removal({ outcome, shape }: ObjectFacts, path: Path): Json[] {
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
