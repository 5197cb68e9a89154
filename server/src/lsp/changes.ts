import { asFailure, Failure, messageOf } from '../core/failure';
import { lineIndex } from '../core/manifest/positions';
import { idOf } from '../core/object';
import {
  type ChangeCheck,
  identityOf,
  isChanging,
  isRefused,
  provenanceOfObjects,
  objectChangesIn,
  type PlacedFinding,
  type Run,
  type SetResult,
  tallyOf,
} from '../engine';
import {
  type ChangedSet,
  type ChangeFinding,
  type Changes,
  changesUri,
  type FileStatus,
  type PreviewTarget,
  type Provenance,
  type Requests,
} from '../protocol';
import type { ServerContext } from './context';
import { Debouncer } from './debouncer';
import { notify } from './messages';
import { uriOf } from './uris';

const pauseMilliseconds = 300;

/** What the uncommitted changes will do. It is worked out only while an editor shows it. */
export class ChangeList {
  private readonly timers = new Debouncer();
  private isShown = false;
  private checks: readonly ChangeCheck[] = [];
  private runs: readonly Run[] = [];
  /** Tells the latest update from those that it has overtaken. */
  private updates = 0;

  /** `isTyping` tells whether some file has edits that the server should not be asked about yet. */
  constructor(
    private readonly context: Omit<ServerContext, 'files'>,
    private readonly isTyping: () => boolean,
  ) {}

  follow(isShown: boolean): void {
    this.isShown = isShown;
    if (isShown) return this.update();
    this.timers.dispose();
    this.context.engine.unfollowChanges();
    this.announce('idle');
  }

  /** Throws a Failure where there is none. */
  previewOf({ set, object }: PreviewTarget): Requests['kubeOwnership/preview']['result'] {
    if (!this.isShown) throw new Failure('not-found', 'This is not followed while the Changes view is hidden.');
    const sets = this.runs.flatMap((run) => run.sets).filter(({ key }) => key === set?.key);
    const change = sets
      .flatMap(objectChangesIn)
      .find((each) => object && identityOf(each.object) === identityOf(object));
    const obstacle = change?.findings.find(({ code }) => code === 'rejected' || code === 'unchecked');
    if (!change?.preview)
      throw new Failure('not-found', obstacle?.message ?? 'The changes no longer bear on this object.');
    const { action, refused, before, after, afterLabel } = change.preview;
    return { action, refused, before, after, afterLabel, provenance: provenancesOf(sets)[0] };
  }

  update(): void {
    if (!this.isShown) return;
    const { connection } = this.context;
    this.timers.restart('update', pauseMilliseconds, () => {
      this.check().catch((error: unknown) => connection.console.error(messageOf(error)));
    });
  }

  updateIfOutdated(): void {
    if (!this.timers.isPending('update') && this.checks.some((check) => check.isOutdated())) this.update();
  }

  /** What was found under other settings goes at once. */
  startOver(): void {
    this.updates++;
    [this.checks, this.runs] = [[], []];
    if (!this.isShown) return;
    notify(this.context.connection, 'kubeOwnership/changes', { changes: null });
    this.announce('checking');
    this.update();
  }

  dispose(): void {
    this.isShown = false;
    this.timers.dispose();
  }

  /** Previews follow the list as they follow a file: by its status. */
  private announce(state: FileStatus['state']): void {
    const sets = this.runs.flatMap((run) => run.sets);
    const refused = sets.flatMap(({ objects }) => objects.filter(isRefused).map(({ manifest }) => idOf(manifest)));
    const [provenance] = provenancesOf(sets);
    const status = { uri: changesUri, state, provenance, refused, objects: [], appliers: [], notes: [] };
    notify(this.context.connection, 'kubeOwnership/status', status);
  }

  private async check(): Promise<void> {
    const { engine, connection } = this.context;
    const update = ++this.updates;
    const checks = engine.roots.map((root) => engine.followChange(root, this.isTyping() ? 'renew' : 'ask'));
    const results = await Promise.all(checks.map(({ result }) => result.catch(asFailure)));
    if (update !== this.updates || !this.isShown) return;
    this.checks = checks;
    this.runs = results.flatMap((result) => (result instanceof Failure ? [] : result));
    for (const check of checks) check.follow();
    const failures = results.flatMap((result) => (result instanceof Failure ? result.message : []));
    notify(connection, 'kubeOwnership/changes', { changes: changesOf(this.runs, failures) });
    this.announce('checked');
    this.updateIfOutdated();
  }
}

function changesOf(runs: readonly Run[], failures: readonly string[]): Changes {
  const sets = runs.flatMap((run) => run.sets);
  const provenances = provenancesOf(sets);
  const sources = new Set(
    runs.some(({ clusters }) => clusters.length > 0) ? provenances.map(({ label }) => label) : [],
  );
  const problems = runs.flatMap(({ findings }) => findings.filter(({ from }) => !from).map(({ message }) => message));
  const isDisconnected = sets.some(({ objects }) =>
    objects.some((result) => result.state === 'unchecked' && result.failure.reason === 'not-connected'),
  );
  return {
    source: [...sources].join(', ') || undefined,
    sets: isDisconnected && sources.size === 0 ? [] : sets.map(changedSet),
    notes: [
      ...new Set([
        ...provenances.flatMap(({ staleness }) => staleness ?? []),
        ...failures,
        ...problems,
        ...runs.flatMap(({ notes }) => notes),
      ]),
    ],
    isDisconnected,
  };
}

function provenancesOf(sets: readonly SetResult[]): Provenance[] {
  return sets.flatMap(({ origin, objects }) => (origin ? provenanceOfObjects(origin, objects) : []));
}

function changedSet(set: SetResult): ChangedSet {
  const objects = objectChangesIn(set).filter((change) => isChanging(change) || change.findings.length > 0);
  return {
    key: set.key,
    name: set.name.replace(/^the /, ''),
    summary: tallyOf(set, set.timing),
    objects: objects.map(({ object, action, refused, preview, isDrift, findings }) => ({
      ...{ object, action, refused },
      restarts: preview?.restarts === true,
      drift: isDrift === true,
      findings: findings.map(changeFinding),
    })),
    findings: set.findings.filter(({ object }) => !object).map(changeFinding),
  };
}

function changeFinding({ code, severity, message, file, text, anchor }: PlacedFinding): ChangeFinding {
  return { code, severity, message, uri: uriOf(file), line: lineIndex(text).positionAt(anchor.start).line };
}
