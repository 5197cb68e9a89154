/** Named timers, of which each name has at most one pending. */
export class Debouncer {
  private readonly cancellers = new Map<string, () => void>();

  /** Runs `task` after a pause that starts anew with each call. */
  restart(name: string, milliseconds: number, task: () => void): void {
    this.cancellers.get(name)?.();
    const timer = setTimeout(() => this.run(name, task), milliseconds).unref();
    this.cancellers.set(name, () => clearTimeout(timer));
  }

  /** Runs `task` after a pause that later calls do not lengthen. */
  once(name: string, milliseconds: number, task: () => void): void {
    if (!this.isPending(name)) this.restart(name, milliseconds, task);
  }

  /** Runs `task` as soon as the messages already waiting have been read. */
  soon(name: string, task: () => void): void {
    if (this.isPending(name)) return;
    const immediate = setImmediate(() => this.run(name, task));
    this.cancellers.set(name, () => clearImmediate(immediate));
  }

  isPending(name: string): boolean {
    return this.cancellers.has(name);
  }

  dispose(): void {
    for (const cancel of this.cancellers.values()) cancel();
    this.cancellers.clear();
  }

  private run(name: string, task: () => void): void {
    this.cancellers.delete(name);
    task();
  }
}
