import path from 'node:path';
import { asFailure, Failure } from '../../core/failure';
import { lineSpan } from '../../core/manifest/positions';
import { idOf } from '../../core/object';
import type { Inputs } from '../../core/revisions';
import { notRendered, type Problem, type Rendered, type RenderedObject, wholeOf } from '../../core/sets/rendered';
import { isHook } from '../../core/tools/helm/hooks';
import type { ReleaseName } from '../../core/tools/helm/release';
import type { HelmStep } from '../../workspace/apply-set';
import type { RenderedChart } from '../../workspace/helm/rendered';
import { shownIn } from '../../workspace/helm/shown';
import { withoutCluster } from '../../workspace/helm/upgrade';
import type { ConnectedCluster } from '../connected-cluster';
import type { Link } from '../connections';
import type { Loading } from '../load-set';
import type { ReleaseBasis, Scope } from '../scope';
import type { Services } from '../services';
import { caveatsOn, type Standing } from './caveats';
import { markedRecord, refusalsOf, releaseRecord } from './record';
import { releaseNameOf } from './scopes';

/** Renders a chart as its upgrade will, and reads what the upgrade starts from. */
export async function loadRelease(
  scope: Scope,
  step: HelmStep,
  link: Link,
  services: Services,
  inputs: Inputs,
): Promise<Loading> {
  const { workspace } = services;
  const basis = scope.release ?? { namedBy: 'rule', areValuesGiven: true };
  const name = releaseNameOf(scope);
  const cluster = link.cluster instanceof Failure ? undefined : link.cluster;
  const whole = wholeOf(path.join(step.chart, 'Chart.yaml'));
  const standing =
    cluster && step.release ? await standingOf(name, basis, cluster, inputs) : { upgrade: withoutCluster };

  const upgrade = standing instanceof Failure ? withoutCluster : standing.upgrade;
  const chart = await workspace.renderer.renderChart(step, upgrade, inputs).catch(asFailure);
  if (chart instanceof Failure) {
    const rendered = step.shownIn
      ? shownIn(step.shownIn, chart)
      : notRendered([await placed(chart, step, services, inputs)]);
    return { rendered };
  }
  const rendered = step.shownIn ? shownIn(step.shownIn, chart) : chart;
  if (standing instanceof Failure) {
    const message = `The chart was rendered without the cluster, as a first install. ${standing.message}`;
    return { rendered, problems: [{ ...whole, message, isOutage: true }] };
  }
  if (!cluster || !step.release) return { rendered };

  const { release } = upgrade;
  const { analysis } = chart;
  const unserved = cluster.info.kind === 'live' && !upgrade.isFirstInstall ? unservedIn(rendered, chart) : [];
  const refusals = release ? await refusalsOf(release, cluster, inputs) : [];
  const { doubtAbout, ...caveats } = caveatsOn(name, basis, standing, analysis, services);
  return {
    rendered,
    record: release
      ? releaseRecord(release, cluster, { doubtAbout })
      : standing.unread
        ? markedRecord(name, cluster, {
            analysis,
            unread: standing.unread,
            areValuesGiven: basis.areValuesGiven,
            doubtAbout,
          })
        : undefined,
    problems: [
      ...refusals.map((message) => ({ ...whole, message, isRefusal: true })),
      ...unserved.map(unservedProblem),
      ...caveats.problems.map((message) => ({ ...whole, message })),
    ],
    notes: [...(basis.notes ?? []), ...caveats.notes],
    refused: unserved,
  };
}

async function standingOf(
  name: ReleaseName,
  { sources }: ReleaseBasis,
  { releases, info }: ConnectedCluster,
  inputs: Inputs,
): Promise<Standing | Failure> {
  const [cluster, release] = await Promise.all([releases.access(inputs), releases.read(name, inputs)]);
  if (cluster instanceof Failure) return cluster;
  if (release && !(release instanceof Failure)) {
    const stamp = JSON.stringify([cluster.stamp, release.stamp, sources]);
    return { upgrade: { stamp, isFirstInstall: false, release, sources, cluster } };
  }
  const { members, unlisted } = await releases.markedMembers(name, []);
  const isFirstInstall = members.length === 0 && (!release || unlisted.length === 0);
  const upgrade = { stamp: JSON.stringify([cluster.stamp, isFirstInstall]), isFirstInstall, cluster };
  if (isFirstInstall) return { upgrade };
  if (release)
    return {
      upgrade,
      unread:
        release.reason === 'forbidden'
          ? "you may not read the release's Secret"
          : "the release's record could not be read",
    };
  return {
    upgrade,
    unread: info.kind === 'snapshot' ? "the snapshot lacks the release's Secret" : "the release's record was not found",
  };
}

/** Helm looks up every kind before it applies anything, so even a CRD among the templates comes too late. */
function unservedIn({ objects }: Rendered, { analysis: { output } }: RenderedChart): RenderedObject[] {
  return objects.filter(
    ({ object }) =>
      !isHook(object) &&
      output.missingKinds.some(({ apiVersion, kind }) => apiVersion === object.apiVersion && kind === object.kind),
  );
}

function unservedProblem(rendered: RenderedObject): Problem {
  const { apiVersion, kind, name } = idOf(rendered.object);
  const message = `The upgrade will be refused: the cluster has no kind ${kind} in ${apiVersion}, which the chart uses for ${name}. Install its CRD first, or use a version that is served.`;
  return { ...rendered.locate([]), message, isRefusal: true };
}

/** On the line that Helm's error names, where that is in a file of the user's. */
async function placed(
  { message }: Failure,
  { chart }: HelmStep,
  { workspace }: Services,
  inputs: Inputs,
): Promise<Problem> {
  const [, name, line] = /^helm template failed: (.+?):(\d+): /.exec(message) ?? [];
  const file = name && path.resolve(chart, name);
  const text =
    file &&
    (await workspace.files
      .reader(inputs)
      .text(file)
      .catch(() => undefined));
  if (!file || !text) return { ...wholeOf(path.join(chart, 'Chart.yaml')), message };
  const before = text.trimEnd().split('\n').slice(0, Number(line));
  return { file, text, anchor: lineSpan(text, before.join('\n').length), message };
}
