import { once } from 'node:events';
import type { Command } from 'commander';
import { contestedFields, describeEvent, extend, type FieldEvent, type History } from '../core/blame/history';
import { Failure } from '../core/failure';
import { formatPath, pathKey } from '../core/fields/path';
import { plainText } from '../core/text/escape';
import { namesOf, writersLabel } from '../core/text/wording';
import type { ObjectNews } from '../engine/engine';
import { type ClusterFlags, withClusterFlags, withEngine } from './cluster-options';
import { colours, objectLabel, print } from './terminal';

/** One line of output, in both formats. */
interface Line {
  text: string;
  json: object;
}

export function addWatchCommand(program: Command): void {
  const command = program
    .command('watch')
    .description('stream the changes of value and owner to a live object, until interrupted')
    .argument('<object>', 'KIND/NAME');
  withClusterFlags(command).action((reference: string, flags: ClusterFlags) =>
    withEngine(flags, async (engine) => {
      if (engine.source.kind === 'snapshot')
        throw new Failure('snapshot', 'A snapshot never changes. Watch a cluster.');
      const address = await engine.find(reference, flags.namespace);
      const emit = ({ text, json }: Line): void => {
        const now = new Date();
        if (flags.format === 'json') print(plainText(JSON.stringify({ time: now, ...json })));
        else print(`${colours.dim(now.toTimeString().slice(0, 8))}  ${text}`);
      };

      const stop = new AbortController();
      const narrate = narrator();
      await engine.stream(address, (news) => narrate(news).forEach(emit), stop.signal);
      process.stderr.write(`Watching ${objectLabel({ ...address.resource, ...address })}. Press Ctrl+C to stop.\n`);
      // Neither a signal handler nor a watch that is backing off keeps Node running.
      const keepAlive = setInterval(() => undefined, 2 ** 30);
      await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
      clearInterval(keepAlive);
      stop.abort();
    }),
  );
}

function narrator(): (news: ObjectNews) => Line[] {
  let history: History = [];
  const announced = new Set<string>();
  return (news) => {
    if (news.type === 'interrupted') {
      const { message } = news.failure;
      return [
        {
          text: colours.yellow(`Lost sight of it, retrying. ${plainText(message)}`),
          json: { type: news.type, message },
        },
      ];
    }
    if (news.type !== 'changed') {
      const text = {
        created: 'It was created.',
        deleted: 'It was deleted.',
        resumed: 'Watching again. Changes in between show as one.',
      }[news.type];
      return [{ text, json: { type: news.type } }];
    }
    history = extend(history, news.events);
    const contests = contestedFields(history).filter(
      ({ path }) => announced.size !== announced.add(pathKey(path)).size,
    );
    return [
      ...news.events.map(eventLine),
      ...contests.map(({ path, rivals }) => ({
        text: colours.yellow(
          plainText(
            `${writersLabel(rivals)} keep taking ${formatPath(path)} from each other. All but one must stop setting it.`,
          ),
        ),
        json: { type: 'contested', path: formatPath(path), managers: namesOf(rivals) },
      })),
    ];
  };
}

function eventLine(event: FieldEvent): Line {
  const { path, value, by, gained, lost } = event;
  const takenFrom = value && lost.length > 0 && gained.length > 0 ? `, taken from ${writersLabel(lost)}` : '';
  return {
    text: `${colours.bold(plainText(formatPath(path)))}  ${plainText(describeEvent(event) + takenFrom)}`,
    json: {
      type: value?.change ?? 'owners',
      path: formatPath(path),
      from: value?.from,
      to: value?.to,
      by: by?.name,
      gained: namesOf(gained),
      lost: namesOf(lost),
    },
  };
}
