import type { FieldSet } from '../fields/field-set';
import type { Manager } from '../fields/managers';
import { partsOf } from '../fields/navigate';
import type { Path } from '../fields/path';
import type { Shape } from '../fields/shape';
import { storedManagers, storedPath } from '../fields/string-data';
import type { Json, Pointer } from '../json';
import type { Comparison } from './field-report';

/** A part of a file's object, with the managers that own it in the live one. */
export interface Attribution {
  path: Path;
  pointer: Pointer;
  /** For a parent, those that all its parts have in common. */
  owners: Manager[];
  /** Who owns the part itself, whatever it holds. Those who add a list item do, and an Update that adds a map. */
  holders: Manager[];
  /** Whether everything beneath has just these owners. */
  isUniform: boolean;
  parts: Attribution[];
}

export function attribute({ manifest, live, shape }: Comparison): Attribution {
  type Holding = readonly [Manager, FieldSet];

  const visit = (value: Json, here: Shape, path: Path, pointer: Pointer, holdings: Holding[]): Attribution => {
    const parts = [...partsOf(value, here)]
      .filter(([step]) => !(step === 'f:managedFields' && path.length === 1))
      .map(([step, part]) => {
        const partPath = storedPath(manifest, [...path, step]);
        const beneath = holdings.map(([manager, set]): Holding => [manager, set.child(partPath.at(-1) ?? step)]);
        return visit(
          part.value,
          part.shape,
          partPath,
          [...pointer, part.key],
          beneath.filter(([, set]) => !set.isEmpty),
        );
      });
    const holders = holdings.filter(([, set]) => set.isMember).map(([manager]) => manager);
    const [first] = parts;
    if (!first) return { path, pointer, owners: holders, holders, isUniform: true, parts };
    const owners = first.owners.filter((owner) => parts.every((part) => part.owners.includes(owner)));
    const isUniform = parts.every((part) => part.isUniform && part.owners.length === owners.length);
    return { path, pointer, owners, holders, isUniform, parts };
  };

  return visit(
    manifest,
    shape,
    [],
    [],
    storedManagers(live).map((manager) => [manager, manager.fields]),
  );
}

/** The owned values, one by one. */
export function leavesOf(attribution: Attribution): Attribution[] {
  return attribution.parts.length === 0 ? [attribution] : attribution.parts.flatMap(leavesOf);
}

/** The maps and lists, each with its holders as its owners, or else with the owners of all that it holds. */
export function parentsOf(attribution: Attribution): Attribution[] {
  const { holders, owners, parts } = attribution;
  if (parts.length === 0) return [];
  return [{ ...attribution, owners: holders.length > 0 ? holders : owners }, ...parts.flatMap(parentsOf)];
}

/** The largest subtrees that have the same owners throughout. */
export function subtreesOf(attribution: Attribution): Attribution[] {
  return attribution.isUniform ? [attribution] : attribution.parts.flatMap(subtreesOf);
}
