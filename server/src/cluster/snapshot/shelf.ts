import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { KubeObject } from '../../core/object';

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

const pageSize = 1 << 18;

/** The objects of one kind in one version. Parsed, a large dump would fill gigabytes, so they are kept packed. */
export class Shelf {
  namespaced = false;
  private readonly slots = new Map<string, Slot>();
  private readonly handedOut = new WeakMap<Slot, WeakRef<KubeObject>>();
  private filling = { content: [] as string[], size: 0 };
  private unpacked?: { page: Page; lines: string[] };

  constructor(
    readonly apiVersion: string,
    readonly kind: string,
  ) {}

  /** Replaces an earlier object of the same name. */
  add(object: KubeObject, origin: Origin): void {
    const { name = '', namespace } = object.metadata;
    const text = JSON.stringify(object);
    const page = this.filling;
    this.slots.set(keyOf(namespace, name), { name, namespace, origin, page, line: page.content.push(text) - 1 });
    this.namespaced ||= Boolean(namespace);
    page.size += text.length;
    if (page.size < pageSize) return;
    (page as Page).content = Buffer.from(deflateRawSync(page.content.join('\n'), { level: 1 }));
    this.filling = { content: [], size: 0 };
  }

  find(namespace: string | undefined, name?: string): Slot[] {
    if (name !== undefined && (namespace || !this.namespaced)) {
      const slot = this.slots.get(keyOf(namespace, name));
      return slot ? [slot] : [];
    }
    return [...this.slots.values()].filter(
      (slot) => (!namespace || slot.namespace === namespace) && (name === undefined || slot.name === name),
    );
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
}

function keyOf(namespace: string | undefined, name: string): string {
  return `${namespace ?? ''}/${name}`;
}
