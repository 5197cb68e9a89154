import type { Command } from 'commander';
import { Failure } from '../core/failure';

/** The second word of `KIND NAME`. It follows the command's own first argument. */
export function withNameArgument(command: Command): Command {
  return command.argument('[name]', 'its name, if the first argument is only its KIND');
}

/** `KIND/NAME`, from either of kubectl's two spellings. */
export function referenceOf(first: string, name: string | undefined): string {
  if (name === undefined) return first;
  if (first.includes('/') || name.includes('/'))
    throw new Failure('not-found', 'Name one object, as KIND/NAME or as KIND NAME.');
  return `${first}/${name}`;
}
