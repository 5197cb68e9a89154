/** Remembers one result for each key object, for as long as the key lives and the arguments are identical. */
export class Memo<T> {
  private readonly results = new WeakMap<object, { args: readonly unknown[]; value: T }>();

  get(key: object, args: readonly unknown[], compute: () => T): T {
    const known = this.results.get(key);
    if (known?.args.length === args.length && known.args.every((each, i) => each === args[i])) return known.value;
    const value = compute();
    this.results.set(key, { args, value });
    return value;
  }
}
