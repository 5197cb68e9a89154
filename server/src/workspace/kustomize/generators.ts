import path from 'node:path';
import { dig } from '../../core/json';
import type { KubeObject } from '../../core/object';
import { type Cursor, type Source, wordAt } from '../cursor';
import type { Setter } from './setters';
import { commonPairs } from './transforms';

/** What a `configMapGenerator` or `secretGenerator` entry writes. `envFiles` are those that it names. */
export function generatedFields(generator: Cursor, envFiles: Source[], object: KubeObject): Setter[] {
  const keyed = (key: string, line: Cursor, entry = line): Setter => {
    const field = dig(object, 'binaryData', key) === undefined ? 'data' : 'binaryData';
    return { to: [field, key], line, entry };
  };
  // Only the key of a `KEY=value` is underlined: the value may be a Secret's.
  const literals = generator.items('literals').map((item) => {
    const [key = ''] = item.string?.split('=') ?? [];
    const start = item.source.text.indexOf(key, item.span.start);
    return keyed(key, start >= 0 && start < item.span.end ? wordAt(item.source, start, key) : item, item);
  });
  const files = generator
    .items('files')
    .map((item) => keyed(path.posix.basename(item.string?.split('=')[0] ?? ''), item));
  const variables = envFiles.flatMap((source) =>
    Array.from(source.text.matchAll(/^([ \t]*)([\w.-]+)(?==|\s*$)/gm), ({ index, 1: indent = '', 2: key = '' }) =>
      keyed(key, wordAt(source, index + indent.length, key)),
    ),
  );
  const [name, type] = [generator.get('name') ?? generator, generator.get('type')];
  return [
    { to: [], line: name, entry: name },
    ...(type ? [{ to: ['type'], line: type, entry: type }] : []),
    ...variables,
    ...literals,
    ...files,
    ...generatorOptions(generator.get('options'), object),
  ];
}

export function generatorOptions(options: Cursor | undefined, object: KubeObject): Setter[] {
  return ['labels', 'annotations'].flatMap((field) => commonPairs(options?.get(field), object, [['metadata', field]]));
}
