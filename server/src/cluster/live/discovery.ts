import { asFailure, Failure } from '../../core/failure';
import { child, type Json, type JsonObject, listAt, stringAt } from '../../core/json';
import { entryOf } from '../../core/maps';
import type { Resource } from '../../core/resource';
import type { Capabilities } from '../../core/sets/cluster-view';
import type { Catalog } from '../cluster';
import { oncePerKind, unknownKind } from '../kinds';
import { bodyOf } from './answer';
import { isPathSegment, versionPath } from './requests';
import { Shared } from './shared';
import type { Timing } from './timing';
import type { Transport } from './transport';

/** One version of an API group: its kinds, or why they are not known. */
interface Version {
  apiVersion: string;
  resources: Resource[];
  subresources?: Resource[];
  failure?: Failure;
}

const aggregatedOrPlain = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .concat('application/json')
  .join(',');

/** Which kinds the server has. One kind costs one small request; only a miss or the catalog reads everything. */
export class Discovery {
  private readonly versions = new Map<string, Shared<Resource[]>>();
  private everything = new Shared(() => this.readEverything());
  private readonly serverVersion = new Shared(() => this.readServerVersion());

  constructor(
    private readonly transport: Transport,
    private readonly timing: Timing,
  ) {}

  async catalog(): Promise<Catalog> {
    const versions = await this.everything.get(this.timing.schemas);
    return {
      resources: oncePerKind(versions.flatMap(({ resources }) => resources)),
      unavailable: versions.flatMap(({ apiVersion, failure }) =>
        failure ? { apiVersion, message: failure.message } : [],
      ),
    };
  }

  async capabilities(): Promise<Capabilities> {
    const { schemas } = this.timing;
    const [version, all] = await Promise.all([this.version(), this.everything.get(schemas)]);
    return {
      version,
      resources: all.flatMap(({ resources }) => resources),
      subresources: all.flatMap(({ subresources = [] }) => subresources),
    };
  }

  version(): Promise<Capabilities['version']> {
    return this.serverVersion.get(this.timing.schemas);
  }

  async resource(apiVersion: string, kind: string): Promise<Resource> {
    const isWanted = (resource: Resource) => resource.kind === kind;
    const known = (await this.knownIn(apiVersion))?.find(isWanted);
    if (known) return known;

    const versions = await this.everything.get(this.timing.rediscovery);
    const version = versions.find((each) => each.apiVersion === apiVersion);
    if (version?.failure) throw version.failure;
    const found = version?.resources.find(isWanted);
    if (found) return found;
    const served = versions.flatMap(({ resources }) => resources);
    throw unknownKind(`Cluster "${this.transport.context}"`, { apiVersion, kind }, served, 'install its CRD');
  }

  forget(): void {
    this.versions.clear();
    this.everything = new Shared(() => this.readEverything());
  }

  private async knownIn(apiVersion: string): Promise<Resource[] | undefined> {
    const { last } = this.everything;
    if (last) return last.find((version) => version.apiVersion === apiVersion)?.resources;
    return entryOf(this.versions, apiVersion, () => new Shared(() => this.readVersion(apiVersion))).get();
  }

  private async readVersion(apiVersion: string): Promise<Resource[]> {
    const path = versionPath(apiVersion);
    if (!path.every(isPathSegment)) return [];
    const action = `discover the kinds in ${apiVersion}`;
    const answer = await this.transport.send({ type: 'get', path }, action);
    if (answer.code === 404) return [];
    return listAt(bodyOf(answer, this.transport.context, action), 'resources').flatMap((entry) =>
      resourceOf(apiVersion, entry, {
        kind: stringAt(entry, 'kind'),
        plural: stringAt(entry, 'name'),
        singular: stringAt(entry, 'singularName'),
        namespaced: child(entry, 'namespaced') === true,
      }),
    );
  }

  private async readServerVersion(): Promise<Capabilities['version']> {
    const action = 'read its version';
    const answer = await this.transport.send({ type: 'get', path: ['version'] }, action);
    const body = bodyOf(answer, this.transport.context, action);
    const part = (key: string): string => stringAt(body, key) ?? '';
    return { major: part('major'), minor: part('minor'), gitVersion: part('gitVersion') };
  }

  /** Within each group, the preferred version comes first. */
  private async readEverything(): Promise<Version[]> {
    const roots = ['api', 'apis'].map(async (root) => {
      const action = 'discover its kinds';
      const answer = await this.transport.send({ type: 'get', path: [root], accept: aggregatedOrPlain }, action);
      const body = bodyOf(answer, this.transport.context, action);
      if (body.kind === 'APIGroupDiscoveryList')
        return listAt(body, 'items').flatMap((group) => this.aggregated(group));
      return Promise.all(apiVersionsIn(body).map((apiVersion) => this.readOrExcuse(apiVersion)));
    });
    return (await Promise.all(roots)).flat();
  }

  private async readOrExcuse(apiVersion: string): Promise<Version> {
    const resources = await this.readVersion(apiVersion).catch(asFailure);
    return resources instanceof Failure ? { apiVersion, resources: [], failure: resources } : { apiVersion, resources };
  }

  private aggregated(group: Json): Version[] {
    return listAt(group, 'versions').map((version) => {
      const apiVersion = [stringAt(group, 'metadata', 'name'), stringAt(version, 'version')].filter(Boolean).join('/');
      if (stringAt(version, 'freshness') === 'Stale') {
        const message = `The server behind ${apiVersion} in "${this.transport.context}" is not answering. Check its APIService.`;
        return { apiVersion, resources: [], failure: new Failure('server-error', message) };
      }
      const resources = listAt(version, 'resources').flatMap((entry) =>
        resourceOf(apiVersion, entry, {
          kind: stringAt(entry, 'responseKind', 'kind'),
          plural: stringAt(entry, 'resource'),
          singular: stringAt(entry, 'singularResource'),
          namespaced: stringAt(entry, 'scope') === 'Namespaced',
        }),
      );
      return {
        apiVersion,
        resources,
        subresources: listAt(version, 'resources').flatMap((entry) => subresourcesOf(apiVersion, entry)),
      };
    });
  }
}

/** From `/api` or `/apis` of a server without aggregated discovery. */
function apiVersionsIn(body: JsonObject): string[] {
  const grouped = listAt(body, 'groups')
    .flatMap((group) => [child(group, 'preferredVersion'), ...listAt(group, 'versions')])
    .flatMap((version) => stringAt(version, 'groupVersion') ?? []);
  return [...new Set([...stringsAt(body, 'versions'), ...grouped])];
}

/** Nothing for a subresource. */
function resourceOf(
  apiVersion: string,
  entry: Json,
  names: Partial<Resource> & { namespaced: boolean },
): Resource | [] {
  const { kind, plural, singular, namespaced } = names;
  if (!kind || !plural || !isPathSegment(plural)) return [];
  const [shortNames, verbs] = [stringsAt(entry, 'shortNames'), stringsAt(entry, 'verbs')];
  return { apiVersion, kind, plural, singular: singular || kind.toLowerCase(), shortNames, namespaced, verbs };
}

function subresourcesOf(apiVersion: string, parent: Json): Resource[] {
  return listAt(parent, 'subresources').map((entry) => ({
    apiVersion,
    kind: stringAt(entry, 'responseKind', 'kind') ?? '',
    plural: [stringAt(parent, 'resource'), stringAt(entry, 'subresource')].join('/'),
    singular: '',
    shortNames: [],
    namespaced: stringAt(parent, 'scope') === 'Namespaced',
    verbs: stringsAt(entry, 'verbs'),
  }));
}

function stringsAt(value: Json, key: string): string[] {
  return listAt(value, key).filter((item) => typeof item === 'string');
}
