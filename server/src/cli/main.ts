#!/usr/bin/env node
import { runCli } from './program';
import { exitStatus } from './terminal';

process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, is no fault, and the status stays that of the result.
  if (code === 'EPIPE') process.exit();
  process.stderr.write(`kube-ownership: Standard output cannot be written, so it is incomplete (${message}).\n`);
  process.exit(exitStatus.unchecked);
});

void runCli(process.argv.slice(2)).then((status) => (process.exitCode = status));
