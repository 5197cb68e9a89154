import type { Cluster } from '../../cluster/cluster';
import { applicationOf } from '../../core/tools/argocd/plan';
import { ifRead, type ToolRecords, type Unread } from '../../core/tools/records';
import { configName, isApplication, isConfig } from '../../core/tools/argocd/holders';
import { type Rule, rulesIn } from '../../core/tools/argocd/rules';
import { dig, equal, type Pointer, stringAt } from '../../core/json';
import { entryOf } from '../../core/maps';
import type { KubeObject } from '../../core/object';
import type { Subject } from '../source';
import { orUnread } from '../tool-records';

/** An Application or argocd-cm, as far as we know it. */
export interface Holding extends Partial<Unread> {
  /** The version that counts: the user's file, or else the cluster's. */
  object?: KubeObject;
  declared?: Subject;
  inCluster?: KubeObject;
}

/** Where the rules for one object come from. */
export interface Setup {
  application: Holding;
  config: Holding & { namespace: string };
}

export function rulesOf({ application, config }: Setup): Rule[] {
  return [...rulesIn(application.object), ...rulesIn(config.object)];
}

/** What could not be read and why, as clauses. */
export function gapsIn({ application, config }: Setup): string[] {
  return [application, config].flatMap(({ unread }) => unread ?? []);
}

export class SetupReader {
  private readonly configs = new Map<string, Promise<{ object?: KubeObject } | Unread>>();

  constructor(private readonly cluster: Cluster) {}

  /** With `isChosen`, the user has named the files, so a lone Application in them counts whatever its name. */
  async read(
    live: KubeObject,
    record: ToolRecords['argocd'],
    files: readonly Subject[],
    isChosen = false,
  ): Promise<Setup> {
    const inCluster = ifRead(record)?.application;
    const applications = files.filter(({ object }) => isApplication(object));
    const declared = declaredApplication(live, inCluster, applications) ?? (isChosen ? only(applications) : undefined);
    const application = holding(declared, record && 'unread' in record ? record : { object: inCluster });

    const isInArgoNamespace = applicationOf(live)?.namespace === undefined;
    const namespace =
      stringAt(inCluster, 'status', 'controllerNamespace') ??
      (isInArgoNamespace ? stringAt(inCluster ?? declared?.object, 'metadata', 'namespace') : undefined) ??
      'argocd';
    const config = declaredConfig(namespace, files);
    return { application, config: { ...holding(config, config ? {} : await this.config(namespace)), namespace } };
  }

  forget(): void {
    this.configs.clear();
  }

  private config(namespace: string): Promise<{ object?: KubeObject } | Unread> {
    const read = async (): Promise<{ object?: KubeObject }> => {
      const resource = await this.cluster.resource('v1', 'ConfigMap');
      return { object: await this.cluster.get({ resource, namespace, name: configName }) };
    };
    return entryOf(this.configs, namespace, () => orUnread(`${configName} in namespace ${namespace}`, read()));
  }
}

function holding(declared: Subject | undefined, reading: { object?: KubeObject } | Unread): Holding {
  const inCluster = ifRead(reading)?.object;
  return declared ? { object: declared.object, declared, inCluster } : { ...reading, inCluster };
}

/** One repository often has an Application of the same name for each environment, and patches that are no whole one. */
function declaredApplication(
  live: KubeObject,
  inCluster: KubeObject | undefined,
  files: readonly Subject[],
): Subject | undefined {
  const owner = inCluster?.metadata ?? applicationOf(live);
  const candidates = files.filter(
    ({ object }) =>
      owner &&
      object.metadata.name === owner.name &&
      mayBeIn(owner.namespace, object) &&
      dig(object, 'spec', 'destination'),
  );
  const agreesOn =
    (...pointer: Pointer) =>
    (object: KubeObject): boolean =>
      equal(dig(object, 'spec', ...pointer), dig(inCluster, 'spec', ...pointer));
  return only(
    candidates,
    agreesOn('destination'),
    agreesOn('source', 'path'),
    agreesOn('source'),
    agreesOn('sources'),
    (object) => dig(object, 'spec', 'destination', 'namespace') === live.metadata.namespace,
  );
}

/** Argo CD's installation manifest has an argocd-cm without rules, which a patch then fills. */
function declaredConfig(namespace: string, files: readonly Subject[]): Subject | undefined {
  return only(
    files.filter(({ object }) => isConfig(object)),
    (object) => mayBeIn(namespace, object),
    (object) => rulesIn(object).length > 0,
  );
}

function mayBeIn(namespace: string | undefined, { metadata }: KubeObject): boolean {
  return !namespace || !metadata.namespace || metadata.namespace === namespace;
}

/** The one candidate that is left once each preference has had its say. Between equals, we do not guess. */
function only(
  candidates: readonly Subject[],
  ...preferences: ((object: KubeObject) => boolean)[]
): Subject | undefined {
  const [first, ...rivals] = preferences.reduce((left, prefers) => {
    const preferred = left.filter(({ object }) => prefers(object));
    return preferred.length > 0 ? preferred : left;
  }, candidates);
  return rivals.length === 0 ? first : undefined;
}
