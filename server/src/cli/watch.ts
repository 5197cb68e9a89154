import { once } from 'node:events';
import type { Command } from 'commander';
import { Failure } from '../core/failure';
import { plainText } from '../core/text/escape';
import { type Bulletin, narrator } from '../engine';
import { type ClusterFlags, withClusterFlags, withEngine } from './cluster-options';
import { referenceOf, withNameArgument } from './object-argument';
import { colours, objectLabel, print } from './terminal';

export function addWatchCommand(program: Command): void {
  const command = program
    .command('watch')
    .description('stream the changes of value and owner to a live object, until interrupted')
    .argument('<object>', 'KIND/NAME');
  withClusterFlags(withNameArgument(command)).action((first: string, name: string | undefined, flags: ClusterFlags) =>
    withEngine(flags, async (engine) => {
      const { cluster } = await engine.connect();
      if (cluster.info.kind === 'snapshot') throw new Failure('snapshot', 'A snapshot never changes. Watch a cluster.');
      const address = await cluster.find(referenceOf(first, name), flags.namespace);
      const emit = (bulletin: Bulletin): void => {
        const now = new Date();
        if (flags.format === 'json') print(plainText(JSON.stringify({ time: now, ...bulletin.data })));
        else print(`${colours.dim(now.toTimeString().slice(0, 8))}  ${lineOf(bulletin)}`);
      };

      const stop = new AbortController();
      const narrate = narrator();
      await cluster.stream(address, (news) => narrate(news).forEach(emit), stop.signal);
      process.stderr.write(`Watching ${objectLabel({ ...address.resource, ...address })}. Press Ctrl+C to stop.\n`);
      // Neither a signal handler nor a watch that is backing off keeps Node running.
      const keepAlive = setInterval(() => undefined, 2 ** 30);
      await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
      clearInterval(keepAlive);
      stop.abort();
    }),
  );
}

function lineOf({ field, sentence, isAlarming }: Bulletin): string {
  const text = isAlarming ? colours.yellow(plainText(sentence)) : plainText(sentence);
  return field === undefined ? text : `${colours.bold(plainText(field))}  ${text}`;
}
