import type { Cluster } from '../cluster/cluster';
import { asFailure, Failure } from '../core/failure';
import { equal, type Json } from '../core/json';
import { entryOf } from '../core/maps';
import type { KubeObject } from '../core/object';

/** What else in a namespace bears on an apply. It is advice, so what cannot be read is passed over. */
export class Surroundings {
  private readonly answers = new Map<string, { value: Promise<Json>; isOutdated: boolean }>();

  constructor(
    private readonly cluster: Cluster,
    private readonly onChange: () => void,
  ) {}

  autoscalersIn(namespace: string): Promise<KubeObject[]> {
    // A snapshot has each autoscaler in the one version that it was dumped in.
    const versions = this.cluster.kind === 'live' ? ['autoscaling/v2'] : ['autoscaling/v2', 'autoscaling/v1'];
    return this.answer<KubeObject[]>(`autoscalers ${namespace}`, [], async () => {
      const found: KubeObject[] = [];
      for (const apiVersion of versions) {
        const resource = await this.cluster.resource(apiVersion, 'HorizontalPodAutoscaler');
        for await (const page of this.cluster.list({ resource, namespace })) {
          found.push(
            ...page.map(({ kind, metadata: { name = '' }, spec = null }) => ({
              apiVersion,
              kind,
              metadata: { name },
              spec,
            })),
          );
        }
      }
      return found;
    });
  }

  isNamespaceMissing(name: string): Promise<boolean> {
    return this.answer<boolean>(`namespace ${name}`, false, async () => {
      return (await this.cluster.get({ resource: await this.cluster.resource('v1', 'Namespace'), name })) === undefined;
    });
  }

  expire(): void {
    for (const answer of this.answers.values()) answer.isOutdated = true;
  }

  /** Only the first reading is waited for. A later one replaces it when it succeeds. */
  private answer<T extends Json>(key: string, fallback: T, read: () => Promise<T>): Promise<T> {
    const readOr = async (otherwise: Json): Promise<Json> => {
      const value = await read().catch(asFailure);
      return value instanceof Failure ? otherwise : value;
    };
    const answer = entryOf(this.answers, key, () => ({ value: readOr(fallback), isOutdated: false }));
    if (answer.isOutdated) {
      answer.isOutdated = false;
      void answer.value.then(async (before) => {
        const after = await readOr(before);
        if (equal(before, after)) return;
        answer.value = Promise.resolve(after);
        this.onChange();
      });
    }
    return answer.value as Promise<T>;
  }
}
