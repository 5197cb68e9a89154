import type { Rejection } from '../apply/outcome';
import { isAutoscaler } from '../autoscalers';
import { shapeFromCrd } from '../fields/crd';
import type { Shape } from '../fields/shape';
import { stringAt } from '../json';
import { entryOf, groupBy } from '../maps';
import { groupKindOf, groupOf, type KubeObject } from '../object';
import type { RenderedObject } from './rendered';

/** A search of many files' texts. */
export interface Search {
  /** Equal names stand for equal searches. */
  name: string;
  /** Rules out most files without parsing them. */
  mayMatch(text: string): boolean;
}

export interface ObjectSearch extends Search {
  matches(object: KubeObject): boolean;
}

/** The schema and scope that a CRD among the files gives to a kind. */
export interface Definition {
  shape: Shape;
  namespaced: boolean;
}

const shapes = new WeakMap<KubeObject, Map<string, Shape | undefined>>();

/** What the user's files declare: namespaces and CRDs that will exist by then, autoscalers, a tool's own objects. */
export class Declared {
  readonly objects: readonly KubeObject[];
  private readonly byKind: ReadonlyMap<string, KubeObject[]>;
  private readonly searches = new Map<string, Promise<readonly RenderedObject[]>>();

  /** `rendered` is what is checked together. `searchFarther` looks beyond it, where not all the user's files are named. */
  constructor(
    private readonly rendered: readonly RenderedObject[],
    private readonly searchFarther?: (search: Search) => Promise<readonly RenderedObject[]>,
  ) {
    this.objects = rendered.map(({ object }) => object);
    this.byKind = groupBy(this.objects, ({ kind }) => kind);
  }

  /** An object with a uid was dumped from a cluster, and is nobody's source. */
  find(search: ObjectSearch): Promise<readonly RenderedObject[]> {
    return entryOf(this.searches, search.name, async () => {
      const candidates = (await this.searchFarther?.(search)) ?? this.rendered;
      return candidates.filter(({ object }) => !object.metadata.uid && search.matches(object));
    });
  }

  /** Whether the server refused for want of something that these files create, such as a Pod's ServiceAccount. */
  supplies({ cause }: Rejection): boolean {
    return cause?.type === 'missing-object' && this.holds(cause.kind, cause.name);
  }

  holds(kind: string, name: string): boolean {
    return this.ofKind(kind).some(({ metadata }) => metadata.name === name);
  }

  /** A wider search, made only before a namespace is called missing. */
  async createsNamespace(name: string): Promise<boolean> {
    const namespaces = await this.find(searchForKind('Namespace'));
    return namespaces.some(({ object }) => object.metadata.name === name);
  }

  definitionOf(object: KubeObject): Definition | undefined {
    return definitionAmong(this.ofKind('CustomResourceDefinition'), object);
  }

  /** A wider search, made only before a kind is called unknown. */
  async findDefinitionOf(object: KubeObject): Promise<Definition | undefined> {
    const near = this.definitionOf(object);
    if (near) return near;
    const found = await this.find(searchForKind('CustomResourceDefinition'));
    const crds = found.map((each) => each.object);
    return definitionAmong(crds, object);
  }

  autoscalersIn(namespace: string, defaultNamespace: string): KubeObject[] {
    return this.ofKind('HorizontalPodAutoscaler').filter(
      (object) => isAutoscaler(object) && (object.metadata.namespace ?? defaultNamespace) === namespace,
    );
  }

  ofKind(kind: string): readonly KubeObject[] {
    return this.byKind.get(kind) ?? [];
  }
}

function searchForKind(kind: string): ObjectSearch {
  const asValue = new RegExp(`kind["']?\\s*:\\s*["']?${kind}\\b`);
  return {
    name: kind,
    mayMatch: (text) => asValue.test(text),
    matches: (object) => object.kind === kind,
  };
}

function definitionAmong(crds: readonly KubeObject[], { apiVersion, kind }: KubeObject): Definition | undefined {
  const group = groupOf(apiVersion);
  const crd = crds.findLast(
    (each) =>
      groupKindOf(each) === 'CustomResourceDefinition.apiextensions.k8s.io' &&
      stringAt(each, 'spec', 'names', 'kind') === kind &&
      stringAt(each, 'spec', 'group') === group,
  );
  if (!crd) return undefined;
  const version = apiVersion.slice(group.length + 1);
  const versions = entryOf(shapes, crd, () => new Map<string, Shape | undefined>());
  const shape = entryOf(versions, version, () => shapeFromCrd(crd, version));
  return shape && { shape, namespaced: stringAt(crd, 'spec', 'scope') !== 'Cluster' };
}
