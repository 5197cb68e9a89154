import type { Conflict } from '../../apply/outcome';
import type { Writer } from '../../fields/managers';
import { valueAt } from '../../fields/navigate';
import { formatPath, type Path, pathKey } from '../../fields/path';
import { storedPath } from '../../fields/string-data';
import { equal } from '../../json';
import { agreeing, namesOf, valueLabel, writersLabel } from '../../text/wording';
import { toolOf } from '../../tools/registry';
import { kubectlIn } from '../commands';
import type { Fix } from '../fix';
import type { Remark } from '../remark';
import { aftermath, isRespelling, peaceFixes } from './contention';
import { effectsOf } from './effects';
import type { ObjectFacts } from './facts';
import { fieldRemark, mayShowValues, placeOf, titleIn } from './fields';

export function conflictRemarks(facts: ObjectFacts): Remark[] {
  const fields = new Map<string, { path: Path; owners: Writer[]; ownerPath?: Path }>();
  for (const conflict of facts.outcome.conflicts) {
    const stored = storedPath(facts.manifest, conflict.path);
    const path = inFileVersion(facts, conflict) ?? stored;
    const field = fields.get(pathKey(path)) ?? { path, owners: [], ownerPath: path === stored ? undefined : stored };
    field.owners.push(conflict.owner);
    fields.set(pathKey(path), field);
  }

  return [...fields.values()].map(({ path, owners, ownerPath }) => {
    const spelling = ownerPath ? ` (as ${formatPath(ownerPath)} in ${owners[0]?.apiVersion ?? 'another version'})` : '';
    const ownership = `${writersLabel(owners)} ${agreeing(owners, 'owns', 'own')} ${titleIn(facts, path)}${spelling}`;
    return fieldRemark(facts, path, {
      message: `The apply will be refused: ${ownership}${explanation(facts, path, owners)}`,
      managers: namesOf(owners),
      live: valueAt(facts.live, facts.shape, path),
      fixes: [...peaceFixes(facts, path, owners), ...forceFix(facts, owners)],
    });
  });
}

function explanation(facts: ObjectFacts, path: Path, owners: readonly Writer[]): string {
  const { live, shape, outcome, plan } = facts;
  const advice = `${waysOut(facts)}; forcing only moves the field.`;
  if (owners.every(({ name, subresource }) => name === plan.manager && !subresource)) {
    return ' through an earlier Update, which counts as another manager. Forcing once moves it to the apply.';
  }
  const liveValue = valueAt(live, shape, path);
  const written = placeOf(facts, path);
  if (!mayShowValues(facts) || liveValue === undefined || !written.complete) return `. ${advice}`;
  if (isRespelling(facts, path)) {
    return `. ${valueLabel(written.value)} equals the live ${valueLabel(liveValue)}, but the server compares spellings. Write ${valueLabel(liveValue)}.`;
  }
  if (equal(liveValue, valueAt(outcome.result, shape, path))) {
    return `. The server compares before it fills in defaults, so write it in full: ${valueLabel(liveValue, 120)}.`;
  }
  const owner = owners.some(({ subresource }) => subresource === 'scale') && facts.autoscaler;
  const scaledBy = owner ? ` It is scaled by HorizontalPodAutoscaler ${owner.name}.` : '';
  return `, which is ${valueLabel(liveValue)} live and ${valueLabel(written.value)} here.${scaledBy} ${advice}`;
}

function waysOut(facts: ObjectFacts): string {
  if (!facts.isTemplated) return mayShowValues(facts) ? 'Leave it out or use the live value' : 'Leave it out';
  return mayShowValues(facts)
    ? 'Use the live value, or have the chart stop setting it'
    : 'Have the chart stop setting it';
}

/**
 * The server names a conflict in its owner's API version. Where the file has no such field,
 * it is the nearest one that the apply changes and that has no conflict under its own name.
 */
function inFileVersion(facts: ObjectFacts, { path, owner }: Conflict): Path | undefined {
  const { manifest, outcome } = facts;
  if (!owner.apiVersion || owner.apiVersion === manifest.apiVersion || placeOf(facts, path).complete) return undefined;
  const named = new Set(outcome.conflicts.map((conflict) => pathKey(conflict.path)));
  const isSameInBoth = (candidate: Path): boolean =>
    named.has(pathKey(candidate)) || facts.plan.previous.has(candidate);
  const nearness = (candidate: Path): number => candidate.findIndex((step, i) => step !== path[i]);
  const changed = effectsOf(facts)
    .filter(({ type }) => type === 'set')
    .map((effect) => effect.path);
  const unexplained = changed.filter((candidate) => !isSameInBoth(candidate));
  return (unexplained.length > 0 ? unexplained : changed).sort((a, b) => nearness(b) - nearness(a))[0];
}

function forceFix(facts: ObjectFacts, owners: readonly Writer[]): Fix[] {
  const { command, note } = forceCommand(facts) ?? {};
  if (!command) return [];
  const notes = [note, 'It forces every conflict in what it applies.', aftermath(owners)];
  const title = `Copy the command that takes it from ${writersLabel(owners)} by force`;
  return [{ title, command, note: notes.filter(Boolean).join(' ') }];
}

function forceCommand({ plan, live, invocation }: ObjectFacts): Pick<Fix, 'command' | 'note'> | undefined {
  const tool = toolOf(plan.applier);
  if (tool.forceCommand) return tool.forceCommand(live, invocation);
  if (!invocation.source) return undefined;
  const flags = ['--server-side', `--field-manager=${plan.manager}`, '--force-conflicts'];
  return { command: kubectlIn(invocation, invocation.namespace, 'apply', ...flags, ...invocation.source) };
}
