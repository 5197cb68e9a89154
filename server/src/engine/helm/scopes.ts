import path from 'node:path';
import { asFailure, Failure } from '../../core/failure';
import type { Inputs } from '../../core/revisions';
import { countOf, listOf } from '../../core/text/phrases';
import { anyRelease } from '../../core/tools/helm/likeness';
import { type ReleaseName, releaseTitle } from '../../core/tools/helm/release';
import { sourcesOf, type ValuesSource } from '../../core/values/sources';
import { type HelmStep, helmStepOf, releaseSet } from '../../workspace/apply-set';
import { chartName } from '../../workspace/helm/chart';
import type { HelmRule, Rules } from '../../workspace/project';
import type { ConnectedCluster } from '../connected-cluster';
import type { Link } from '../connections';
import type { ReleaseBasis, Scope } from '../scope';
import type { Services } from '../services';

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

interface Question {
  chart: string;
  /** A values file that the user has opened or named, other than the chart's own. Only releases that use it count. */
  file?: string;
  services: Services;
  inputs: Inputs;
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
  const all = await Promise.all(wanted.map((rule) => scopeOf(rule, question)));
  const scopes = file ? usingFile(all, file, policy.helmFlags.release !== undefined) : all;
  if (scopes.length === 0) {
    const others = listOf(
      wanted.map(({ release = '', namespace = '' }) => releaseTitle({ name: release, namespace })),
      5,
    );
    const message = `No release of the chart ${workspace.nameOf(chart)} is known to use this file, so it is not checked. The chart is installed as ${others}.`;
    const obstacle = new Failure('not-found', `${message} ${adviceOn('the release and its values', services)}`);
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

export function adviceOn(what: string, { policy }: Services): string {
  const flags = what.includes('values') ? '--release and --values' : '--release and --namespace';
  return `Name ${what} in .kube-ownership.yaml${policy.isCommandLine ? `, or with ${flags}` : ''}.`;
}

type Wanted = HelmRule & Pick<ReleaseBasis, 'namedBy'>;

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

/** Rejects with a Failure where there is none. */
async function installed(
  { chart, services, inputs }: Question,
  cluster: ConnectedCluster,
  namespace: string | undefined,
): Promise<{ release: string; namespace: string }[]> {
  const { workspace } = services;
  const name = await chartName(chart, workspace.files.reader(inputs, 'saved'));
  const traits = async () => ({ name, objects: await workspace.formerObjects.ofChart(chart, anyRelease) });
  const found = await cluster.releases.find({ chartName: name, traits, namespace }, chart, inputs);
  if (found instanceof Failure)
    throw new Failure(found.reason, `The chart's release could not be looked for. ${found.message}`);
  if (found.releases.length > 0)
    return found.releases.map((each) => ({ release: each.name, namespace: each.namespace }));

  const place = cluster.info.kind === 'snapshot' ? 'the snapshot' : `context ${cluster.info.name}`;
  const where = found.namespace ? `namespace ${found.namespace} of ${place}` : place;
  const rest =
    found.unopened > 0 ? ` ${countOf(found.unopened, 'release')} whose objects do not resemble it went unread.` : '';
  const message = `No release of the chart ${name} was found in ${where}, so nothing was checked.${rest}`;
  throw new Failure('not-found', `${message} ${adviceOn('its release', services)}`);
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

  const { values: flagged, assignments } = policy.helmFlags;
  const given = flagged.length > 0 ? flagged : wanted.values;
  const areValuesGiven = given.length + assignments.length > 0;
  const canBeRead = !areValuesGiven && release && namespace && !(cluster instanceof Failure);
  const sources = canBeRead ? await sourcesIn(cluster, { name: release, namespace }, question) : undefined;
  const atHand =
    canBeRead && !sources && namedBy === 'cluster' ? await filesAtHand({ name: release, namespace }, question) : given;
  const values = sources?.map(({ file }) => file) ?? atHand;
  const set = releaseSet({ type: 'helm', chart, release, namespace, values, assignments });
  return { set, ruledBy: chart, context, release: { namedBy, areValuesGiven, sources } };
}

async function sourcesIn(
  cluster: ConnectedCluster,
  name: ReleaseName,
  question: Question,
): Promise<ValuesSource[] | undefined> {
  const { chart, file, services, inputs } = question;
  const { workspace } = services;
  const release = await cluster.releases.read(name, inputs);
  if (!release || release instanceof Failure) return undefined;
  const { storedValues } = release;
  const candidates = await workspace.valuesFiles.candidatesFor(
    chart,
    storedValues,
    await workspace.topOf(chart, inputs),
    inputs,
  );
  // Of files that fit equally well, one that is named after the release is the likeliest, and the chart's own the least.
  const affinity = ({ file: each }: { file: string }): number =>
    each === path.join(chart, 'values.yaml') ? -1 : 2 * Number(isNamedAfter(each, name)) + Number(each === file);
  return sourcesOf(
    storedValues,
    candidates.toSorted((a, b) => affinity(b) - affinity(a)),
  );
}

/** Without a record: the values file that is named after the release, or else the only one that there is. */
async function filesAtHand(name: ReleaseName, { chart, services, inputs }: Question): Promise<string[]> {
  const { workspace } = services;
  const files = await workspace.valuesFiles.readBy(chart, await workspace.topOf(chart, inputs), inputs);
  const namesakes = files.filter((file) => isNamedAfter(file, name));
  return [namesakes, files].find((some) => some.length === 1) ?? [];
}

/** Where no record says which files a release uses, the one at hand is tried. */
function usingFile(scopes: readonly Scope[], file: string, isReleaseNamed: boolean): Scope[] {
  const users = scopes.filter(({ set }) => helmStepOf(set)?.values.includes(file));
  if (users.length > 0) return users;
  const open = scopes.filter(({ release }) => !release?.areValuesGiven && (isReleaseNamed || !release?.sources));
  const namesakes = open.filter((scope) => isNamedAfter(file, releaseNameOf(scope)));
  return (namesakes.length > 0 ? namesakes : open).map((scope) => ({
    ...scope,
    set: { ...scope.set, steps: scope.set.steps.map((step) => ({ ...step, values: [file] })) },
    release: { namedBy: scope.release?.namedBy ?? 'cluster', areValuesGiven: isReleaseNamed },
  }));
}

function isNamedAfter(file: string, { name, namespace }: ReleaseName): boolean {
  const words = `-${file.split(path.sep).slice(-2).join('-').replace(/[._]/g, '-')}-`;
  return words.includes(`-${namespace}-`) || words.includes(`-${name}-`);
}
