import { dig, type JsonObject, mapAt, omit, type Pointer, stringAt } from '../../json';
import { idOf, type KubeObject } from '../../object';
import { differences } from '../../sets/differences';
import type { ReleaseName } from '../helm/release';

/** A change to anything else of a HelmRelease starts no upgrade. */
const upgrading = ['chart', 'chartRef', 'values', 'valuesFrom', 'postRenderers', 'commonMetadata'];

/** A name of more than 53 characters is still to be shortened. */
export function releaseOfDeclaration(helmRelease: KubeObject): ReleaseName & { storage: string } {
  const { name, namespace = '' } = idOf(helmRelease);
  const [given, target, storage] = ['releaseName', 'targetNamespace', 'storageNamespace'].map((key) =>
    stringAt(helmRelease, 'spec', key),
  );
  return {
    name: given || (target ? `${target}-${name}` : name),
    namespace: target || namespace,
    storage: storage || namespace,
  };
}

/** The field whose change makes helm-controller uninstall the release before it installs it again. */
export function uninstallingChange(next: KubeObject, live: KubeObject): Pointer | undefined {
  const [now, before] = [releaseOfDeclaration(next), releaseOfDeclaration(live)];
  if (now.namespace !== before.namespace) return ['spec', 'targetNamespace'];
  if (now.name !== before.name) return ['spec', 'releaseName'];
  if (now.storage !== before.storage) return ['spec', 'storageNamespace'];
  const chart = ['spec', 'chart', 'spec', 'chart'];
  const names = [next, live].map((each) =>
    stringAt(each, ...chart)
      ?.split('/')
      .at(-1),
  );
  const isInPlace = dig(next, 'spec', 'upgrade', 'chartNameChangeStrategy') === 'InPlaceUpdate';
  return names[0] && names[1] && names[0] !== names[1] && !isInPlace ? chart : undefined;
}

/** The changed fields that start an upgrade. */
export function upgradingChanges(next: KubeObject, live: KubeObject): Pointer[] {
  const [now, before] = [withoutDefaults(next), withoutDefaults(live)];
  return upgrading.flatMap((key) => differences(now[key], before[key], ['spec', key]));
}

/** The API server fills these in, so only the live object has them. */
function withoutDefaults(helmRelease: KubeObject): JsonObject {
  const spec = mapAt(helmRelease, 'spec');
  const chart = { version: '*', ...omit(mapAt(spec, 'chart', 'spec'), 'reconcileStrategy', 'interval', 'verify') };
  return { ...spec, chart: { spec: chart }, values: mapAt(spec, 'values') };
}

export function correctsDrift(helmRelease: KubeObject): boolean {
  return dig(helmRelease, 'spec', 'driftDetection', 'mode') === 'enabled';
}
