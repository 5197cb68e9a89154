import { LRUCache } from 'lru-cache';
import { asFailure, Failure } from '../core/failure';
import { equal, type Json } from '../core/json';
import { entryOf } from '../core/maps';
import type { KubeObject } from '../core/object';
import { type Inputs, Revision } from '../core/revisions';
import type { Cluster } from './cluster';

interface Answer {
  value: Promise<Json>;
  revision: Revision;
  /** The count of the routine refresh in which it was last read. */
  readAt: number;
}

/** What bears on an apply, but is not worth a watch. It is advice, so what cannot be read is passed over. */
export class Polled {
  private readonly answers = new LRUCache<string, Answer>({ max: 2000 });

  constructor(
    private readonly cluster: Cluster,
    private readonly routine: Revision,
    private readonly onChange: () => void,
  ) {}

  autoscalersIn(namespace: string, inputs: Inputs): Promise<KubeObject[]> {
    // A snapshot has each autoscaler in the one version that it was dumped in.
    const versions = this.cluster.kind === 'live' ? ['autoscaling/v2'] : ['autoscaling/v2', 'autoscaling/v1'];
    return this.answer<KubeObject[]>(`autoscalers ${namespace}`, inputs, [], async () => {
      const found: KubeObject[] = [];
      for (const apiVersion of versions) {
        const resource = await this.cluster.resource(apiVersion, 'HorizontalPodAutoscaler');
        for await (const page of this.cluster.list({ resource, namespace })) {
          for (const { kind, metadata, spec = null } of page)
            found.push({ apiVersion, kind, metadata: { name: metadata.name ?? '' }, spec });
        }
      }
      return found;
    });
  }

  isNamespaceMissing(name: string, inputs: Inputs): Promise<boolean> {
    return this.answer<boolean>(`namespace ${name}`, inputs, false, async () => {
      return (await this.cluster.get({ resource: await this.cluster.resource('v1', 'Namespace'), name })) === undefined;
    });
  }

  /** Only the first reading is waited for. A later one replaces it when it succeeds. */
  private answer<T extends Json>(key: string, inputs: Inputs, fallback: T, read: () => Promise<T>): Promise<T> {
    const readOr = async (otherwise: Json): Promise<Json> => {
      const value = await read().catch(asFailure);
      return value instanceof Failure ? otherwise : value;
    };
    const now = this.routine.count;
    const answer = entryOf(this.answers, key, () => ({
      value: readOr(fallback),
      revision: new Revision(),
      readAt: now,
    }));
    inputs.add(this.routine);
    inputs.add(answer.revision);
    if (answer.readAt !== now) {
      answer.readAt = now;
      void answer.value.then(async (before) => {
        const after = await readOr(before);
        if (equal(before, after)) return;
        answer.value = Promise.resolve(after);
        answer.revision.advance();
        this.onChange();
      });
    }
    return answer.value as Promise<T>;
  }
}
