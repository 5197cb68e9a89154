import { createHash } from 'node:crypto';
import { stringAt } from '../../core/json';
import type { KubeObject } from '../../core/object';
import { releaseOfDeclaration } from '../../core/tools/flux/helm-release';
import type { ReleaseName } from '../../core/tools/helm/release';

const longestName = 53;

/** With the namespace of its records. */
export function recordNameOf(helmRelease: KubeObject): ReleaseName {
  const namespace = stringAt(helmRelease, 'status', 'storageNamespace') ?? releaseOfDeclaration(helmRelease).storage;
  return { name: releaseNameOf(helmRelease).name, namespace };
}

export function releaseNameOf(helmRelease: KubeObject): ReleaseName {
  const { name, namespace } = releaseOfDeclaration(helmRelease);
  if (name.length <= longestName) return { name, namespace };
  return { name: `${name.slice(0, 40)}-${createHash('sha256').update(name).digest('hex').slice(0, 12)}`, namespace };
}
