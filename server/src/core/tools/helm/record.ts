import { entryOf } from '../../maps';
import { idOf, type KubeObject } from '../../object';
import { redact } from '../../secrets';
import { byMemberKey, type ChartObject, memberKey, type Release } from './release';

export interface HelmRecord {
  /** The mode that the next upgrade inherits. */
  serverSide: boolean;
  /** The object in the release's manifest, if it is there. A Secret's values are blank. */
  previous?: KubeObject;
  /** Set where Flux runs the upgrade. */
  helmRelease?: {
    object: KubeObject;
    /** Nothing has changed that starts an upgrade. */
    isIdle: boolean;
    /** Set where the release is uninstalled first: why, as a sentence without its full stop. */
    reinstall?: string;
  };
}

const indexes = new WeakMap<Release, Map<string, ChartObject>>();

/** What a release says of one object, which has the namespace that Helm gives it. */
export function recordIn(release: Release, object: KubeObject): HelmRecord {
  const id = idOf(object);
  const index = entryOf(indexes, release, () => byMemberKey(release.objects, release.namespace));
  const found = index.get(memberKey(id, release.namespace))?.object;
  const { serverSide } = release;
  if (!found) return { serverSide };
  const previous = redact(found);
  const metadata = { ...previous.metadata, ...(id.namespace && { namespace: id.namespace }) };
  return { serverSide, previous: { ...previous, metadata } };
}
