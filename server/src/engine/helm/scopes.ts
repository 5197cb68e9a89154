import { asFailure, Failure } from '../../core/failure';
import { withHighest } from '../../core/maps';
import type { Inputs } from '../../core/revisions';
import { listOf } from '../../core/text/phrases';
import { type ReleaseName, releaseTitle } from '../../core/tools/helm/release';
import { type HelmStep, helmStepOf, releaseSet } from '../../workspace/apply-set';
import type { Rules } from '../../workspace/project';
import type { Link } from '../connections';
import type { Scope } from '../scope';
import type { Services } from '../services';
import { installed } from './installed';
import { adviceOn, affinityOf, type Question, type Wanted } from './question';
import { valuesOf } from './values';

// Which releases a chart is checked as, and with which values. Flags outrank rules, which outrank what the cluster says.

export interface ChartReleases {
  scopes: Scope[];
  /** Those that are meant unless the user says otherwise: all, or those in the namespace that the context names. */
  nearest: Scope[];
  /** Why there is none. */
  obstacle?: Failure;
  /** Set where the chart has releases, whether or not they use the file. */
  isInstalled?: boolean;
  link: Link;
}

export async function releasesOf(
  chart: string,
  file: string | undefined,
  services: Services,
  inputs: Inputs,
): Promise<ChartReleases> {
  const { workspace, connections, policy } = services;
  const question = { chart, file, services, inputs };
  const rules = await workspace.rulesFor(chart, inputs);
  const link = await connections.linkFor(chart, rules, inputs);
  const none = (obstacle: Failure): ChartReleases => ({ scopes: [], nearest: [], obstacle, link });
  if (rules.mistakes) {
    const scopes = [{ set: releaseSet({ type: 'helm', chart, values: [] }), ruledBy: chart }];
    return { scopes, nearest: scopes, link };
  }

  const wanted = await wantedReleases(question, rules, link).catch(asFailure);
  if (wanted instanceof Failure) return none(wanted);
  const releases = wanted.map(({ release = '', namespace = '' }) => ({ name: release, namespace }));
  const all = await Promise.all(wanted.map((rule) => scopeOf(rule, { ...question, releases })));
  const scopes = file ? usingFile(all, file, policy.helmFlags.release !== undefined) : all;
  if (scopes.length === 0) {
    const others = listOf(releases.map(releaseTitle), 5);
    const message = `No release of the chart ${workspace.nameOf(chart)} is known to use this file, so it is not checked. The chart is installed as ${others}.`;
    const obstacle = new Failure('not-found', `${message} ${adviceOn('values', services)}`);
    return { ...none(obstacle), isInstalled: true };
  }
  const { cluster } = link;
  const home = cluster instanceof Failure ? 'default' : cluster.info.defaultNamespace;
  const atHome = scopes.filter(({ set, release }) => release?.namedBy === 'cluster' && set.namespace === home);
  return { scopes, nearest: home !== 'default' && atHome.length > 0 ? atHome : scopes, link };
}

/** The release that a document shows. */
export async function shownRelease(step: Omit<HelmStep, 'type'>, services: Services, inputs: Inputs): Promise<Scope> {
  const { chart, release, namespace, values, shownIn } = step;
  const rules = await services.workspace.rulesFor(chart, inputs);
  const rule = rules.helm?.find((each) => each.release === release && (each.namespace ?? namespace) === namespace);
  const wanted = { ...rule, release, namespace, values: values.length > 0 ? [...values] : (rule?.values ?? []) };
  const scope = await scopeOf({ ...wanted, namedBy: 'rule' }, { chart, services, inputs });
  return { ...scope, set: { ...scope.set, steps: scope.set.steps.map((each) => ({ ...each, shownIn })) } };
}

export function releaseNameOf({ set: { id } }: Pick<Scope, 'set'>): ReleaseName {
  return { name: id?.name ?? '', namespace: id?.namespace ?? '' };
}

async function wantedReleases(question: Question, rules: Rules, { cluster }: Link): Promise<Wanted[]> {
  const { chart, services } = question;
  const { release: flag } = services.policy.helmFlags;
  const { helm = [] } = rules;
  const named = helm.filter(({ release }) => release !== undefined && (flag ?? release) === release);
  const given = services.policy.namespaceFlag;
  const inNamespace = named.filter(({ namespace }) => namespace === given);
  if (named.length > 0)
    return (inNamespace.length > 0 ? inNamespace : named).map((rule) => ({ ...rule, namedBy: 'rule' }));

  const values = helm.find(({ release }) => release === undefined)?.values ?? [];
  const { namespace } = services.policy.applySettings(chart, rules);
  if (flag && (namespace || cluster instanceof Failure)) return [{ release: flag, values, namedBy: 'flag' }];
  if (cluster instanceof Failure) throw cluster;
  if (!flag)
    return (await installed(question, cluster, namespace)).map((each) => ({ ...each, values, namedBy: 'cluster' }));

  // As with Helm, a name means the context's namespace, unless the release is only somewhere else.
  const found = await installed(question, cluster, undefined).catch(asFailure);
  const namesakes = found instanceof Failure ? [] : found.filter(({ release }) => release === flag);
  return [{ ...(namesakes.length === 1 ? namesakes[0] : {}), release: flag, values, namedBy: 'flag' }];
}

async function scopeOf(wanted: Wanted, question: Question): Promise<Scope> {
  const { chart, services, inputs } = question;
  const { workspace, policy, connections } = services;
  const { release, context, namedBy } = wanted;
  const rules = await workspace.rulesFor(chart, inputs);
  const { cluster } = await connections.linkFor(chart, { ...rules, context: context ?? rules.context }, inputs);
  const namespace =
    policy.namespaceFlag ??
    wanted.namespace ??
    policy.applySettings(chart, rules).namespace ??
    (cluster instanceof Failure ? undefined : cluster.info.defaultNamespace);

  const isReadable = release && namespace && !(cluster instanceof Failure);
  const { values, ...basis } = await valuesOf(
    wanted,
    isReadable ? { cluster, name: { name: release, namespace } } : undefined,
    question,
  );
  const set = releaseSet({
    type: 'helm',
    chart,
    release,
    namespace,
    values,
    assignments: policy.helmFlags.assignments,
  });
  return { set, ruledBy: chart, context, release: { namedBy, ...basis } };
}

/** Where no record says which files a release uses, the one at hand is tried. */
function usingFile(scopes: readonly Scope[], file: string, isReleaseNamed: boolean): Scope[] {
  const users = scopes.filter(({ set }) => helmStepOf(set)?.values.includes(file));
  if (users.length > 0) return users;
  const open = scopes.filter(({ release }) => !release?.areValuesGiven && (isReleaseNamed || !release?.sources));
  return withHighest(open, (scope) => affinityOf(file, releaseNameOf(scope))).map((scope) => ({
    ...scope,
    set: { ...scope.set, steps: scope.set.steps.map((step) => ({ ...step, values: [file] })) },
    release: { namedBy: scope.release?.namedBy ?? 'cluster', areValuesGiven: isReleaseNamed },
  }));
}
