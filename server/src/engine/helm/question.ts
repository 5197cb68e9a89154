import path from 'node:path';
import type { Inputs } from '../../core/revisions';
import type { ReleaseName } from '../../core/tools/helm/release';
import type { HelmRule } from '../../workspace/project';
import type { ReleaseBasis } from '../scope';
import type { Services } from '../services';

/** Which releases a chart is checked as. */
export interface Question {
  chart: string;
  /** A values file that the user has opened or named, other than the chart's own. Only releases that use it count. */
  file?: string;
  /** All the chart's releases, once they are known. */
  releases?: readonly ReleaseName[];
  services: Services;
  inputs: Inputs;
}

/** A release to check, as far as the flags, the rules or the cluster say. */
export type Wanted = HelmRule & Pick<ReleaseBasis, 'namedBy'>;

/** How the user can say what could not be found out. */
export function adviceOn(unknown: 'release' | 'values', { policy }: Services): string {
  const [what, flags] =
    unknown === 'values'
      ? ['the release and its values', '--release and --values']
      : ['its release', '--release and --namespace'];
  return `Name ${what} in .kube-ownership.yaml${policy.isCommandLine ? `, or with ${flags}` : ''}.`;
}

/** How much the end of a path speaks for a release. Many releases can share a namespace, so the name counts more. */
export function affinityOf(file: string, { name, namespace }: ReleaseName): number {
  const words = `-${file.split(path.sep).slice(-3).join('-').replace(/[._]/g, '-')}-`;
  return 2 * Number(words.includes(`-${name}-`)) + Number(words.includes(`-${namespace}-`));
}
