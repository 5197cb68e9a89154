import { LRUCache } from 'lru-cache';
import { asFailure, Failure } from '../core/failure';
import { equal, type Json, mapAt, omit } from '../core/json';
import { entryOf } from '../core/maps';
import type { KubeObject } from '../core/object';
import { type Inputs, Revision } from '../core/revisions';
import type { Cluster } from './cluster';

/** The objects of a kind: all, those of a namespace, or the one with a name. */
interface Wanted {
  apiVersion: string;
  kind: string;
  namespace?: string;
  name?: string;
}

export type AdmissionPolicies = { policies: KubeObject[]; bindings: KubeObject[] };

const admission = 'admissionregistration.k8s.io/v1';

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

  /** None for a snapshot, or a server that does not say. */
  async minorVersion(inputs: Inputs): Promise<number | undefined> {
    return (await this.answer<number | null>('version', inputs, null, () => this.readMinorVersion())) ?? undefined;
  }

  /** The ValidatingAdmissionPolicies and their bindings. None where they cannot be read. */
  async admissionPolicies(inputs: Inputs): Promise<AdmissionPolicies | undefined> {
    const read = async (): Promise<AdmissionPolicies | null> => {
      // From 1.26 to 1.29 they are a preview, in other API versions.
      const minor = (await this.readMinorVersion()) ?? Infinity;
      if (minor < 30) return minor < 26 ? { policies: [], bindings: [] } : null;
      const bindings = await this.read({ apiVersion: admission, kind: 'ValidatingAdmissionPolicyBinding' });
      const policies =
        bindings.length > 0 ? await this.read({ apiVersion: admission, kind: 'ValidatingAdmissionPolicy' }) : [];
      // A snapshot without any was most likely taken without them.
      if (policies.length === 0 && this.cluster.kind === 'snapshot') return null;
      return { policies, bindings };
    };
    return (await this.answer('admission policies', inputs, null, read)) ?? undefined;
  }

  /** The configurations of what may change an object before it is validated. None where they cannot be read. */
  async mutators(inputs: Inputs): Promise<KubeObject[] | undefined> {
    const read = async (): Promise<KubeObject[] | null> => {
      const hasPolicies = ((await this.readMinorVersion()) ?? 0) >= 36;
      const kinds = ['MutatingWebhookConfiguration', ...(hasPolicies ? ['MutatingAdmissionPolicy'] : [])];
      return (await Promise.all(kinds.map((kind) => this.read({ apiVersion: admission, kind })))).flat();
    };
    return (await this.answer('mutators', inputs, null, read)) ?? undefined;
  }

  /** None where they cannot be read. */
  async objects(wanted: Wanted, inputs: Inputs): Promise<KubeObject[] | undefined> {
    const key = `objects ${JSON.stringify(wanted)}`;
    return (await this.answer<KubeObject[] | null>(key, inputs, null, () => this.read(wanted))) ?? undefined;
  }

  private async readMinorVersion(): Promise<number | null> {
    // Some providers write it as "30+".
    return parseInt((await this.cluster.version())?.minor ?? '', 10) || null;
  }

  /** Without the bookkeeping that changes when nothing else has. */
  private async read({ apiVersion, kind, namespace, name }: Wanted): Promise<KubeObject[]> {
    const resource = await this.cluster.resource(apiVersion, kind);
    const found: (KubeObject | undefined)[] = [];
    if (name) found.push(await this.cluster.get({ resource, namespace, name }));
    else for await (const page of this.cluster.list({ resource, namespace })) found.push(...page);
    return found
      .filter((object) => object !== undefined)
      .map((object) => ({ ...object, metadata: omit(mapAt(object, 'metadata'), 'managedFields', 'resourceVersion') }));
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
