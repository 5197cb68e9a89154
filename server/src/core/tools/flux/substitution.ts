import { Failure } from '../../failure';
import type { Pointer } from '../../json';
import { dumpedValue } from '../../manifest/dumped';
import { YamlError } from '../../manifest/yaml-error';
import { annotationOf, isKubeObject, type KubeObject, labelOf } from '../../object';
import { textOf } from '../../values/effects';
import { leavesOf } from '../../values/leaves';
import { envsubst } from './envsubst';
import { fluxPrefix } from './marks';

/** A Kustomization's `postBuild`, read. */
export interface Variables {
  values: ReadonlyMap<string, { text: string; isSecret: boolean }>;
  /** The sources that could not be read, as a noun phrase. They may hold any other variable. */
  unread?: string;
}

export interface Substituted {
  object: KubeObject;
  /** The fields that hold a variable which could not be read. */
  unknown: Pointer[];
  /** What has come into it from a Secret. */
  secrets: string[];
  /** The variables that are used without a default, and that nothing sets. */
  unset: string[];
}

/** It passes for a name, a host and a label's value. */
export const unknownMark = 'kq-unknown';

/** Flux substitutes in an object's YAML and parses that again, so a value can change its type. Throws a Failure. */
export function substituted(object: KubeObject, yaml: string, { values, unread }: Variables): Substituted {
  const result: Substituted = { object, unknown: [], secrets: [], unset: [] };
  const key = `${fluxPrefix}/substitute`;
  const isExempt = [labelOf(object, key), annotationOf(object, key)].includes('disabled');
  if (isExempt || !/\$[{$]/.test(yaml) || (values.size === 0 && !unread)) return result;

  const text = envsubst(yaml, (name, evaluate) => {
    const variable = values.get(name);
    if (!variable && unread) return unknownMark;
    const expanded = evaluate(variable?.text ?? '');
    if (variable?.isSecret && expanded !== '') result.secrets.push(expanded);
    if (!variable && expanded === '') result.unset.push(name);
    return expanded;
  });
  const after = dumpedValue(text);
  if (after instanceof YamlError || !isKubeObject(after))
    throw new Failure(
      'render',
      'This object is no valid YAML once its variables are substituted. See whether a value needs quotes.',
    );

  const leaves = leavesOf(after, 'by-item');
  const isUnknown = (part: unknown): boolean => typeof part === 'string' && part.includes(unknownMark);
  // A short secret cannot be told from other text, so the whole of each field that holds it is hidden.
  const short = result.secrets.filter((secret) => secret.length < 4);
  const written = new Set(leavesOf(object, 'by-item').map(({ value }) => textOf(value)));
  const around = leaves
    .flatMap(({ value }) => textOf(value) ?? [])
    .filter((field) => !written.has(field) && short.some((secret) => field.includes(secret)));
  return {
    ...result,
    object: after,
    secrets: [...result.secrets, ...around],
    unknown: leaves.flatMap(({ pointer, value }) =>
      pointer.some(isUnknown) ? [pointer.slice(0, pointer.findIndex(isUnknown))] : isUnknown(value) ? [pointer] : [],
    ),
  };
}
