import { followPath } from '../../fields/navigate';
import { fieldName, itemKeys, type Path } from '../../fields/path';
import type { Shape } from '../../fields/shape';
import { child, type Json, type JsonObject, listAt, mapAt } from '../../json';
import { jsonPointerTo } from '../../json-pointer';
import type { KubeObject } from '../../object';
import { targetOf } from './covers';
import { type Matcher, respectOption, rulesIn } from './rules';

/** What to ignore of one object. */
export interface Addition {
  type: Matcher['type'];
  texts: readonly string[];
}

/** A JSON pointer, or where a list is on the way, a jq expression, which does not depend on the items' order. */
export function ignoringPath(manifest: KubeObject, shape: Shape, path: Path): Addition {
  const names = path.flatMap((step) => fieldName(step) ?? []);
  if (names.length === path.length) return { type: 'jsonPointers', texts: [jsonPointerTo(names)] };
  const parts = path.map((step, depth) => {
    const name = fieldName(step);
    if (name !== undefined) return jqField(name);
    if (step.startsWith('i:')) return `[${step.slice(2)}]`;
    const item = followPath(manifest, shape, path.slice(0, depth + 1));
    // A key that the file leaves to its default would select nothing on that side.
    const tests = Object.entries(itemKeys(step) ?? {})
      .filter(([key]) => !item.complete || child(item.value, key) !== undefined)
      .map(([key, value]) => `${jqField(key)} == ${JSON.stringify(value)}`);
    return `[]? | select(${tests.join(' and ') || `. == ${step.slice(2)}`})`;
  });
  return { type: 'jqPathExpressions', texts: [parts.join('')] };
}

function jqField(name: string): string {
  return `.${/^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name)}`;
}

/** An Application's spec with RespectIgnoreDifferences, and with an addition to its rule for one object. */
export function amendedSpec(application: KubeObject | undefined, object: KubeObject, addition?: Addition): JsonObject {
  const spec = mapAt(application, 'spec');
  const options = listAt(spec, 'syncPolicy', 'syncOptions').map((option) =>
    option === 'RespectIgnoreDifferences=false' ? respectOption : option,
  );
  const syncOptions = options.includes(respectOption) ? options : [...options, respectOption];
  return {
    ...spec,
    ...(addition && { ignoreDifferences: withAddition(application, object, addition) }),
    syncPolicy: { ...mapAt(spec, 'syncPolicy'), syncOptions },
  };
}

function withAddition(application: KubeObject | undefined, object: KubeObject, { type, texts }: Addition): Json[] {
  const { group, kind, name, namespace } = targetOf(object);
  const entries = listAt(application, 'spec', 'ignoreDifferences');
  const index = rulesIn(application).findIndex(
    (rule) => rule.group === group && rule.kind === kind && rule.name === name && rule.namespace === namespace,
  );
  if (index < 0)
    return [...entries, { ...(group && { group }), kind, name, ...(namespace && { namespace }), [type]: [...texts] }];
  const present = listAt(entries, index, type);
  const added = texts.filter((text) => !present.includes(text));
  return entries.with(index, { ...mapAt(entries, index), [type]: [...present, ...added] });
}
