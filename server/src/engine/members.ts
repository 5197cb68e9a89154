import type { Address, Cluster } from '../cluster/cluster';
import type { LiveObjects } from '../cluster/live-objects';
import { asFailure, Failure } from '../core/failure';
import { omit, stringAt } from '../core/json';
import { entryOf } from '../core/maps';
import { Memo } from '../core/memo';
import { idOf, type KubeObject } from '../core/object';
import type { Resource } from '../core/resource';
import type { Inputs, Revision } from '../core/revisions';
import type { Declared, Definition } from '../core/sets/declared';
import { identityOf } from '../core/sets/identity';
import type { RenderedObject } from '../core/sets/rendered';

/** A rendered object, as one cluster would take it. */
export interface Member {
  rendered: RenderedObject;
  /** With its namespace filled in, unless its kind is unknown. */
  manifest: KubeObject;
  identity: string;
  /** Its place in the cluster; or the CRD among the files that is about to make one; or why it has none. */
  home: Address | Definition | Failure;
}

type Kind = Resource | Definition | Failure;

/** Finds where in a cluster the objects of a set belong. */
export class Members {
  private readonly known = new Memo<Pick<Member, 'manifest' | 'identity'>>();

  constructor(
    private readonly cluster: Cluster,
    private readonly objects: LiveObjects,
    private readonly schemas: Revision,
  ) {}

  /** `namespace` is for the objects that name none. */
  async of(
    objects: readonly RenderedObject[],
    namespace: string | undefined,
    declared: Declared,
    inputs: Inputs,
  ): Promise<Member[]> {
    inputs.add(this.schemas);
    const kinds = new Map<string, Promise<Kind>>();
    const members = objects.map(async (rendered) => {
      const { object } = rendered;
      const kind = await entryOf(kinds, `${object.apiVersion} ${object.kind}`, () => this.kindOf(object, declared));
      const fallback = namespace || this.cluster.defaultNamespace;
      const scope = kind instanceof Failure ? undefined : kind.namespaced;
      const { manifest, identity } = this.known.get(object, [scope, fallback], () => placed(object, scope, fallback));
      return { rendered, manifest, identity, home: 'plural' in kind ? addressOf(manifest, kind) : kind };
    });
    return Promise.all(members);
  }

  /** Reads the live objects in one go, so that those of a kind can share a list. Null where there is none. */
  async observe(members: readonly Member[], inputs: Inputs): Promise<Map<Member, KubeObject | null | Failure>> {
    const read = async ({ home }: Member): Promise<KubeObject | null | Failure> => {
      if (home instanceof Failure) return home.reason === 'unknown-kind' ? null : home;
      if (!('resource' in home) || !home.name) return null;
      // The schema is an independent read, which the prediction will need.
      const [live] = await Promise.all([this.objects.get(home, inputs), this.cluster.shape(home.resource)]);
      return live.object ?? null;
    };
    return new Map(await Promise.all(members.map(async (each) => [each, await read(each).catch(asFailure)] as const)));
  }

  private async kindOf(object: KubeObject, declared: Declared): Promise<Kind> {
    const resource = await this.cluster.resource(object.apiVersion, object.kind).catch(asFailure);
    if (!(resource instanceof Failure) || resource.reason !== 'unknown-kind') return resource;
    return (await declared.findDefinitionOf(object)) ?? resource;
  }
}

function placed(object: KubeObject, isNamespaced: boolean | undefined, fallback: string) {
  const manifest = isNamespaced === undefined ? object : inNamespace(object, isNamespaced, fallback);
  return { manifest, identity: identityOf(idOf(manifest)) };
}

function inNamespace(object: KubeObject, isNamespaced: boolean, fallback: string): KubeObject {
  const namespace = isNamespaced ? stringAt(object, 'metadata', 'namespace') || fallback : undefined;
  if (namespace === object.metadata.namespace) return object;
  return { ...object, metadata: namespace ? { ...object.metadata, namespace } : omit(object.metadata, 'namespace') };
}

function addressOf(manifest: KubeObject, resource: Resource): Address {
  return { resource, namespace: manifest.metadata.namespace, name: stringAt(manifest, 'metadata', 'name') ?? '' };
}
