import type { ObjectId } from '../core/object';
import type { Origin } from '../core/origin';
import type { Provenance } from '../core/provenance';

export type { ObjectId, Origin, Provenance };

/** Read-only documents whose text the server provides. Each has its subject as JSON in the URI's query. */
export const schemes = { live: 'kube-ownership', chart: 'kube-ownership-chart' } as const;

export interface LiveTarget {
  origin: Origin;
  object: ObjectId;
}

/** The parts of a read-only document's URI: a path for the eye, and its subject for the server. */
export function documentAddress(
  scheme: string,
  segments: (string | undefined)[],
  subject: object,
): Record<'scheme' | 'path' | 'query', string> {
  const path = segments.flatMap((segment) => (segment ? segment.replace(/[/\\]/g, '_') : [])).join('/');
  return { scheme, path: `/${path}.yaml`, query: JSON.stringify(subject) };
}

export function liveAddress({ origin, object }: LiveTarget): ReturnType<typeof documentAddress> {
  const { apiVersion, kind, namespace, name } = object;
  const place = 'context' in origin ? origin.context : 'snapshot';
  const target: LiveTarget = { origin, object: { apiVersion, kind, namespace, name } };
  return documentAddress(schemes.live, [place, namespace, `${name} (live ${kind})`], target);
}

export interface ChartTarget {
  chart: string;
  release?: string;
  namespace?: string;
  values?: string[];
}

/** One release of a chart, which is named by its folder. */
export interface ChartRelease {
  chart: string;
  namespace: string;
  name: string;
}

export interface PreviewTarget {
  uri: string;
  /** Without it, all of the file's set. */
  object?: ObjectId;
  /** In place of the file's own set, another that a lens has named. */
  set?: { key: string; name: string };
}

/** How one open file is being checked. Sent whenever its results are. */
export interface FileStatus {
  uri: string;
  /** `idle` is a file with nothing to check. */
  state: 'idle' | 'checking' | 'checked' | 'unchecked' | 'disconnected';
  /** Why the file, or a part of it, is not checked. */
  problem?: string;
  /** The connection that would let it be checked. */
  offer?: { context: string; isSecondary: boolean };
  origin?: Origin;
  /** For every view of the file's results. None while it is being checked. */
  provenance?: Provenance;
  /** Set while a part of the text cannot be read, as when a key is half typed. */
  isHalfTyped?: boolean;
  /** The file's objects, with their namespaces filled in. */
  objects: ObjectId[];
  /** Those of them whose apply will be refused. */
  refused?: ObjectId[];
  appliers: { applier: string; manager: string; force: boolean }[];
  /** What the reader should know about how the check was made. */
  notes: string[];
  /** Folders, with those that are deployed first. `names` has each as a sentence names it. */
  overlay?: { chosen?: string; all: readonly string[]; deployed: readonly string[]; names: Record<string, string> };
  /** Set for a template or a values file: the chart's folder, and the releases that use the file. */
  chart?: string;
  release?: { chosen?: ChartRelease; all: readonly ChartRelease[] };
}

export interface BlameLine {
  line: number;
  managers: { name: string; label: string }[];
}
