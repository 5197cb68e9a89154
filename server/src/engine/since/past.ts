import path from 'node:path';
import { asFailure, Failure } from '../../core/failure';
import { entryOf } from '../../core/maps';
import { Cache, type Inputs } from '../../core/revisions';
import { repositoryOf } from '../../workspace/git';
import { changesSince, type GitChanges } from '../../workspace/git-changes';
import { Workspace } from '../../workspace/workspace';
import type { Services } from '../services';

/** A checkout as it was before a change. */
export interface Past extends GitChanges {
  top: string;
  /** The same connections, over the files as they were. */
  services: Services;
}

const pasts = new WeakMap<Services, Cache<Promise<Past | Failure>>>();

/** The past of the checkout that a folder lies in: the commit at which HEAD left `ref`. */
export async function pastOf(folder: string, ref: string, services: Services, inputs: Inputs): Promise<Past | Failure> {
  const { workspace, policy, refreshes } = services;
  const top = await repositoryOf(folder, workspace.files.reader(inputs));
  if (!top) {
    const subject = policy.isCommandLine ? folder : `The folder ${path.basename(folder)}`;
    const advice = policy.isCommandLine ? ' Run this in a checkout, or leave out --since.' : '';
    return new Failure('config', `${subject} is in no Git repository, so its changes are not known.${advice}`);
  }

  return entryOf(pasts, services, () => new Cache()).get(path.join(top, ref), inputs, async (own) => {
    // A commit changes no file that we read, so Git is asked again with each thorough refresh too.
    own.add(refreshes.thorough);
    own.add(workspace.files.disk);
    const changes = await changesSince(top, ref, workspace.env).catch(asFailure);
    if (changes instanceof Failure) return changes;
    const former = new Workspace(workspace.roots(own), workspace.env, refreshes, () => undefined, workspace);
    for (const [file, text] of changes.before) former.files.setText(file, text);
    for (const file of changes.deleted) former.files.listAsPresent(file);
    return { ...changes, top, services: { ...services, workspace: former } };
  });
}
