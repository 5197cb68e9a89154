import type { Cluster } from '../cluster/cluster';
import { asFailure, Failure } from '../core/failure';
import type { KubeObject } from '../core/object';
import { once } from '../workspace/once';

/** What else in a namespace bears on an apply. It is advice, so what cannot be read is passed over. */
export class Surroundings {
  private readonly autoscalers = new Map<string, Promise<KubeObject[]>>();
  private readonly missing = new Map<string, Promise<boolean>>();

  constructor(private readonly cluster: Cluster) {}

  autoscalersIn(namespace: string): Promise<KubeObject[]> {
    return remember(this.autoscalers, namespace, [], async () => {
      const found: KubeObject[] = [];
      // A snapshot has each autoscaler in the one version that it was dumped in.
      for (const apiVersion of this.cluster.kind === 'live'
        ? ['autoscaling/v2']
        : ['autoscaling/v2', 'autoscaling/v1']) {
        const resource = await this.cluster.resource(apiVersion, 'HorizontalPodAutoscaler');
        for await (const page of this.cluster.list({ resource, namespace })) found.push(...page);
      }
      return found;
    });
  }

  isNamespaceMissing(name: string): Promise<boolean> {
    return remember(this.missing, name, false, async () => {
      if (this.cluster.kind === 'snapshot') return false;
      return (await this.cluster.get({ resource: await this.cluster.resource('v1', 'Namespace'), name })) === undefined;
    });
  }

  forget(): void {
    this.autoscalers.clear();
    this.missing.clear();
  }
}

function remember<T>(cache: Map<string, Promise<T>>, key: string, fallback: T, read: () => Promise<T>): Promise<T> {
  return once(cache, key, async () => {
    const answer = await read().catch(asFailure);
    return answer instanceof Failure ? fallback : answer;
  });
}
