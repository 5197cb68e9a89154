import { type Command, Option } from 'commander';
import type { ObjectId } from '../../core/object';
import type { Policy } from '../../core/owners/policy';
import type { Coverage } from '../../core/owners/unsearched';
import { type Owners, policies, type Work } from '../../engine';
import { type ClusterFlags, withClusterFlags, withEngine } from '../cluster-options';
import { exitStatus, printAll, printJson } from '../terminal';
import { previewJson, previewLines } from './preview-report';
import { treeJson, treeLines } from './tree-report';

interface Flags extends ClusterFlags {
  all?: boolean;
  cascade?: Policy;
}

export function addOwnerCommands(program: Command): void {
  const add = (name: string, description: string) =>
    withClusterFlags(program.command(name).description(description).argument('<object>', 'KIND/NAME')).option(
      '--all',
      'list every object, in place of folding long lists',
    );

  add('tree', "print an object's owners and dependents, and what holds any that is Terminating").action(
    async (reference: string, flags: Flags) => {
      const tree = await search(reference, flags, (owners, id, work) => owners.tree(id, work));
      if (flags.format === 'json') printJson(treeJson(tree));
      else printAll(treeLines(tree, Date.now(), flags.all));
    },
  );

  add('delete-preview', 'show what deleting an object would do, without deleting it')
    .addOption(new Option('--cascade <policy>', 'one policy, in place of all three side by side').choices(policies))
    .action(async (reference: string, flags: Flags) => {
      const { cascade } = flags;
      const preview = await search(reference, flags, (owners, id, work) =>
        owners.previewDeletion(id, { ...work, cascade }),
      );
      if (flags.format === 'json') printJson(previewJson(preview));
      else printAll(previewLines(preview, flags.all));
    });
}

/** Shows progress on a terminal, and sets the exit status if some kind could not be read. */
function search<T extends Coverage>(
  reference: string,
  flags: Flags,
  ask: (owners: Owners, id: ObjectId, work: Work) => Promise<T>,
): Promise<T> {
  const status = (text: string) => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  return withEngine(flags, async (engine) => {
    const { cluster } = await engine.connect();
    const { resource, namespace, name } = await cluster.find(reference, flags.namespace);
    const id = { apiVersion: resource.apiVersion, kind: resource.kind, namespace, name };
    const onProgress = (done: number, kinds: number) => status(`Searched ${done} of ${kinds} kinds`);
    const result = await ask(cluster.owners, id, { onProgress }).finally(() => status(''));
    if (result.unsearched.length > 0) process.exitCode = exitStatus.unchecked;
    return result;
  });
}
