import { dig } from '../../../core/json';
import { Memo } from '../../../core/memo';
import { fluxPruning, inventoryIn } from '../../../core/tools/flux/pruning';
import type { ToolRecords } from '../../../core/tools/records';
import type { SetRecord } from '../../helm/record';
import { type Controller, type Declaration, noReach, otherRevision, revisionNotes, subjectOf } from '../declaration';
import { built, filesRead, sourceOf } from './built';
import { afterBuild } from './post-build';
import { gapIn, sourceEdits } from './source-gaps';

const records = new Memo<ToolRecords>();

export const kustomizations: Controller = {
  deploysHere: (object) => dig(object, 'spec', 'kubeConfig') === undefined,

  async reachOf(object, site, inputs) {
    const source = await sourceOf(object, site, inputs);
    return source ? { folders: [source.folder], files: await filesRead(object, source, site, inputs) } : noReach;
  },

  async load(declaration, _isNamed, inputs) {
    const { object, site } = declaration;
    const source = await sourceOf(object, site, inputs);
    if (!source) return undefined;
    const { rendered, notes } = await afterBuild(await built(declaration, source, inputs), declaration, inputs);
    const other = otherRevision(declaration, source.revision);
    const isSuspended = dig(object, 'spec', 'suspend') === true;
    return {
      rendered,
      folders: [source.folder],
      record: recordOf(declaration, await gapIn(source, site, inputs)),
      problems: await sourceEdits(source, declaration, inputs),
      timing: isSuspended ? 'once it is resumed' : other ? `once this is in ${other}` : 'on merge',
      notes: [
        ...revisionNotes(declaration, source.revision),
        ...(isSuspended ? [`${subjectOf(declaration)} is suspended, so nothing happens until it is resumed.`] : []),
        ...notes,
      ],
    };
  },
};

function recordOf({ id: { namespace, name }, object, live, unread }: Declaration, gap: string | undefined): SetRecord {
  const ofSet = records.get(object, [], () => ({ flux: { kustomization: object } }));
  return {
    recordsOf: () => ofSet,
    inventory: () =>
      Promise.resolve({
        id: { tool: 'flux', namespace, name },
        members: inventoryIn(live),
        gaps: unread ? ['its inventory could not be read'] : [],
        isIncomplete: unread !== undefined,
        doubtAbout: () => gap,
        pruningOf: (member, destination, heir) => fluxPruning(object, member, destination, heir),
      }),
  };
}
