import type { FileStatus, ObjectId, Provenance, Requests } from '../../server/src/protocol';
import { commentOf } from './text';

/** All that a preview shows at one moment. */
export interface Page {
  title: string;
  before: string;
  after: string;
}

/** What is previewed: one object, or else a set. */
export interface Subject {
  name: string;
  object?: ObjectId;
}

export function pageOf({ name, object }: Subject, preview: Requests['kubeOwnership/preview']['result']): Page {
  const { action, refused, afterLabel, provenance } = preview;
  // A narrow tab shows only the start of its title.
  const verdict = refused ? 'refused' : action === 'none' ? 'no change' : action;
  const what = object || refused ? `${name} (${verdict})` : name;
  // On both sides, so that it is no difference.
  const heading = provenance ? commentOf(provenance.sentence) : '';
  return {
    title: titled(provenance, `${what}: live ↔ ${afterLabel}`),
    before: heading + preview.before,
    after: heading + preview.after,
  };
}

/** For where the server has no preview to give. */
export function obstaclePage({ name, object }: Subject, message: string, status: FileStatus | undefined): Page {
  const isIt = (id: ObjectId): boolean =>
    id.kind === object?.kind && id.namespace === object.namespace && id.name === object.name;
  const verdict = status?.refused?.some(isIt) ? 'refused' : 'not checked';
  return { title: titled(status?.provenance, `${name}: ${verdict}`), before: '', after: commentOf(message) };
}

export function pendingPage({ name }: Subject): Page {
  const text = commentOf('Checking…');
  return { title: `${name}: checking…`, before: text, after: text };
}

function titled(provenance: Provenance | undefined, title: string): string {
  return provenance ? `[${provenance.label}] ${title}` : title;
}
