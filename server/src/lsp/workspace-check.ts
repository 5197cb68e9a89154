import { WorkDoneProgress } from 'vscode-languageserver';
import { Failure, messageOf } from '../core/failure';
import { outcomeOf, type Run, withoutRepeats } from '../engine';
import type { Requests } from '../protocol';
import type { ServerContext } from './context';
import { Debouncer } from './debouncer';
import type { DiagnosticsBoard } from './diagnostics-board';

const pauseMilliseconds = 200;

/** The check of all the workspace's files. Its findings stay, and follow the files from then on. */
export class WorkspaceCheck {
  private readonly timers = new Debouncer();
  private run?: Run;
  private updating = Promise.resolve();

  constructor(
    private readonly context: Omit<ServerContext, 'files'>,
    private readonly board: DiagnosticsBoard,
  ) {}

  async start(
    token: string | undefined,
    signal: AbortSignal,
  ): Promise<Requests['kubeOwnership/checkWorkspace']['result']> {
    const { engine } = this.context;
    const { settings, roots } = engine;
    if (roots.length === 0) throw new Failure('not-found', 'Open a folder to check it.');
    const run = await engine.check(roots, { signal, onProgress: this.progressReporter(token) });
    signal.throwIfAborted();
    if (engine.settings !== settings)
      throw new Failure('config', 'The settings changed during the check. Run it again.');

    this.show(run);
    const unchecked = run.findings.filter(({ code }) => code === 'unchecked').length;
    const objects = run.sets.flatMap((set) => set.objects).filter(outcomeOf).length;
    return {
      objects,
      findings: run.findings.length - unchecked,
      unchecked,
      notDeployed: run.notDeployed.length || undefined,
    };
  }

  /** Checks again the sets whose files have changed, if the workspace has been checked. */
  update(): void {
    if (!this.run) return;
    const { engine, connection } = this.context;
    const checkAgain = async (): Promise<void> => {
      const earlier = this.run;
      const run = earlier && (await engine.check(engine.roots, { earlier }));
      if (run && this.run === earlier) this.show(run);
    };
    this.timers.restart('update', pauseMilliseconds, () => {
      this.updating = this.updating
        .then(checkAgain)
        .catch((error: unknown) => connection.console.error(messageOf(error)));
    });
  }

  discard(): void {
    this.timers.dispose();
    this.run = undefined;
  }

  private show(run: Run): void {
    this.run = run;
    this.board.showWorkspace(withoutRepeats(run.findings));
  }

  private progressReporter(token: string | undefined): (done: number, total: number) => void {
    let reported: number | undefined;
    return (done, total) => {
      const percentage = Math.floor((100 * done) / total);
      if (!token || percentage === reported) return;
      reported = percentage;
      const message = `${done} of ${total}`;
      void this.context.connection.sendProgress(WorkDoneProgress.type, token, { kind: 'report', percentage, message });
    };
  }
}
