import { entriesNamed, fieldsOfAll } from '../entries';
import { markFields } from '../marks';
import type { PlanInput, Trace } from '../tool';
import { ifRead } from '../unread';
import { helmEntries, helmReleaseLabels, managedBy, releaseAnnotations, releaseOf } from './marks';

export function helmTraces({ live, records }: PlanInput): Trace[] {
  const release = releaseOf(live);
  const entries = helmEntries(live);
  const [entry] = entries;
  if (!entry || (!release && entry.name !== 'helm')) return [];

  // Going server-side absorbs the Update entry, so one that remains is the more recent.
  const isServerSide = ifRead(records.helm)?.serverSide ?? entriesNamed(live, entry.name, 'Update').length === 0;
  const mode = isServerSide ? 'server-side' : 'client-side';
  return [
    {
      choice: { applier: `helm-${mode}`, fieldManager: entry.name },
      entry,
      fields: fieldsOfAll(entries),
      marks: markFields({ labels: [managedBy, ...helmReleaseLabels], annotations: releaseAnnotations }),
      reason: `${entry.name} applied it ${mode}${release ? ` for the release ${release.name}` : ''}`,
    },
  ];
}
