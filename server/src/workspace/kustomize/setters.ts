import { child, dig, equal, isMap, type Json, type Pointer } from '../../core/json';
import type { Manifest, Span } from '../../core/manifest/manifest';
import type { Location } from '../../core/sets/rendered';
import type { Cursor } from '../cursor';

/** Text that writes one part of a rendered object: a base, a patch, an `images` entry, a generator's literal. */
export interface Setter {
  /** The part that it writes. */
  to: Pointer;
  /** The line that stands for that part. */
  line: Cursor;
  /** All of its text, which answers hovers. */
  entry: Cursor;
  /** What it writes there, where that is spelled out as YAML. */
  content?: Cursor | undefined;
  /** The same content, where it can be edited as a manifest. */
  manifest?: Manifest | undefined;
  removes?: boolean;
}

/** How far one setter's text follows a pointer. */
interface Trail {
  setter: Setter;
  at: Cursor;
  /** How many steps of the pointer it spells out. */
  depth: number;
  /** Those steps, with list indexes as in the setter's own text. */
  steps: Pointer;
  value: Json | undefined;
  removes: boolean;
}

/** These name the object. A patch only repeats them to find its target. */
const identity = new Set(['', 'apiVersion', 'kind', 'metadata', 'metadata.name']);

/** `setters` are in the order in which kustomize applies them. */
export function locateField(object: Json, setters: readonly Setter[], pointer: Pointer): Location | undefined {
  const trails = setters.flatMap((setter) => follow(setter, object, pointer) ?? []);
  const trail = isIdentity(pointer) ? trails[0] : choose(trails, object, pointer);
  return trail && locationOf(trail, pointer);
}

/** The lines that spell out a field besides the one that decides it, in the same order. */
export function overruledLines(object: Json, setters: readonly Setter[], pointer: Pointer): Location[] {
  if (isIdentity(pointer)) return [];
  const trails = setters.flatMap((setter) => follow(setter, object, pointer) ?? []);
  const chosen = choose(trails, object, pointer);
  const placeOf = ({ at }: Trail) => `${at.anchor.start} ${at.source.file}`;
  const others = new Map(trails.filter(({ depth }) => depth === pointer.length).map((one) => [placeOf(one), one]));
  if (chosen) others.delete(placeOf(chosen));
  return [...others.values()].map((trail) => locationOf(trail, pointer));
}

function isIdentity(pointer: Pointer): boolean {
  return identity.has(pointer.join('.'));
}

function locationOf(trail: Trail, pointer: Pointer): Location {
  const { setter, at, depth, steps } = trail;
  const location = { ...at.source, anchor: at.anchor };
  if (!setter.manifest) return location;
  const [next, ...rest] = pointer.slice(depth);
  const tail = next === undefined ? [] : [typeof next === 'number' ? at.items().length : next, ...rest];
  return { ...location, manifest: setter.manifest, pointer: [...steps, ...tail] };
}

export function fieldsAt(
  object: Json,
  setters: readonly Setter[],
  file: string,
  offset: number,
): { pointer: Pointer; span: Span }[] {
  return setters.flatMap(({ to, entry, content }) => {
    if (entry.source.file !== file) return [];
    const { anchor } = entry;
    const inEntry = entry.pointerAt(offset) ?? (anchor.start <= offset && offset <= anchor.end && { span: anchor });
    if (!inEntry) return [];
    const inContent = content?.pointerAt(offset);
    if (!content || !inContent) return [{ pointer: to, span: inEntry.span }];
    const below = asRendered(inContent.pointer, content.value, dig(object, ...to));
    return below ? [{ pointer: [...to, ...below], span: inContent.span }] : [];
  });
}

function choose(trails: Trail[], object: Json, pointer: Pointer): Trail | undefined {
  const depth = trails.reduce((deepest, trail) => Math.max(deepest, trail.depth), 0);
  const deepest = trails.filter((trail) => trail.depth === depth);
  const rendered = dig(object, ...pointer.slice(0, depth));
  if (rendered === undefined) return deepest.findLast(({ removes }) => removes) ?? deepest.at(-1);
  const writers = deepest.filter(({ removes }) => !removes || rendered === null);
  // Patches pass through a map on their way to a field: it belongs to whoever introduced it.
  if (depth < pointer.length || isMap(rendered))
    return writers.findLast(({ setter }) => replaces(setter, depth)) ?? writers[0];
  const exact = writers.findLast(({ value }) => value === undefined || equal(value, rendered));
  return exact ?? (Array.isArray(rendered) ? writers[0] : writers.at(-1));
}

/** Whether it is a JSON patch that writes the whole of the part at this depth. */
function replaces({ entry, to }: Setter, depth: number): boolean {
  return entry.get('op') !== undefined && to.length <= depth;
}

function follow(setter: Setter, object: Json, pointer: Pointer): Trail | undefined {
  if (!setter.to.every((step, i) => step === pointer[i])) return undefined;
  const steps: (string | number)[] = [];
  let at = setter.content;
  let rendered = dig(object, ...setter.to);
  for (const step of pointer.slice(setter.to.length)) {
    const own = typeof step === 'number' ? sourceIndex(rendered, step, at?.value) : step;
    const next = own === undefined ? undefined : at?.get(own);
    if (own === undefined || !next) break;
    steps.push(own);
    at = next;
    rendered = child(rendered, step);
  }
  return {
    setter,
    at: at && steps.length > 0 ? at : setter.line,
    depth: setter.to.length + steps.length,
    steps,
    value: at?.value,
    removes: setter.removes === true || at?.value === null || at?.get('$patch')?.string === 'delete',
  };
}

function asRendered(pointer: Pointer, source: Json | undefined, rendered: Json | undefined): Pointer | undefined {
  const [step, ...rest] = pointer;
  if (step === undefined) return [];
  const own = typeof step === 'number' ? renderedIndex(rendered, step, source) : step;
  const below = own === undefined ? undefined : asRendered(rest, child(source, step), child(rendered, own));
  return own === undefined || !below ? undefined : [own, ...below];
}

function renderedIndex(rendered: Json | undefined, index: number, source: Json | undefined): number | undefined {
  if (!Array.isArray(rendered)) return undefined;
  const found = rendered.findIndex((_, candidate) => sourceIndex(rendered, candidate, source) === index);
  return found < 0 ? undefined : found;
}

/** The fields by which Kubernetes merges list items, the more telling first. */
export const mergeKeys = [
  'mountPath',
  'devicePath',
  'containerPort',
  'port',
  'name',
  'ip',
  'topologyKey',
  'uid',
  'type',
];

/** Which item of a source's list became a rendered item. Patches add, drop and reorder them. */
export function sourceIndex(rendered: Json | undefined, index: number, source: Json | undefined): number | undefined {
  if (!Array.isArray(rendered) || !Array.isArray(source)) return undefined;
  const item = rendered[index];
  if (item === undefined) return undefined;
  if (equal(source[index], item)) return index;
  const key = mergeKeys.find((name) => child(item, name) !== undefined);
  const identify = (one: Json | undefined) => (key === undefined ? one : child(one, key));
  const protocol = (one: Json | undefined) => child(one, 'protocol') ?? 'TCP';
  const isItem = (one: Json) => equal(identify(one), identify(item));
  const exact = source.findIndex((one) => isItem(one) && protocol(one) === protocol(item));
  const found = exact < 0 ? source.findIndex(isItem) : exact;
  if (found >= 0) return found;
  // An item that was changed in place, such as a reference that took a name prefix.
  const isElsewhere = rendered.some((one) => equal(identify(one), identify(source[index])));
  return source.length === rendered.length && !isElsewhere ? index : undefined;
}
