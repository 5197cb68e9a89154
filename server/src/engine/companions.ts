import type { Rejection } from '../core/apply/outcome';
import { isAutoscaler } from '../core/autoscalers';
import { shapeFromCrd } from '../core/fields/crd';
import type { Shape } from '../core/fields/shape';
import { stringAt } from '../core/json';
import { groupKindOf, groupOf, type KubeObject } from '../core/object';

/** Only files that mention one of these kinds can matter as companions. */
export const companionKinds =
  /\b(Namespace|CustomResourceDefinition|HorizontalPodAutoscaler|ServiceAccount|PriorityClass|RuntimeClass|(Cluster)?Role)\b/;

const shapes = new WeakMap<KubeObject, Map<string, Shape | undefined>>();

/** What the same set of files brings along: namespaces and CRDs that will exist by then, and autoscalers. */
export class Companions {
  private readonly namespaces = new Set<string | undefined>();
  private readonly definitions = new Map<string, KubeObject>();
  private readonly autoscalers: KubeObject[] = [];
  private readonly prerequisites: KubeObject[] = [];

  readonly objects: readonly KubeObject[];

  constructor(objects: Iterable<KubeObject>) {
    this.objects = [...objects];
    for (const object of this.objects) {
      const kind = groupKindOf(object);
      if (kind === 'Namespace') this.namespaces.add(object.metadata.name);
      else if (isAutoscaler(object)) this.autoscalers.push(object);
      else if (kind === 'CustomResourceDefinition.apiextensions.k8s.io') {
        this.definitions.set(
          `${stringAt(object, 'spec', 'names', 'kind') ?? ''}.${stringAt(object, 'spec', 'group') ?? ''}`,
          object,
        );
      } else if (companionKinds.test(object.kind)) this.prerequisites.push(object);
    }
  }

  createsNamespace(name: string): boolean {
    return this.namespaces.has(name);
  }

  /** Whether the server refused for want of something that these files create, such as a Pod's ServiceAccount. */
  supplies({ message }: Rejection): boolean {
    if (!/not found|was found/.test(message)) return false;
    const words = new Set(message.toLowerCase().split(/[\s"/]+/));
    return this.prerequisites.some(
      ({ kind, metadata }) => message.toLowerCase().includes(kind.toLowerCase()) && words.has(metadata.name ?? ''),
    );
  }

  /** The schema and scope that a CRD among the files gives to an object's kind. */
  definitionOf(object: KubeObject): { shape: Shape; namespaced: boolean } | undefined {
    const crd = this.definitions.get(groupKindOf(object));
    if (!crd) return undefined;
    const version = object.apiVersion.slice(groupOf(object.apiVersion).length + 1);
    const versions = shapes.get(crd) ?? new Map<string, Shape | undefined>();
    shapes.set(crd, versions);
    if (!versions.has(version)) versions.set(version, shapeFromCrd(crd, version));
    const shape = versions.get(version);
    return shape && { shape, namespaced: stringAt(crd, 'spec', 'scope') !== 'Cluster' };
  }

  autoscalersIn(namespace: string, defaultNamespace: string): KubeObject[] {
    return this.autoscalers.filter(({ metadata }) => (metadata.namespace ?? defaultNamespace) === namespace);
  }
}
