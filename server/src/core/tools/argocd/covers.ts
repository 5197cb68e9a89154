import { serverBookkeeping } from '../../fields/bookkeeping';
import { FieldSet } from '../../fields/field-set';
import { managersOf } from '../../fields/managers';
import { followPath, followPointer } from '../../fields/navigate';
import { formatPath, type Path, startsWith } from '../../fields/path';
import { isAtomic, type Shape } from '../../fields/shape';
import { dig, type Json, type Pointer } from '../../json';
import { groupOf, idOf, type KubeObject } from '../../object';
import { isShowable } from '../../secrets';
import { Remainder } from './remainder';
import type { Matcher, Rule, Target } from './rules';

/** A part of a live object. */
export interface Field {
  /** For a position inside an atomic value, the path of the whole, and `inner` leads on from there. */
  path: Path;
  inner: Pointer;
  /** Left out where it may not be shown. */
  value?: Json;
}

/** What one manager, pointer or jq expression hides of one object. */
export interface Cover {
  rule: Rule;
  matcher: Matcher;
  fields: Field[];
  /** The same in the manifest, where there is one. */
  written: Pointer[];
  /** Why Argo CD passes over it for this object. */
  problem?: string;
}

export function targetOf(object: KubeObject): Target {
  return { ...idOf(object), group: groupOf(object.apiVersion) };
}

export function fieldAt(live: KubeObject, shape: Shape, pointer: Pointer): Field {
  const { path } = followPointer(live, shape, pointer);
  const value = isShowable(live, path) ? dig(live, ...pointer) : undefined;
  return { path, inner: pointer.slice(path.length), value };
}

/** `.spec.rules[0].host`. */
export function fieldText({ path, inner }: Field): string {
  return formatPath(path) + inner.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
}

/** The values that a manager owns, whatever its operation or subresource. Status is ignored without any rule. */
export function valuesOwnedBy(name: string, live: KubeObject, shape: Shape): Path[] {
  return managersOf(live)
    .filter((manager) => manager.name === name)
    .reduce((all, { fields }) => all.union(fields), FieldSet.empty)
    .withoutSubtrees(serverBookkeeping)
    .paths()
    .filter((path) => {
      const reach = followPath(live, shape, path);
      return reach.complete && isAtomic(reach.shape, reach.value);
    });
}

/** The covers that hide a whole field, given by its path and by its position in the manifest. */
export function coversOver(covers: readonly Cover[], path: Path, pointer: Pointer): Cover[] {
  return covers.filter(
    ({ fields, written }) =>
      written.some((outer) => startsWith(pointer, outer)) ||
      fields.some((field) => field.inner.length === 0 && startsWith(path, field.path)),
  );
}

/** `jsonPointers: /spec/replicas`, on one line. */
export function matcherText({ type, text }: Matcher): string {
  return `${type}: ${text.trim().replace(/\s*\n\s*/g, ' ')}`;
}

/** The two sides that Argo CD compares, less what the rules hide. */
export interface Coverage {
  covers: Cover[];
  live: Remainder;
  manifest?: Remainder;
}
