import { isMap, type Json, type JsonObject } from '../json';
import { parseStep, type Path, type Step } from './path';

/** Anyone who can write an object can write its managedFields, nested deeply enough to overflow the stack. */
const deepestPath = 500;

/** An immutable set of paths, as a tree. A path can be in the set with or without those beneath it. */
export class FieldSet {
  static readonly empty: FieldSet = new FieldSet(false, new Map());
  static readonly leaf: FieldSet = new FieldSet(true, new Map());

  private serialised?: JsonObject;

  private constructor(
    /** Whether the path that leads here is itself in the set. */
    readonly isMember: boolean,
    /** Never holds an empty set. */
    readonly children: ReadonlyMap<Step, FieldSet>,
  ) {}

  static node(isMember: boolean, children: Iterable<readonly [Step, FieldSet]>): FieldSet {
    const kept = new Map<Step, FieldSet>();
    for (const [step, set] of children) if (!set.isEmpty) kept.set(step, kept.get(step)?.union(set) ?? set);
    if (kept.size > 0) return new FieldSet(isMember, kept);
    return isMember ? FieldSet.leaf : FieldSet.empty;
  }

  static of(paths: Iterable<Path>, depth = 0): FieldSet {
    const groups = new Map<Step, Path[]>();
    let isMember = false;
    for (const path of paths) {
      const step = path[depth];
      if (step === undefined) isMember = true;
      else if (!groups.get(step)?.push(path)) groups.set(step, [path]);
    }
    return FieldSet.node(
      isMember,
      [...groups].map(([step, group]) => [step, FieldSet.of(group, depth + 1)]),
    );
  }

  /** Reads a managedFields entry's `fieldsV1`, passing over whatever is malformed. */
  static fromFieldsV1(fields: Json | undefined): FieldSet {
    const read = (node: Json | undefined, depth: number): FieldSet => {
      if (!isMap(node) || depth > deepestPath) return FieldSet.empty;
      const keys = Object.keys(node);
      if (keys.length === 0) return depth === 0 ? FieldSet.empty : FieldSet.leaf;
      const children: [Step, FieldSet][] = [];
      for (const key of keys) {
        const step = key === '.' ? undefined : parseStep(key);
        if (step) children.push([step, read(node[key], depth + 1)]);
      }
      return FieldSet.node(depth > 0 && '.' in node, children);
    };
    return read(fields, 0);
  }

  toFieldsV1(): JsonObject {
    if (this.serialised) return this.serialised;
    const fields: JsonObject = this.isMember && this.children.size > 0 ? { '.': {} } : {};
    for (const [step, set] of this.children) fields[step] = set.toFieldsV1();
    return (this.serialised = fields);
  }

  get isEmpty(): boolean {
    return !this.isMember && this.children.size === 0;
  }

  child(step: Step): FieldSet {
    return this.children.get(step) ?? FieldSet.empty;
  }

  /** The part of the set at and beneath `path`, relative to it. */
  at(path: Path): FieldSet {
    return path.reduce<FieldSet>((set, step) => set.child(step), this);
  }

  has(path: Path): boolean {
    return this.at(path).isMember;
  }

  /** Whether the set holds `path` or anything beneath it. */
  touches(path: Path): boolean {
    return !this.at(path).isEmpty;
  }

  /** Every member, parents first. */
  paths(prefix: Path = []): Path[] {
    const found: Path[] = [];
    const visit = (set: FieldSet, path: Path): void => {
      if (set.isMember) found.push(path);
      for (const [step, beneath] of set.children) visit(beneath, [...path, step]);
    };
    visit(this, prefix);
    return found;
  }

  /** The members with no member beneath them. */
  leaves(prefix: Path = []): Path[] {
    return this.paths(prefix).filter((path) => this.at(path.slice(prefix.length)).children.size === 0);
  }

  union(other: FieldSet): FieldSet {
    if (this.isEmpty || other.isEmpty) return this.isEmpty ? other : this;
    return FieldSet.node(this.isMember || other.isMember, [...this.children, ...other.children]);
  }

  intersection(other: FieldSet): FieldSet {
    if (this.isEmpty || other.isEmpty) return FieldSet.empty;
    return this.combine(this.isMember && other.isMember, (set, step) => set.intersection(other.child(step)));
  }

  difference(other: FieldSet): FieldSet {
    if (this.isEmpty || other.isEmpty) return this;
    return this.combine(this.isMember && !other.isMember, (set, step) => set.difference(other.child(step)));
  }

  /** Removes the members of `other` and everything beneath them. */
  withoutSubtrees(other: FieldSet): FieldSet {
    if (other.isMember) return FieldSet.empty;
    if (this.isEmpty || other.isEmpty) return this;
    return this.combine(this.isMember, (set, step) => set.withoutSubtrees(other.child(step)));
  }

  /** Shares whatever does not change. */
  private combine(isMember: boolean, each: (set: FieldSet, step: Step) => FieldSet): FieldSet {
    const children: [Step, FieldSet][] = [];
    let isSame = isMember === this.isMember;
    this.children.forEach((set, step) => {
      const next = each(set, step);
      isSame &&= next === set;
      children.push([step, next]);
    });
    return isSame ? this : FieldSet.node(isMember, children);
  }
}
