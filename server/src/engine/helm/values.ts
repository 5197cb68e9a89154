import path from 'node:path';
import { Failure } from '../../core/failure';
import { equal } from '../../core/json';
import { withHighest } from '../../core/maps';
import { listOf } from '../../core/text/phrases';
import type { Release, ReleaseName } from '../../core/tools/helm/release';
import { sourcesOf, type ValuesSource } from '../../core/values/sources';
import { valuesIn } from '../../workspace/helm/values';
import type { ConnectedCluster } from '../connected-cluster';
import type { ReleaseBasis } from '../scope';
import { affinityOf, type Question, type Wanted } from './question';

type ChosenValues = Omit<ReleaseBasis, 'namedBy'> & { values: readonly string[] };

/** The values files that a release is rendered with. `installed` is unset where there is no cluster to ask. */
export async function valuesOf(
  wanted: Wanted,
  installed: { cluster: ConnectedCluster; name: ReleaseName } | undefined,
  question: Question,
): Promise<ChosenValues> {
  const { file, services, inputs } = question;
  const { values: flagged, assignments } = services.policy.helmFlags;
  const given = flagged.length > 0 ? flagged : wanted.values;
  // `--set` beside a named file stands for `-f` of that file and whichever go with it.
  const areValuesGiven = given.length + assignments.length > 0;
  if (!installed || given.length > 0 || (areValuesGiven && !file)) return { values: given, areValuesGiven };

  const release = await installed.cluster.releases.read(installed.name, inputs);
  if (!release || release instanceof Failure) {
    if (areValuesGiven && file) return { values: [file], areValuesGiven };
    return { values: wanted.namedBy === 'cluster' ? await fileAtHand(installed.name, question) : [], areValuesGiven };
  }
  const { sources, lacksHistory } = await matched(release, question);
  const values = sources.map((source) => source.file);
  return areValuesGiven
    ? { values, areValuesGiven }
    : { values, areValuesGiven, sources, lacksHistory, doubt: await doubtAbout(sources, question) };
}

async function matched(release: Release, { chart, file, releases = [], services: { workspace }, inputs }: Question) {
  const { storedValues } = release;
  const candidates = await workspace.valuesFiles.candidatesFor(
    chart,
    storedValues,
    await workspace.topOf(chart, inputs),
    inputs,
  );
  const defaults = path.join(chart, 'values.yaml');
  // Of files that nothing tells apart, the one that the user is looking at is tried.
  const askedFirst = candidates
    .map((each) => ({
      ...each,
      isAnothers: releases.some((other) => affinityOf(each.file, other) > affinityOf(each.file, release)),
    }))
    .sort((a, b) => Number(b.file === file) - Number(a.file === file));
  return {
    sources: sourcesOf(storedValues, askedFirst, (each) => (each === defaults ? -1 : affinityOf(each, release))),
    lacksHistory: candidates.some((each) => each.isCutShort && each.file !== defaults),
  };
}

/** Which of several equal files a release uses does not matter until one of them is edited. */
async function doubtAbout(
  sources: readonly ValuesSource[],
  { services: { workspace }, inputs }: Question,
): Promise<string | undefined> {
  for (const source of sources.filter(({ rivals }) => rivals.length > 0)) {
    const all = [source, ...source.rivals];
    for (const { file, values } of all) {
      if (equal(valuesIn(await workspace.files.reader(inputs).text(file)), values)) continue;
      return `its stored values fit ${listOf(
        all.map((each) => workspace.nameOf(each.file)),
        4,
      )} equally well`;
    }
  }
  return undefined;
}

/** Without a record: the values file that is most clearly named after the release, or else the only one that there is. */
async function fileAtHand(name: ReleaseName, { chart, services: { workspace }, inputs }: Question): Promise<string[]> {
  const files = await workspace.valuesFiles.readBy(chart, await workspace.topOf(chart, inputs), inputs);
  const likeliest = withHighest(files, (file) => affinityOf(file, name));
  return likeliest.length === 1 ? likeliest : [];
}
