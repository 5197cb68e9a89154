import { dig, equal, type Pointer, stringAt } from '../../json';
import type { KubeObject } from '../../object';
import type { RenderedObject } from '../../sets/rendered';
import type { Unread } from '../unread';
import { isApplication, isConfig } from './holders';
import { applicationOf } from './marks';
import { type Rule, rulesIn } from './rules';

/** An Application or argocd-cm, as far as we know it. */
export interface Holding extends Partial<Unread> {
  /** The version that counts: the user's file, or else the cluster's. */
  object?: KubeObject;
  declared?: RenderedObject;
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

/**
 * The Application of a live object, from the files or else as the cluster has it.
 * With `isChosen`, the user has named the files, so a lone Application in them counts whatever its name.
 */
export function applicationHolding(
  live: KubeObject,
  { application: inCluster, unread }: { application?: KubeObject } & Partial<Unread> = {},
  files: readonly RenderedObject[],
  isChosen = false,
): Holding {
  const applications = files.filter(({ object }) => isApplication(object));
  const declared = declaredApplication(live, inCluster, applications) ?? (isChosen ? only(applications) : undefined);
  return declared ? { object: declared.object, declared, inCluster } : { object: inCluster, inCluster, unread };
}

/** Where argocd-cm is, with its version in the files if there is one. Otherwise it has to be read from the cluster. */
export function configHolding(
  live: KubeObject,
  application: Holding,
  files: readonly RenderedObject[],
): Setup['config'] {
  const { inCluster, object } = application;
  const isInArgoNamespace = applicationOf(live)?.namespace === undefined;
  const namespace =
    stringAt(inCluster, 'status', 'controllerNamespace') ??
    (isInArgoNamespace ? stringAt(inCluster ?? object, 'metadata', 'namespace') : undefined) ??
    'argocd';
  const declared = declaredConfig(namespace, files);
  return { namespace, object: declared?.object, declared };
}

/** One repository often has an Application of the same name for each environment, and patches that are no whole one. */
function declaredApplication(
  live: KubeObject,
  inCluster: KubeObject | undefined,
  files: readonly RenderedObject[],
): RenderedObject | undefined {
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
function declaredConfig(namespace: string, files: readonly RenderedObject[]): RenderedObject | undefined {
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
  candidates: readonly RenderedObject[],
  ...preferences: ((object: KubeObject) => boolean)[]
): RenderedObject | undefined {
  const [first, ...rivals] = preferences.reduce((left, prefers) => {
    const preferred = left.filter(({ object }) => prefers(object));
    return preferred.length > 0 ? preferred : left;
  }, candidates);
  return rivals.length === 0 ? first : undefined;
}
