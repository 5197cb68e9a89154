import { FAILSAFE_SCHEMA, load, Type } from 'js-yaml';
import type { Json } from '../json';
import { limits } from './limits';
import { parseWhole } from './parse-whole';
import { plainValue } from './scalars';
import { YamlError } from './yaml-error';

/** What may be an alias, a tag or a colon before a bracket, and the line breaks that only kubectl knows. */
const unusualSyntax = /(?:^|[-:?,[{])[ \t]*[*!][\w!-]|\w:[,\]}]|[\u0085\u2028\u2029]|\r\r/m;

const typedScalar = new Type('!typed', {
  kind: 'scalar',
  resolve: (source: string) => source === '<<' || plainValue(source) !== source,
  construct(source: string) {
    const value = plainValue(source);
    // js-yaml would misname such a key: it turns the value back into text.
    if (source === '<<' || String(value) !== source) throw new Error('kubectl does not print this');
    return value;
  },
});

const options = { schema: FAILSAFE_SCHEMA.extend({ implicit: [typedScalar] }), json: true, maxDepth: limits.nesting };

/**
 * The value of YAML that kubectl has printed. js-yaml reads that twenty times as fast as `yaml` does, but keeps no
 * places, and differs from kubectl on much that people write. So whatever is unusual goes the slow way.
 */
export function dumpedValue(text: string): Json | YamlError {
  const quick = unusualSyntax.test(text) ? undefined : quickValue(text);
  if (quick !== undefined) return quick;
  const node = parseWhole(text, false);
  return node instanceof YamlError ? node : node.value;
}

function quickValue(text: string): Json | undefined {
  try {
    return load(text, options) as Json | undefined;
  } catch {
    return undefined;
  }
}
