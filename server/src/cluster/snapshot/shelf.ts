import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { entryOf } from '../../core/maps';
import { idOf, type KubeObject } from '../../core/object';

/** Where a stored object came from. */
export interface Origin {
  file: string;
  hasManagedFields: boolean;
}

/** Objects as lines of JSON, compressed once there are enough of them. */
interface Page {
  content: string[] | Buffer;
  size: number;
}

export interface Slot {
  name: string;
  namespace?: string;
  origin: Origin;
  page: Page;
  line: number;
}

const pageSize = 1 << 17;

/** The objects of one kind in one version. Parsed, a large dump would fill gigabytes, so they are kept packed. */
export class Shelf {
  private readonly slots = new Map<string, Slot>();
  private readonly byNamespace = new Map<string, Slot[]>();
  private readonly handedOut = new WeakMap<Slot, WeakRef<KubeObject>>();
  private filling = { content: [] as string[], size: 0 };
  private unpacked?: { page: Page; lines: string[] };

  constructor(
    readonly apiVersion: string,
    readonly kind: string,
  ) {}

  /** Replaces an earlier object of the same name, unless only that one has managedFields. */
  add(object: KubeObject, origin: Origin): void {
    const { namespace, name } = idOf(object);
    const key = keyOf(namespace, name);
    const earlier = this.slots.get(key);
    if (earlier?.origin.hasManagedFields && !origin.hasManagedFields) return;
    const place = { origin, ...this.pack(JSON.stringify(object)) };
    if (earlier) Object.assign(earlier, place);
    else this.index(key, place);
  }

  find(namespace: string | undefined, name?: string): readonly Slot[] {
    if (name === undefined) return namespace ? (this.byNamespace.get(namespace) ?? []) : [...this.slots.values()];
    const namespaces = namespace ? [namespace] : [undefined, ...this.byNamespace.keys()];
    return namespaces.flatMap((each) => this.slots.get(keyOf(each, name)) ?? []);
  }

  namespaces(): string[] {
    return [...this.byNamespace.keys()];
  }

  /** The same object, by identity, for as long as anyone holds it. */
  get(slot: Slot): KubeObject {
    const object = this.handedOut.get(slot)?.deref() ?? this.copy(slot);
    this.handedOut.set(slot, new WeakRef(object));
    return object;
  }

  copy({ page, line }: Slot): KubeObject {
    const { content } = page;
    if (this.unpacked?.page !== page)
      this.unpacked = {
        page,
        lines: Array.isArray(content) ? content : inflateRawSync(content).toString().split('\n'),
      };
    return JSON.parse(this.unpacked.lines[line] ?? '') as KubeObject;
  }

  private pack(text: string): Pick<Slot, 'page' | 'line'> {
    const page: Page = this.filling;
    const line = this.filling.content.push(text) - 1;
    page.size += text.length;
    if (page.size >= pageSize) {
      // Copied, because zlib's result is a view of a larger buffer.
      page.content = Buffer.from(deflateRawSync(this.filling.content.join('\n'), { level: 1 }));
      this.filling = { content: [], size: 0 };
    }
    return { page, line };
  }

  private index(key: string, place: Pick<Slot, 'origin' | 'page' | 'line'>): void {
    // The object's own strings may be slices that would keep the file's whole text alive.
    const [namespace, name] = JSON.parse(key) as [string, string];
    const slot = { namespace: namespace || undefined, name, ...place };
    this.slots.set(key, slot);
    if (namespace) entryOf(this.byNamespace, namespace, () => []).push(slot);
  }
}

function keyOf(namespace: string | undefined, name: string): string {
  return JSON.stringify([namespace ?? '', name]);
}
