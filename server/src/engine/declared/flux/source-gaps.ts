import { dig, equal, listAt, stringAt } from '../../../core/json';
import { idOf } from '../../../core/object';
import type { Inputs } from '../../../core/revisions';
import type { Problem } from '../../../core/sets/rendered';
import { isAtOrBelow } from '../../../workspace/disk';
import { type Declaration, subjectOf } from '../declaration';
import { type Site, within } from '../site';
import { nameOfId, namesakesAmong, writtenAt } from '../written';
import type { SourceFolder } from './sources';

// Where what Flux fetches is not what the checkout holds.

/** Why the folder may lack some of its files, as a clause. */
export async function gapIn(
  { folder, repository }: SourceFolder,
  site: Site,
  inputs: Inputs,
): Promise<string | undefined> {
  const overlaps = (other: string): boolean => isAtOrBelow(other, folder) || isAtOrBelow(folder, other);
  const included = listAt(repository, 'spec', 'include').map(
    (each) => stringAt(each, 'toPath') ?? stringAt(each, 'repository', 'name') ?? '',
  );
  if (included.some((each) => overlaps(within(site.top, each)))) return 'its source includes another repository';

  const files = site.services.workspace.files.reader(inputs);
  const modules = await files.text(within(site.top, '.gitmodules')).catch(() => '');
  for (const [, name = ''] of modules.matchAll(/^\s*path\s*=\s*(.+?)\s*$/gm)) {
    const submodule = within(site.top, name);
    if (overlaps(submodule) && !(await files.kindOf(within(submodule, '.git'))))
      return `the submodule ${name} is not checked out`;
  }
  return undefined;
}

/** The set is rendered from the source as the cluster has it, so an edit of that source is not played. */
export async function sourceEdits(
  { repository }: SourceFolder,
  declaration: Declaration,
  inputs: Inputs,
): Promise<Problem[]> {
  const [written, ...twins] = namesakesAmong(await writtenAt(declaration.site, inputs), nameOfId(idOf(repository)));
  if (!written || twins.length > 0) return [];
  return ['url', 'ignore', 'include'].flatMap((key) => {
    const [next, live] = [written.object, repository].map((each) => dig(each, 'spec', key));
    if (next === undefined || equal(next, live) || stringAt(next)?.includes('${')) return [];
    const message = `${subjectOf(declaration)} reads this source. What the new ${key} does to its objects is not checked.`;
    return { ...written.locate(['spec', key]), message };
  });
}
