import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { Failure, messageOf } from '../core/failure';
import { plainText } from '../core/text/escape';
import { addBlameCommand } from './blame';
import { addCheckCommand } from './check';
import { addDiffCommand } from './diff';
import { addIgnoredCommand } from './ignored';
import { addOwnerCommands } from './owners/commands';
import { exitStatus } from './terminal';
import { addWatchCommand } from './watch';

/** Runs one command line and gives its exit status. */
export async function runCli(args: string[]): Promise<number> {
  const program = new Command('kube-ownership')
    .description('Who owns each field of a Kubernetes object, what an apply will really do, and what hangs on it.')
    .version(version)
    .showHelpAfterError('Run with --help for usage.')
    .exitOverride();

  addCheckCommand(program);
  addDiffCommand(program);
  addBlameCommand(program);
  addWatchCommand(program);
  addOwnerCommands(program);
  addIgnoredCommand(program);
  program
    .command('lsp')
    .description('run the language server on standard input and output')
    // Editors add these to any server's command line.
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async () => (await import('../lsp/main')).serveEditor());

  try {
    await program.parseAsync(args, { from: 'user' });
    return Number(process.exitCode ?? exitStatus.clean);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? exitStatus.clean : exitStatus.unchecked;
    const message = error instanceof Failure ? error.message : `Internal error: ${messageOf(error)}`;
    process.stderr.write(`kube-ownership: ${plainText(message)}\n`);
    return exitStatus.unchecked;
  }
}
