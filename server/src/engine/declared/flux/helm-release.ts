import { Failure } from '../../../core/failure';
import { dig, isEmpty } from '../../../core/json';
import { idOf, type ObjectId } from '../../../core/object';
import type { Inputs } from '../../../core/revisions';
import {
  type Location,
  nothingRendered,
  notRendered,
  type Rendered,
  type RenderedObject,
} from '../../../core/sets/rendered';
import { spellingsOf } from '../../../core/sets/concealed';
import { rewritten } from '../../../core/sets/rewritten';
import { uninstallingChange, upgradingChanges } from '../../../core/tools/flux/helm-release';
import { byMemberKey, memberKey, type Release, releaseId } from '../../../core/tools/helm/release';
import { leavesOf, valueName } from '../../../core/values/leaves';
import { recordNameOf, releaseNameOf } from '../../../tools/flux/release-name';
import { secretsOfRecord } from '../../../workspace/helm/secret-values';
import { valuesIn } from '../../../workspace/helm/values';
import { doubtFromLookups, problemsOfLookups } from '../../helm/caveats';
import { markedRecord, refusalsOf, releaseRecord } from '../../helm/record';
import type { Loading } from '../../load-set';
import { type Controller, type Declaration, noReach, placeIn, subjectOf } from '../declaration';
import { chartSourceOf, localChartOf } from './chart';
import { secretTextsOf } from './referenced';
import { fluxReleaseRecord } from './release-record';
import { renderRelease, type Upgrading } from './release-render';
import { valuesOf } from './values';

export const helmReleases: Controller = {
  deploysHere: (object) => dig(object, 'spec', 'kubeConfig') === undefined,

  async reachOf(object, site, inputs) {
    const local = await localChartOf(object, site, inputs);
    if (!local) return noReach;
    const listing = site.services.workspace.files.reader(inputs).find(local.folder, () => true);
    return {
      folders: [local.folder],
      files: [...(await listing.catch(() => [])), ...local.valuesFiles],
      hasChart: true,
    };
  },

  async load(declaration, isNamed, inputs) {
    const { object, live, site, unread } = declaration;
    // Whether it has changed is unknown, and the HelmRelease itself is reported as not checked.
    if (unread) return { rendered: nothingRendered };
    const name = releaseNameOf(object);
    const record = await site.cluster.releases.read(recordNameOf(live ?? object), inputs);
    const release = record instanceof Failure ? undefined : record;
    const [values, chart] = await Promise.all([
      valuesOf(declaration, inputs),
      chartSourceOf(declaration, release, inputs),
    ]);

    const uninstalling = live && uninstallingChange(object, live);
    const pointers = live ? [...(uninstalling ? [uninstalling] : []), ...upgradingChanges(object, live)] : [['spec']];
    const changes = [
      ...pointers.map((pointer) => placeIn(declaration, pointer, site.top)),
      ...values.changed,
      ...(chart.changedAt ? [chart.changedAt] : []),
    ];
    const isFirstInstall =
      uninstalling !== undefined || (!release && (!live || (!record && site.cluster.info.kind === 'live')));
    const upgrading = { declaration, name, chart, values, release, isFirstInstall };
    const isSuspended = dig(object, 'spec', 'suspend') === true;
    const [change] = changes;
    const reinstall = uninstalling && `Flux uninstalls the release first, because ${valueName(uninstalling)} changes`;
    const loading = change
      ? await upgrade(upgrading, change, reinstall, inputs)
      : await idle(upgrading, isNamed, inputs);
    return {
      ...loading,
      rendered: {
        ...loading.rendered,
        secrets: [...(loading.rendered.secrets ?? []), ...(await secretsOf(upgrading, inputs))],
      },
      id: releaseId(name),
      namespace: name.namespace,
      timing: isSuspended ? 'once it is resumed' : 'on merge',
    };
  },
};

/** The live objects can hold what a Secret had before, or what one had that is no longer named. */
async function secretsOf({ declaration, release, values }: Upgrading, inputs: Inputs): Promise<string[]> {
  const stored = leavesOf(values.secretValues, 'whole').map(
    ({ pointer }) => dig(release?.storedValues, ...pointer) ?? null,
  );
  const texts = await secretTextsOf(['valuesFrom'], declaration, inputs);
  const inSecrets = texts.map((text) => (isEmpty(valuesIn(text)) ? text : valuesIn(text)));
  const leaves = leavesOf([...stored, ...inSecrets], 'by-item');
  return spellingsOf(leaves.flatMap(({ value }) => (typeof value === 'string' ? value : [])));
}

async function upgrade(
  upgrading: Upgrading,
  change: Location,
  reinstall: string | undefined,
  inputs: Inputs,
): Promise<Loading> {
  const { declaration, name, chart, release, isFirstInstall } = upgrading;
  const { object, live, site } = declaration;
  const result = await renderRelease(upgrading, inputs);
  if (result instanceof Failure) {
    const lead = reinstall ? `${reinstall}. What it installs then` : `What this does to the release ${name.name}`;
    const problem = { ...change, message: `${lead} is not checked. ${result.message}` };
    return { rendered: notRendered([problem]) };
  }

  const { rendered, analysis } = result;
  const isEdited = chart.local && chart.isInstalled && analysis.changes?.hasSameTemplates === false;
  const doubtAbout = (id: ObjectId): string | undefined =>
    isEdited ? "Flux keeps the chart that it has until the chart's version changes" : doubtFromLookups(id, analysis);
  const unread = "the release's record could not be read";
  const former = releaseNameOf(live ?? object);
  const record = release
    ? releaseRecord(release, site.cluster, { doubtAbout })
    : live && (!isFirstInstall || reinstall)
      ? markedRecord(former, site.cluster, { analysis, unread, areValuesGiven: true, doubtAbout })
      : undefined;
  const refusals =
    release && !reinstall ? await refusalsOf({ ...release, status: 'deployed' }, site.cluster, inputs) : [];
  return {
    rendered: reinstall ? { ...rendered, omissionOf: () => change } : rendered,
    record: fluxReleaseRecord(record, release, name, { object, isIdle: false, reinstall }),
    problems: [
      ...refusals.map((message) => ({ ...change, message, isRefusal: true })),
      ...problemsOfLookups(analysis).map((message) => ({ ...change, message })),
    ],
  };
}

/** Flux compares the cluster with the stored manifest. The chart is rendered only for the lines that feed each field. */
async function idle(upgrading: Upgrading, isNamed: boolean, inputs: Inputs): Promise<Loading> {
  const { declaration, name, release, chart } = upgrading;
  const { object } = declaration;
  const result = isNamed ? await renderRelease(upgrading, inputs) : undefined;
  const traced = result && !(result instanceof Failure) ? result.rendered : undefined;
  const notes = [
    ...(result instanceof Failure
      ? [`${subjectOf(declaration)} has not changed. Its values cannot be traced. ${result.message}`]
      : []),
    ...(chart.local && isNamed
      ? [`Flux takes the chart of ${name.name} from Git again only when its version changes.`]
      : []),
  ];
  const record = fluxReleaseRecord(undefined, release, name, { object, isIdle: true });
  if (!release) return { rendered: traced ? rewritten(traced, settled) : nothingRendered, record, notes };
  return { rendered: asStored(release, traced, declaration, upgrading), record, notes };
}

function asStored(
  release: Release,
  traced: Rendered | undefined,
  declaration: Declaration,
  { values }: Upgrading,
): Rendered {
  const { namespace } = release;
  if (traced) {
    const stored = byMemberKey(release.objects, namespace);
    return rewritten(traced, (each) => {
      const object = stored.get(memberKey(idOf(each.object), namespace))?.object;
      return object && { ...settled(each), object };
    });
  }
  const place = placeIn(declaration, ['spec'], declaration.site.top);
  const objects = release.objects.map(({ object }) => ({
    object,
    file: place.file,
    locate: () => place,
    isTemplated: true,
  }));
  return { ...nothingRendered, objects, secrets: secretsOfRecord(release, values.secretValues) };
}

/** Nothing is rendered again, so nothing is random or unknown. */
function settled(each: RenderedObject): RenderedObject {
  return { ...each, volatile: undefined, unknown: undefined };
}
