import { dig } from '../../core/json';
import { idOf, type ObjectId } from '../../core/object';
import { listOf } from '../../core/text/phrases';
import { memberKey, type Release, type ReleaseName, releaseTitle } from '../../core/tools/helm/release';
import { type Leaf, leavesOf, merged, valueName } from '../../core/values/leaves';
import type { Analysis } from '../../workspace/helm/rendered';
import type { Upgrade } from '../../workspace/helm/upgrade';
import type { ReleaseBasis } from '../scope';
import type { Services } from '../services';
import { adviceOn } from './question';

/** What the cluster has of a release. */
export interface Standing {
  upgrade: Upgrade;
  /** Why there is no record of a release that may well exist, as a clause. */
  unread?: string;
}

/** What the user should know of how a chart was rendered. A problem is where that leaves the result in doubt. */
export interface Caveats {
  problems: string[];
  notes: string[];
  /** Why an object that the render lacks may not have left, as a clause. */
  doubtAbout: (id: ObjectId) => string | undefined;
}

export function caveatsOn(
  name: ReleaseName,
  basis: ReleaseBasis,
  standing: Standing,
  analysis: Analysis,
  services: Services,
): Caveats {
  const { release, isFirstInstall } = standing.upgrade;
  const title = releaseTitle(name);
  const files = listOf([
    "the chart's values",
    ...analysis.job.step.values.map((file) => services.workspace.nameOf(file)),
  ]);
  const advice = adviceOn('values', services);
  const unknown = [
    isFirstInstall && `There is no release ${title}, so this is checked as its first install.`,
    standing.unread !== undefined &&
      !basis.areValuesGiven &&
      `The values that ${title} was installed with are unknown, because ${standing.unread}. It is checked with ${files} alone, so any other value shows as a change. ${advice}`,
  ].filter((sentence) => sentence !== false);
  const onValues = release ? problemsOfValues(release, basis, analysis).map((problem) => `${problem} ${advice}`) : [];

  // Whoever has written the release into the project's file has said how it is to be checked.
  const isAccepted = basis.namedBy === 'rule';
  return {
    problems: [...(isAccepted ? [] : unknown), ...onValues, ...problemsOfLookups(analysis)],
    notes: [...(isAccepted ? unknown : []), ...(release ? notesOn(release, files, basis, analysis) : [])],
    doubtAbout: (id) =>
      basis.doubt ?? doubtFromLookups(id, analysis) ?? (release && doubtFromPostRenderer(id, release)),
  };
}

/** A switch that is kept as stored can hide an edit, and so a deletion. Another value is much more often a `--set`. */
function problemsOfValues(
  release: Release,
  { doubt, lacksHistory, sources = [] }: ReleaseBasis,
  { job }: Analysis,
): string[] {
  const title = releaseTitle(release);
  if (doubt) return [`Which values file ${title} uses is unknown: ${doubt}.`];
  const given = merged(...sources.map(({ values }) => values));
  const switches = leavesOf(job.values.kept, 'whole').filter(({ value }) => typeof value === 'boolean');
  const contradicted = switches.filter(({ pointer, value }) => dig(given, ...pointer) === !value);
  if (contradicted.length > 0)
    return [
      `A values file has ${namesOf(contradicted)} otherwise than ${title} stores it. That is taken for a --set, and kept as stored.`,
    ];
  if (!lacksHistory || switches.length === 0) return [];
  return [
    `${namesOf(switches)} of ${title} is kept as stored, but Git lacks the history that would show whether it has been changed in a values file.`,
  ];
}

function notesOn(
  release: Release,
  files: string,
  { areValuesGiven }: ReleaseBasis,
  { job: { values, step } }: Analysis,
): string[] {
  const kept = leavesOf(values.kept, 'whole');
  const isSet = ({ pointer }: Leaf): boolean =>
    step.assignments?.some((each) => each.includes(`${valueName(pointer)}=`)) ?? false;
  const lost = leavesOf(release.storedValues, 'whole').filter(
    (leaf) => dig(values.all, ...leaf.pointer) === undefined && !isSet(leaf),
  );
  const ending =
    kept.length > 0
      ? `, and keeps the stored ${namesOf(kept)}, which no file explains`
      : areValuesGiven
        ? `. Given values, Helm reuses none of the stored ones${lost.length > 0 ? `, so it loses ${namesOf(lost)}` : ''}`
        : '';
  const isPostRendered = release.objects.some(({ template }) => template === '');
  return [
    `The upgrade of ${releaseTitle(release)} is rendered with ${files}${ending}.`,
    ...(isPostRendered
      ? ['The release has gone through a post-renderer, which is not run here. What that changes shows as undone.']
      : []),
  ];
}

/** Stored values are named, and never shown. */
function namesOf(leaves: readonly Leaf[]): string {
  return listOf(
    leaves.map(({ pointer }) => valueName(pointer)),
    4,
  );
}

export function problemsOfLookups({ instability: { cause, isBoundless, withheld } }: Analysis): string[] {
  if (cause && isBoundless) return [`Any part of the upgrade may depend on ${cause}.`];
  const names = listOf(
    withheld.map(({ kind, name }) => `${kind} ${name}`),
    3,
  );
  return cause && names ? [`Whether the chart renders ${names} depends on ${cause}.`] : [];
}

export function doubtFromLookups(
  id: ObjectId,
  { job, instability: { cause, isBoundless, withheld } }: Analysis,
): string | undefined {
  const keyOf = (each: ObjectId): string => memberKey(each, job.step.namespace ?? '');
  const isInDoubt = cause !== undefined && (isBoundless === true || withheld.some((each) => keyOf(each) === keyOf(id)));
  return isInDoubt ? `that may depend on ${cause}` : undefined;
}

export function doubtFromPostRenderer(id: ObjectId, { objects, namespace }: Release): string | undefined {
  const stored = objects.find(({ object }) => memberKey(idOf(object), namespace) === memberKey(id, namespace));
  return stored?.template === '' ? 'a post-renderer may have added it' : undefined;
}
