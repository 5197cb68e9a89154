import type { Cluster } from '../../cluster/cluster';
import { entryOf } from '../../core/maps';
import type { KubeObject } from '../../core/object';
import type { RenderedObject } from '../../core/sets/rendered';
import { configName } from '../../core/tools/argocd/holders';
import { applicationHolding, configHolding, type Setup } from '../../core/tools/argocd/setup';
import type { ToolRecords } from '../../core/tools/records';
import { ifRead, type Unread } from '../../core/tools/unread';
import { orUnread } from '../record-cache';

export class SetupReader {
  private readonly configs = new Map<string, Promise<{ object?: KubeObject } | Unread>>();

  constructor(private readonly cluster: Cluster) {}

  /** With `isChosen`, the user has named the files, so a lone Application in them counts whatever its name. */
  async read(
    live: KubeObject,
    record: ToolRecords['argocd'],
    files: readonly RenderedObject[],
    isChosen = false,
  ): Promise<Setup> {
    const application = record?.holding ?? applicationHolding(live, record, files, isChosen);
    const config = configHolding(live, application, files);
    if (config.declared) return { application, config };
    const reading = await this.config(config.namespace);
    return { application, config: { ...config, ...reading, inCluster: ifRead(reading)?.object } };
  }

  private config(namespace: string): Promise<{ object?: KubeObject } | Unread> {
    const read = async (): Promise<{ object?: KubeObject }> => {
      const resource = await this.cluster.resource('v1', 'ConfigMap');
      return { object: await this.cluster.get({ resource, namespace, name: configName }) };
    };
    return entryOf(this.configs, namespace, () => orUnread(`${configName} in namespace ${namespace}`, read()));
  }
}
