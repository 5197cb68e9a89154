import { Failure } from '../../core/failure';
import { idOf, labelOf } from '../../core/object';
import { applySetHoldings } from '../../core/tools/kubectl/holdings';
import { parentIdLabel, readParent } from '../../core/tools/kubectl/parent';
import type { HeadReader } from '../head-reader';
import { applySetIdOf, findParent } from './inventory';

export const applySetReader: HeadReader = {
  async find(cluster, { name: id }, near) {
    const namespaces = [near ?? cluster.defaultNamespace];
    const parent = await findParent({ cluster, catalog: await cluster.catalog(), id, namespaces });
    if (parent === 'unread' && cluster.kind === 'live')
      throw new Failure('forbidden', "The ApplySet's parent, as a rule a Secret, could not be looked for.");
    return typeof parent === 'object' ? parent : undefined;
  },

  async holdingsOf(parent, reads) {
    const id = applySetIdOf(idOf(parent));
    // A copy of the parent has its label too, but another name.
    if (labelOf(parent, parentIdLabel) !== id) return undefined;
    return applySetHoldings(id, readParent(parent, (await reads?.cluster.catalog())?.resources ?? []));
  },
};
