import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import { Failure, type FailureReason } from '../core/failure';
import { type Finding, unchecked } from '../core/findings/registry';
import { isSilenced, mentionsSilence } from '../core/manifest/silence';
import type { Assessment, AssessOptions } from './assessment';
import type { Engine } from './engine';
import type { PlacedFinding, Source, Subject } from './source';

/** Objects are assessed this many at a time, so that a large file leaves room for other requests. */
const mostAtOnce = 50;

/** A rule that accepts some unchecked file must not make a run without a cluster look clean. */
const outages = new Set<FailureReason | undefined>([
  'kubeconfig',
  'credentials',
  'unreachable',
  'unauthorized',
  'server-error',
  'snapshot',
]);

export type ReviewOptions = Omit<AssessOptions, 'source' | 'release'>;

/** One source, checked. */
export interface Review {
  source: Source;
  assessments: ReadonlyMap<Subject, Assessment>;
  /** Without those that a comment or the project's configuration turns off. */
  findings: PlacedFinding[];
  silenced: number;
}

/** A source without objects needs no engine. */
export async function review(
  source: Source,
  engine: Engine | Failure | undefined,
  options: ReviewOptions,
): Promise<Review> {
  const { rules } = source;
  const assessments = new Map(engine ? await assessAll(source, engine, options) : []);
  const all = [
    ...source.problems,
    ...[...assessments].flatMap(([subject, { findings }]) => findings.map((each) => place(each, subject))),
  ];
  const commented = new Set([...new Set(all.map(({ text }) => text))].filter(mentionsSilence));
  const findings = all.filter(
    ({ code, text, anchor, subject }) =>
      (code === 'unchecked' && subject && outages.has(assessments.get(subject)?.failure?.reason)) ||
      (!rules.disable.includes(code) && !(commented.has(text) && isSilenced(text, anchor, code))),
  );
  return { source, assessments, findings, silenced: all.length - findings.length };
}

async function assessAll(
  source: Source,
  engine: Engine | Failure,
  options: ReviewOptions,
): Promise<(readonly [Subject, Assessment])[]> {
  if (source.subjects.length > mostAtOnce) await preload(source, engine, options);
  const limit = pLimit(mostAtOnce);
  return Promise.all(
    source.subjects.map((subject, index) =>
      limit(async () => {
        if (index >= mostAtOnce) await nextTurn();
        return [subject, await assessSubject(source, subject, engine, options)] as const;
      }),
    ),
  );
}

export async function assessSubject(
  source: Source,
  { object }: Subject,
  engine: Engine | Failure,
  options: ReviewOptions,
): Promise<Assessment> {
  if (engine instanceof Failure) return { manifest: object, failure: engine, findings: [unchecked(engine.message)] };
  return source.isLive
    ? engine.observe(object)
    : engine.assess(object, { ...options, source: source.kubectlArguments, release: source.release });
}

export async function preload(
  { subjects }: Source,
  engine: Engine | Failure | undefined,
  options: ReviewOptions,
): Promise<void> {
  if (engine && !(engine instanceof Failure))
    await engine.preload(
      subjects.map(({ object }) => object),
      options,
    );
}

function place(finding: Finding, subject: Subject): PlacedFinding {
  const { file, text, anchor } = subject.locate(finding.pointer);
  return { ...finding, file, text, anchor, subject };
}

/** Keeps the first of the `unchecked` findings that give the same reason, and says how many more it stands for. */
export function withoutRepeats(findings: readonly PlacedFinding[]): PlacedFinding[] {
  const groups = new Map<string, PlacedFinding[]>();
  for (const each of findings) {
    if (each.code === 'unchecked' && each.subject && !each.path && !groups.get(each.message)?.push(each))
      groups.set(each.message, [each]);
  }
  return findings.flatMap((each) => {
    const group = each.code === 'unchecked' && each.subject && !each.path ? groups.get(each.message) : undefined;
    if (!group || group.length === 1) return each;
    return group[0] === each
      ? { ...each, message: `${each.message} (${group.length} objects are not checked for this reason.)` }
      : [];
  });
}
