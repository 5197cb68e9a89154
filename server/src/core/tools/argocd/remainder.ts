import { child, isMap, type Json, type JsonObject, type Pointer, put } from '../../json';
import { entryOf } from '../../maps';

/** The removals at and beneath one position, by the keys and indexes of the original. */
interface Cuts {
  isGone: boolean;
  beneath: Map<string | number, Cuts>;
}

/**
 * An object that rules take fields out of, one after another. Each rule sees what the earlier ones left, in which
 * list items have moved up, so this keeps track of where everything was at first.
 */
export class Remainder {
  private readonly cuts: Cuts = { isGone: false, beneath: new Map() };
  private left?: JsonObject;

  constructor(readonly original: JsonObject) {}

  /** The original itself, by identity, until something is removed. */
  get value(): JsonObject {
    return (this.left ??= without(this.original, this.cuts) as JsonObject);
  }

  /** Translates positions in `value` to positions in the original. */
  origins(pointers: readonly Pointer[]): Pointer[] {
    const survivors = new Map<Cuts, number[]>();
    return pointers.map((pointer) => {
      let [value, cuts]: [Json | undefined, Cuts | undefined] = [this.original, this.cuts];
      return pointer.map((step) => {
        if (cuts && Array.isArray(value) && !survivors.has(cuts)) survivors.set(cuts, keptIndexes(value, cuts));
        const key = typeof step === 'number' && cuts ? (survivors.get(cuts)?.[step] ?? step) : step;
        [value, cuts] = [child(value, key), cuts?.beneath.get(key)];
        return key;
      });
    });
  }

  /** Takes positions in the original, as does `isRemoved`. */
  remove(pointers: readonly Pointer[]): void {
    for (const pointer of pointers) {
      pointer.reduce(cutsAt, this.cuts).isGone = true;
      this.left = undefined;
    }
  }

  isRemoved(pointer: Pointer): boolean {
    let cuts: Cuts | undefined = this.cuts;
    return pointer.some((step) => (cuts = cuts?.beneath.get(step))?.isGone);
  }
}

function cutsAt({ beneath }: Cuts, step: string | number): Cuts {
  return entryOf(beneath, step, () => ({ isGone: false, beneath: new Map() }));
}

function keptIndexes(list: readonly Json[], { beneath }: Cuts): number[] {
  return [...list.keys()].filter((index) => !beneath.get(index)?.isGone);
}

function without(value: Json, cuts: Cuts | undefined): Json {
  if (!cuts?.beneath.size) return value;
  if (Array.isArray(value))
    return keptIndexes(value, cuts).map((index) => without(value[index] ?? null, cuts.beneath.get(index)));
  if (!isMap(value)) return value;
  const kept: JsonObject = {};
  for (const [key, field] of Object.entries(value))
    if (!cuts.beneath.get(key)?.isGone) put(kept, key, without(field, cuts.beneath.get(key)));
  return kept;
}
