/** Remembers one result for each key object, for as long as the key lives and the inputs are identical. */
export class Memo<T> {
  private readonly results = new WeakMap<object, { inputs: readonly unknown[]; value: T }>();

  get(key: object, inputs: readonly unknown[], compute: () => T): T {
    const known = this.results.get(key);
    if (known?.inputs.every((input, i) => input === inputs[i])) return known.value;
    const value = compute();
    this.results.set(key, { inputs, value });
    return value;
  }
}
