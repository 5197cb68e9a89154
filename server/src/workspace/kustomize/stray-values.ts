import { mapAt } from '../../core/json';
import type { KubeObject } from '../../core/object';
import { holdsSecrets, isValidKey } from '../../core/secrets';
import { type Cursor, type Source, wordAt } from '../cursor';
import { type Resource, settersOf } from './resource';
import type { Sources } from './sources';

// Kustomize takes any line of an env file, up to its first `=`, for a key. So `KEY: value`, or the second line of a
// PEM block, turns a value into a key, and keys are shown.

const dataFields = ['data', 'stringData'];
const paddingAlone = Buffer.from('=').toString('base64');

export const strayValueAdvice =
  'A key of this Secret may be a part of a value. In YAML, quote the value. In an env file, write one KEY=value to a line, and put a longer value under files.';

/** Where a rendered Secret got a key that may be a value. */
export function strayValueIn(object: KubeObject, resource: Resource, sources: Sources): Cursor | undefined {
  const keys = holdsSecrets(object) ? doubtfulKeysOf(object) : [];
  if (keys.length === 0) return undefined;
  const envFiles = sources.tree.references.filter((one) => one.isEnvFile);
  for (const { path: file } of envFiles) {
    const line = strayLineIn(sources.at(file).source, keys);
    if (line) return line;
  }
  const written = settersOf(resource, object).flatMap(({ content }) =>
    dataFields.flatMap((field) => content?.get(field) ?? []),
  );
  return written.find(hasLoneKey) ?? (keys.every(isValidKey) ? undefined : resource.declaration);
}

/** Those that no server takes, and those with nothing behind them. */
function doubtfulKeysOf(secret: KubeObject): string[] {
  return dataFields
    .flatMap((field) => Object.entries(mapAt(secret, field)))
    .filter(([key, value]) => !isValidKey(key) || !value || value === paddingAlone)
    .map(([key]) => key);
}

/** `KEY=` is merely empty, but `KEY==` is the end of some base64. */
function strayLineIn(envFile: Source, keys: string[]): Cursor | undefined {
  for (const { index, 0: line, 1: key = '' } of envFile.text.matchAll(/^[ \t]*([^=\r\n]+).*/gm)) {
    const isPair = isValidKey(key) && /^[^=]+=(?!=$)/.test(line);
    if (!isPair && keys.includes(key)) return wordAt(envFile, index, line);
  }
  return undefined;
}

/** As in `{key: val,ue}`. */
function hasLoneKey(data: Cursor): boolean {
  const isFlow = data.source.text[data.span.start] === '{';
  return isFlow && data.entries().some(([, { value, span }]) => value === null && span.start === span.end);
}
