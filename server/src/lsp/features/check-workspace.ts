import { WorkDoneProgress } from 'vscode-languageserver';
import { Failure } from '../../core/failure';
import { check } from '../../engine/check';
import type { Engine } from '../../engine/engine';
import { gather } from '../../engine/gather';
import { withoutRepeats } from '../../engine/review';
import type { FileRules } from '../../engine/source';
import type { Requests } from '../../protocol';
import type { ServerContext } from '../context';
import { diagnosticsByFile } from '../diagnostics';

const author = 'the workspace check';

export async function checkWorkspace(
  { connection, session, files }: ServerContext,
  token: string | undefined,
  signal: AbortSignal,
): Promise<Requests['kubeOwnership/checkWorkspace']['result']> {
  const { roots, env } = session.options;
  const { settings } = session;
  if (!session.isTrusted) throw new Failure('not-connected', 'Nothing is checked until you trust this workspace.');
  if (roots.length === 0) throw new Failure('not-found', 'Open a folder to check it.');

  const options = {
    unsaved: files.texts(),
    allowRemote: settings.remoteBases ?? false,
    env,
    namespaceOf: (chart: string, rules: FileRules) => files.drafts.namespaceOf(chart, rules),
  };
  const sources = (await Promise.all(roots.map((root) => gather([root], { ...options, root })))).flat();
  const engines = new Set<Engine>();
  const reviews = await check(sources, {
    signal,
    confirming: session.confirming('ask'),
    settle: (source) => session.settle(source),
    async engineFor({ subjects, rules }) {
      const { engine } = await session.link(subjects[0]?.file, rules);
      if (!(engine instanceof Failure)) engines.add(engine);
      return engine;
    },
    onProgress(done, total) {
      const progress = {
        kind: 'report',
        percentage: Math.floor((100 * done) / total),
        message: `${done} of ${total}`,
      } as const;
      if (token) void connection.sendProgress(WorkDoneProgress.type, token, progress);
    },
  });
  // No watch keeps these objects fresh, so they must not linger in the cache.
  for (const engine of engines) engine.follow(author, []);
  signal.throwIfAborted();
  if (session.settings !== settings)
    throw new Failure('config', 'The settings changed during the check. Run it again.');

  const findings = reviews.flatMap((review) => review.findings);
  files.board.post(author, diagnosticsByFile(withoutRepeats(findings)));
  const unchecked = findings.filter(({ code }) => code === 'unchecked').length;
  const objects = reviews
    .flatMap(({ assessments }) => [...assessments.values()])
    .filter(({ outcome }) => outcome).length;
  return { objects, findings: findings.length - unchecked, unchecked };
}
