import { type Command, Option } from 'commander';
import type { Policy } from '../../core/owners/policy';
import type { Coverage } from '../../core/owners/unsearched';
import { type Owners, policies, type Work } from '../../engine';
import { type ClusterFlags, withClusterFlags, withEngine } from '../cluster-options';
import { referenceOf, withNameArgument } from '../object-argument';
import { exitStatus, printAll, printJson } from '../terminal';
import { previewJson, previewLines } from './preview-report';
import { treeJson, treeLines } from './tree-report';

interface Flags extends ClusterFlags {
  all?: boolean;
  cascade?: Policy;
}

const objectHelp = 'KIND/NAME, or release/NAME for a Helm release';

export function addOwnerCommands(program: Command): void {
  const withFlags = (command: Command) =>
    withClusterFlags(withNameArgument(command)).option('--all', 'list every object, in place of folding long lists');

  const tree = program
    .command('tree')
    .description("print an object's sets, owners and dependents, and what holds any that is Terminating")
    .argument('[object]', `${objectHelp}. Without it, the whole namespace`);
  withFlags(tree).action(async (first: string | undefined, name: string | undefined, flags: Flags) => {
    const reference = first === undefined ? undefined : referenceOf(first, name);
    const found = await search(flags, async (owners, work) =>
      reference === undefined
        ? owners.treeOfNamespace(flags.namespace, work)
        : owners.tree(await owners.idOf(reference, flags.namespace), work),
    );
    if (flags.format === 'json') printJson(treeJson(found));
    else printAll(treeLines(found, Date.now(), flags.all));
  });

  const deletion = program
    .command('delete-preview')
    .description('show what deleting an object or a set would do, without deleting it')
    .argument('<object>', objectHelp);
  withFlags(deletion)
    .addOption(new Option('--cascade <policy>', 'one policy, in place of all three side by side').choices(policies))
    .action(async (first: string, name: string | undefined, flags: Flags) => {
      const reference = referenceOf(first, name);
      const preview = await search(flags, async (owners, work) =>
        owners.previewDeletion(await owners.idOf(reference, flags.namespace), { ...work, cascade: flags.cascade }),
      );
      if (flags.format === 'json') printJson(previewJson(preview));
      else printAll(previewLines(preview, flags.all));
    });
}

/** Shows progress on a terminal, and sets the exit status if some kind could not be read. */
function search<T extends Coverage>(flags: Flags, ask: (owners: Owners, work: Work) => Promise<T>): Promise<T> {
  const status = (text: string) => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  return withEngine(flags, async (engine) => {
    const { cluster } = await engine.connect();
    const onProgress = (done: number, kinds: number) => status(`Searched ${done} of ${kinds} kinds`);
    const result = await ask(cluster.owners, { onProgress }).finally(() => status(''));
    if (result.unsearched.length > 0) process.exitCode = exitStatus.unchecked;
    return result;
  });
}
