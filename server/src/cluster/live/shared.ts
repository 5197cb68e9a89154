/** One answer for all who ask: concurrent callers share a load, a result is kept, and a failure is not. */
export class Shared<T> {
  private loaded?: { value: T; at: number };
  private loading?: Promise<T>;

  constructor(private readonly load: () => Promise<T>) {}

  get last(): T | undefined {
    return this.loaded?.value;
  }

  get(maxAge = Infinity): Promise<T> {
    if (this.loaded && Date.now() - this.loaded.at < maxAge) return Promise.resolve(this.loaded.value);
    this.loading ??= this.load()
      .then((value) => {
        this.loaded = { value, at: Date.now() };
        return value;
      })
      .finally(() => (this.loading = undefined));
    return this.loading;
  }
}
