import { dig } from '../../../core/json';
import { Memo } from '../../../core/memo';
import type { KubeObject } from '../../../core/object';
import type { Inventory, Pruning } from '../../../core/sets/inventory';
import { survivesUninstall } from '../../../core/tools/helm/pruning';
import { type HelmRecord, recordIn } from '../../../core/tools/helm/record';
import { type Release, releaseId, type ReleaseName } from '../../../core/tools/helm/release';
import type { ToolRecords } from '../../../core/tools/records';
import type { SetRecord } from '../../helm/record';

type Declared = Required<HelmRecord>['helmRelease'];

const records = new Memo<ToolRecords>();

/** Helm's own record, with what the HelmRelease adds to it. Without `ofHelm`, nothing leaves the release. */
export function fluxReleaseRecord(
  ofHelm: SetRecord | undefined,
  release: Release | undefined,
  name: ReleaseName,
  declared: Declared,
): SetRecord {
  const { object, isIdle, reinstall } = declared;
  const recordOf = (manifest: KubeObject): HelmRecord => {
    // An install is server-side by default, and that is the better guess for an upgrade too.
    const record = release ? recordIn(release, manifest) : { serverSide: true };
    const isKept = record.previous !== undefined && survivesUninstall(record.previous);
    return { ...record, helmRelease: isKept ? { object, isIdle } : declared };
  };
  return {
    recordsOf: (manifest) =>
      records.get(manifest, [release, object, isIdle, reinstall], () => ({ helm: recordOf(manifest) })),
    async inventory(inputs): Promise<Inventory> {
      const inventory = await ofHelm?.inventory(inputs);
      if (!inventory) return { id: releaseId(name), members: [], gaps: [], pruningOf: () => undefined };
      return {
        ...inventory,
        pruningOf: (live, destination) => {
          const stored = (release && recordIn(release, live).previous) ?? live;
          return byFlux(inventory.pruningOf(live, destination), stored, declared);
        },
      };
    },
  };
}

function byFlux(
  ofUpgrade: Pruning | undefined,
  stored: KubeObject,
  { object, reinstall }: Declared,
): Pruning | undefined {
  const deleter = dig(object, 'spec', 'suspend') === true ? 'Once it is resumed, Flux' : 'On merge, Flux';
  if (!reinstall) return ofUpgrade?.action === 'delete' ? { ...ofUpgrade, deleter } : ofUpgrade;
  if (survivesUninstall(stored)) return { action: 'leave', reason: 'the chart gives it a helm.sh/resource-policy' };
  const advice = 'have the chart annotate it with helm.sh/resource-policy=keep in an upgrade before this one';
  return { action: 'delete', cascade: 'background', deleter, cause: `${reinstall}.`, keep: { advice } };
}
