import { holdsSecrets } from '../../core/secrets';
import { mentions, spellingsOf } from '../../core/sets/concealed';
import type { Release } from '../../core/tools/helm/release';
import { type Leaf, leavesOf } from '../../core/values/leaves';
import type { Job, Output } from './job';

/** The texts that have reached a render from a Secret: the release's stored values, and what `lookup` has found. */
export function secretsIn({ values, upgrade }: Job, { secretData }: Output): string[] {
  const lookedUp = secretData
    .flatMap((data) => leavesOf(data, 'whole'))
    .map(({ pointer, value }) => ({
      pointer,
      value: typeof value === 'string' ? Buffer.from(value, 'base64').toString() : value,
    }));
  const secret = [...leavesOf(values.kept, 'by-item'), ...lookedUp].filter((leaf) => !isPublic(leaf, upgrade.release));
  return spellingsOf(secret.flatMap(({ value }) => (typeof value === 'string' ? value : [])));
}

/** Whether a value may be shown: an image tag that the live Deployment has in the clear is no secret. */
export function isPublic({ pointer, value }: Leaf, release: Release | undefined): boolean {
  const key = String(pointer.at(-1));
  if (typeof value === 'boolean' || value === null) return true;
  if (typeof value === 'object' || namesCredential(key)) return false;
  if (typeof value === 'number' || value === '') return true;
  return release?.objects.some(({ object }) => !holdsSecrets(object) && mentions(object, value)) ?? false;
}

function namesCredential(key: string): boolean {
  return /pass|token|secret|credential|key$/i.test(key) && !/^existing|(name|ref)$/i.test(key);
}
