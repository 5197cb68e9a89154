import fc from 'fast-check';
import { child, dig, isMap, put } from '../../../server/src/core/json';
import { oneOf, struct, usually } from './arbitraries';
import { metadata } from './builtin-kinds';

const weighted = (...choices) => fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));

/** A change to one place in an object. `at` picks the place among all that it has. */
const edit = (...hows: string[]) => struct({ how: oneOf(...hows), at: fc.nat(9999) });
const removal = edit('drop');
const mischief = edit('null', 'null', 'null', 'empty', 'empty', 'empty', 'reverse', 'repeat', 'retype', 'misspell');
const edits = weighted(
  [6, fc.constant([])],
  [2, fc.array(removal, { minLength: 1, maxLength: 2 })],
  [3, fc.array(mischief, { minLength: 1, maxLength: 2 })],
);

/** Histories of one object, as steps that `play` understands. */
export function histories({ versions, scales, status }) {
  const manifest = oneOf(
    ...Object.entries(versions).map(([apiVersion, body]) =>
      fc.tuple(body, metadata).map(([fields, metadata]) => ({ apiVersion, metadata, ...fields })),
    ),
  );
  const applier = oneOf('gitops', 'gitops', 'hotfix', 'kubectl');
  const updater = oneOf('editor', 'operator', 'gitops');
  const force = fc.boolean();
  const grafts = fc.array(edit('graft', 'graft', 'drop'), { minLength: 1, maxLength: 4 });

  const apply = struct({ op: 'apply', manager: applier, force, manifest, edits });
  const replace = struct({ op: 'replace', manager: updater, manifest, edits, asClientSide: fc.boolean() });
  const step = weighted(
    [8, apply],
    [3, struct({ op: 'apply-part', manager: oneOf('hotfix', 'mesh'), force, manifest, at: fc.nat(9999) })],
    [
      6,
      struct({
        op: 'apply-again',
        manager: usually(applier, 'mesh'),
        force,
        manifest,
        edits: oneOf(edits, grafts, grafts),
      }),
    ],
    [4, struct({ op: 'update', manager: updater, manifest, edits: usually(grafts, edits) })],
    [1, replace],
    [1, oneOf(struct({ op: 'paste', manager: applier, force, keep: fc.nat(7), manifest }), struct({ op: 'forget' }))],
    [scales ? 2 : 0, struct({ op: 'scale', replicas: fc.nat(3) })],
    [status ? 1 : 0, struct({ op: 'report', status })],
  );
  const steps = fc.tuple(weighted([3, apply], [1, replace]), fc.array(step, { minLength: 3, maxLength: 9 }));
  return fc.noBias(steps.map(([first, rest]) => [first, ...rest]));
}

/** Every place in an object but those that say which object it is. */
export function places(value, pointer = []) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((name) => {
    const place = [...pointer, Array.isArray(value) ? Number(name) : name];
    const text = place.join('.');
    if (/^(apiVersion|kind|metadata\.(name|namespace|uid|resourceVersion|creationTimestamp|managedFields))$/.test(text))
      return [];
    return [...(text === 'metadata' ? [] : [place]), ...places(value[name], place)];
  });
}

const copy = (value) => JSON.parse(JSON.stringify(value));

/** @param donor Where a `graft` takes its value from. */
export function edited(original, changes, donor) {
  const object = copy(original);
  for (const { how, at } of changes) {
    const hasParent = (place) => {
      const parent = dig(object, ...place.slice(0, -1));
      return typeof place.at(-1) === 'number' ? Array.isArray(parent) : isMap(parent);
    };
    const candidates = how === 'graft' ? places(donor).filter(hasParent) : places(object);
    if (candidates.length === 0) continue;
    const place = candidates[at % candidates.length];
    const [parent, key] = [dig(object, ...place.slice(0, -1)), place.at(-1)];
    const value = child(parent, key);
    const set = (next) => (Array.isArray(parent) ? parent.splice(key, 1, next) : put(parent, key, next));

    if (how === 'graft') set(copy(dig(donor, ...place)));
    else if (how === 'drop' && Array.isArray(parent)) parent.splice(key, 1);
    else if (how === 'drop') delete parent[key];
    else if (how === 'null') set(null);
    else if (how === 'empty')
      set(Array.isArray(value) ? [] : isMap(value) ? {} : ({ string: '', number: 0 }[typeof value] ?? false));
    else if (how === 'retype') set([7, 'x', true, 1.5, ['x'], { x: 'y' }][at % 6]);
    else if (how === 'misspell' && isMap(parent)) parent.replica = 3;
    else if (Array.isArray(value) && how === 'reverse') value.reverse();
    else if (Array.isArray(value) && how === 'repeat') value.push(...copy(value.slice(0, 1)));
  }
  return object;
}

/** Just one place of an object, with the way to it: what a tool that manages a single field applies. */
export function partOf(object, at: number) {
  const candidates = places(object);
  const narrow = (value, [key, ...rest]) => {
    if (key === undefined) return value;
    if (Array.isArray(value)) return [narrow(value[key], rest)];
    const identity = ['name', 'id', 'uid', 'port', 'containerPort', 'protocol'].filter((name) => name in value);
    return Object.fromEntries([...identity.map((name) => [name, value[name]]), [key, narrow(value[key], rest)]]);
  };
  const { apiVersion, kind, metadata } = object;
  return {
    apiVersion,
    kind,
    metadata: { name: metadata.name },
    ...narrow(object, candidates[at % candidates.length] ?? []),
  };
}
