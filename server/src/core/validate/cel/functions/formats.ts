import { Optional } from '@marcbachmann/cel-js';
import { formatNamed } from '../../notations/formats';
import { isDnsLabel, isLabelValue, isLetterLabel, isQualifiedName, isSubdomain } from '../../notations/names';
import { lazyMap } from '../from-json';
import type { Functions } from '../run';
import { decided, Opaque, type Value } from '../values';

type Test = (text: string) => boolean;

export class NamedFormat extends Opaque {
  constructor(
    readonly identity: string,
    readonly test: Test,
  ) {
    super();
  }
}

/** The server's complaints about a text, whose number and wording are not known here. */
const complaints = lazyMap(() => decided<Value>(undefined));

/** The beginning of a generated name may end in a dash, which the server takes for a letter along with what precedes it. */
function asPrefix(test: Test): Test {
  return (text) => test(text.replace(/.-$/s, 'a'));
}

function asInSchemas(name: string): [string, Test] {
  return [name, (text) => decided(formatNamed(name)).test(text)];
}

const tests: Record<string, Test> = {
  dns1123Label: isDnsLabel,
  dns1123Subdomain: isSubdomain,
  dns1035Label: isLetterLabel,
  dns1123LabelPrefix: asPrefix(isDnsLabel),
  dns1123SubdomainPrefix: asPrefix(isSubdomain),
  dns1035LabelPrefix: asPrefix(isLetterLabel),
  qualifiedName: isQualifiedName,
  labelValue: isLabelValue,
  ...Object.fromEntries(['uri', 'uuid', 'byte', 'date', 'datetime'].map(asInSchemas)),
};

const named = new Map(Object.entries(tests).map(([name, test]) => [name, new NamedFormat(name, test)]));

export const formats: Functions = {
  ...Object.fromEntries([...named].map(([name, format]) => [`format_${name}()`, () => format])),
  'format_named(string)': (name: string) => Optional.of(decided(named.get(name))),
  'NamedFormat.validate(string)': ({ test }: NamedFormat, text: string) =>
    Optional.of(test(text) ? undefined : complaints),
};
