import { groupKindOf, idOf, type KubeObject, labelOf } from '../../object';

/** The release name under which a chart is rendered to learn how it names its objects. */
export const anyRelease = 'kq-any-release';

/** What tells a chart's objects from those of others. */
export interface ChartTraits {
  name: string;
  /** Its render for `anyRelease`. Empty where it does not render on its defaults. */
  objects: readonly KubeObject[];
}

/** Whether a release's live objects speak for its being of a chart. They can also leave it open. */
export function likeness(
  chart: ChartTraits,
  release: string,
  members: readonly KubeObject[],
): 'like' | 'unlike' | 'open' {
  const labelled = members.flatMap((member) => chartLabelOf(member) ?? []);
  if (labelled.includes(chart.name)) return 'like';
  // A chart that only bundles others has their labels, which a release of one of them has too.
  const rendered = chart.objects.flatMap((object) => chartLabelOf(object) ?? []);
  if (labelled.length > 0) {
    const isBundle = !rendered.includes(chart.name) && rendered.length > 0;
    return isBundle && labelled.every((name) => rendered.includes(name)) ? 'like' : 'unlike';
  }
  const nameOf = (object: KubeObject): string => `${groupKindOf(object)}/${idOf(object).name}`;
  const expected = new Set(chart.objects.map((object) => nameOf(object).replaceAll(anyRelease, release)));
  const shared = members.filter((member) => expected.has(nameOf(member))).length;
  return shared > 0 && shared * 2 >= Math.min(members.length, expected.size) ? 'like' : 'open';
}

/** By convention the label is the chart's name and its version. */
function chartLabelOf(object: KubeObject): string | undefined {
  return (labelOf(object, 'helm.sh/chart') ?? labelOf(object, 'chart'))?.replace(/-v?\d+\.\d+.*$/, '');
}
