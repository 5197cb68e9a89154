import { mapAt, stringAt } from '../../json';
import type { KubeObject } from '../../object';

/** Whether it names the cluster that Argo CD itself runs in, in one of the usual ways. */
export function isForOwnCluster(application: KubeObject): boolean {
  const { server, name } = mapAt(application, 'spec', 'destination');
  return name === 'in-cluster' || /^https:\/\/kubernetes\.default\.svc\b/.test(stringAt(server) ?? '');
}

/** The name or address of the cluster that it deploys to, unless that is Argo CD's own. */
export function remoteDestinationOf(application: KubeObject): string | undefined {
  const { server, name } = mapAt(application, 'spec', 'destination');
  return isForOwnCluster(application) ? undefined : (stringAt(name) ?? stringAt(server));
}
