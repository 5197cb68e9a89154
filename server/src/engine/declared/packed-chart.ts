import { Failure } from '../../core/failure';
import { entryOf } from '../../core/maps';
import type { PackedChart } from '../../core/tools/helm/release';
import { type ChartAddress, PackedCharts } from '../../workspace/helm/packed';
import type { Workspace } from '../../workspace/workspace';
import type { Site } from './site';

const shelves = new WeakMap<Workspace, PackedCharts>();

/** From Helm's cache, or with the user's leave from its repository. Rejects with a Failure. */
export async function packedChart(address: ChartAddress, { services }: Site): Promise<PackedChart> {
  const { workspace, policy } = services;
  const charts = entryOf(shelves, workspace, () => new PackedCharts(workspace.env));
  const cached = await charts.cached(address);
  if (cached) return cached;
  if (policy.allowsRemoteBases) return charts.downloaded(address);
  const leave = policy.isCommandLine ? 'Pass --remote-bases' : 'Turn on kubeOwnership.remoteBases';
  throw new Failure(
    'render',
    `The chart ${address.name} ${address.version} is not on this machine. ${leave} to download it.`,
  );
}
