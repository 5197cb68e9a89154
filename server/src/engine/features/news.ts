import { contestedFields, describeEvent, extend, type FieldEvent, type History } from '../../core/blame/history';
import { formatPath, pathKey } from '../../core/fields/path';
import { namesOf, writersLabel } from '../../core/text/wording';
import type { ObjectNews } from '../connected-cluster';

/** One thing that has happened to a watched object, in words and as data. */
export interface Bulletin {
  /** The field that the sentence is about, where it does not say so itself. */
  field?: string;
  sentence: string;
  isAlarming?: boolean;
  data: object;
}

const sentences = {
  created: 'It was created.',
  deleted: 'It was deleted.',
  resumed: 'Watching again. Changes in between show as one.',
};

/** It remembers the changes so far, to tell once of each field that managers fight over. */
export function narrator(): (news: ObjectNews) => Bulletin[] {
  let history: History = [];
  const announced = new Set<string>();
  return (news) => {
    const { type } = news;
    if (type === 'interrupted') {
      const { message } = news.failure;
      return [{ sentence: `Lost sight of it, retrying. ${message}`, isAlarming: true, data: { type, message } }];
    }
    if (type !== 'changed') return [{ sentence: sentences[type], data: { type } }];

    history = extend(history, news.events);
    const contests = contestedFields(history).filter(({ path }) => !announced.has(pathKey(path)));
    for (const { path } of contests) announced.add(pathKey(path));
    return [
      ...news.events.map(bulletinOn),
      ...contests.map(({ path, rivals }) => ({
        sentence: `${writersLabel(rivals)} keep taking ${formatPath(path)} from each other. All but one must stop setting it.`,
        isAlarming: true,
        data: { type: 'contested', path: formatPath(path), managers: namesOf(rivals) },
      })),
    ];
  };
}

function bulletinOn(event: FieldEvent): Bulletin {
  const { path, value, by, gained, lost } = event;
  const takenFrom = value && lost.length > 0 && gained.length > 0 ? `, taken from ${writersLabel(lost)}` : '';
  return {
    field: formatPath(path),
    sentence: describeEvent(event) + takenFrom,
    data: {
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
