import type { Conflict } from '../apply/outcome';
import { destinationFlags } from '../destination';
import type { Writer } from '../fields/managers';
import { valueAt } from '../fields/navigate';
import { formatPath, type Path, pathKey } from '../fields/path';
import { storedPath } from '../fields/string-data';
import { equal } from '../json';
import { annotationOf } from '../object';
import { shellCommand } from '../text/escape';
import { agreeing, fieldLabel, namesOf, valueLabel, writersLabel } from '../text/wording';
import { kubectlIn } from './commands';
import { aftermath, isRespelling, peaceFixes } from './contention';
import type { Effect } from './effects';
import type { Finding } from './finding';
import type { Fix } from './fix';
import { fieldFinding, mayShowValues, placeOf, type Situation } from './situation';

export function conflictFindings(situation: Situation, effects: readonly Effect[]): Finding[] {
  const fields = new Map<string, { path: Path; owners: Writer[]; ownerPath?: Path }>();
  for (const conflict of situation.outcome.conflicts) {
    const stored = storedPath(situation.manifest, conflict.path);
    const path = inFileVersion(situation, conflict, effects) ?? stored;
    const field = fields.get(pathKey(path)) ?? { path, owners: [], ownerPath: path === stored ? undefined : stored };
    field.owners.push(conflict.owner);
    fields.set(pathKey(path), field);
  }

  return [...fields.values()].map(({ path, owners, ownerPath }) => {
    const spelling = ownerPath ? ` (as ${formatPath(ownerPath)} in ${owners[0]?.apiVersion ?? 'another version'})` : '';
    const ownership = `${writersLabel(owners)} ${agreeing(owners, 'owns', 'own')} ${fieldLabel(path)}${spelling}`;
    return fieldFinding(situation, 'conflict', path, {
      message: `The apply will be refused: ${ownership}${explanation(situation, path, owners)}`,
      managers: namesOf(owners),
      live: valueAt(situation.live, situation.shape, path),
      fixes: [...peaceFixes(situation, path, owners), ...forceFix(situation, owners)],
    });
  });
}

function explanation(situation: Situation, path: Path, owners: readonly Writer[]): string {
  const { live, shape, outcome, plan } = situation;
  const advice = `Leave it out${mayShowValues(situation) ? ' or use the live value' : ''}; forcing only moves the field.`;
  if (owners.every(({ name, subresource }) => name === plan.manager && !subresource)) {
    return ' through an earlier Update, which counts as another manager. Forcing once moves it to the apply.';
  }
  const liveValue = valueAt(live, shape, path);
  const written = placeOf(situation, path);
  if (!mayShowValues(situation) || liveValue === undefined || !written.complete) return `. ${advice}`;
  if (isRespelling(situation, path)) {
    return `. ${valueLabel(written.value)} equals the live ${valueLabel(liveValue)}, but the server compares spellings. Write ${valueLabel(liveValue)}.`;
  }
  if (equal(liveValue, valueAt(outcome.result, shape, path))) {
    return `. The server compares before it fills in defaults, so write it in full: ${valueLabel(liveValue, 120)}.`;
  }
  const owner = owners.some(({ subresource }) => subresource === 'scale') && situation.autoscaler;
  const scaledBy = owner ? ` It is scaled by HorizontalPodAutoscaler ${owner.name}.` : '';
  return `, which is ${valueLabel(liveValue)} live and ${valueLabel(written.value)} here.${scaledBy} ${advice}`;
}

/**
 * The server names a conflict in its owner's API version. Where the file has no such field,
 * it is the nearest one that the apply changes and that has no conflict under its own name.
 */
function inFileVersion(situation: Situation, { path, owner }: Conflict, effects: readonly Effect[]): Path | undefined {
  const { manifest, outcome } = situation;
  if (!owner.apiVersion || owner.apiVersion === manifest.apiVersion || placeOf(situation, path).complete)
    return undefined;
  const named = new Set(outcome.conflicts.map((conflict) => pathKey(conflict.path)));
  const isSameInBoth = (candidate: Path): boolean =>
    named.has(pathKey(candidate)) || situation.plan.previous.has(candidate);
  const nearness = (candidate: Path): number => candidate.findIndex((step, i) => step !== path[i]);
  const changed = effects.filter(({ type }) => type === 'set').map((effect) => effect.path);
  const unexplained = changed.filter((candidate) => !isSameInBoth(candidate));
  return (unexplained.length > 0 ? unexplained : changed).sort((a, b) => nearness(b) - nearness(a))[0];
}

function forceFix(situation: Situation, owners: readonly Writer[]): Fix[] {
  const command = forceCommand(situation);
  if (!command) return [];
  const toFillIn = situation.plan.applier === 'helm-server-side' ? 'Set CHART, and add your values. ' : '';
  const note = `${toFillIn}It forces every conflict in what it applies. ${aftermath(owners)}`;
  return [{ title: `Copy the command that takes it from ${writersLabel(owners)} by force`, command, note }];
}

function forceCommand(situation: Situation): string | undefined {
  const { plan, live, invocation } = situation;
  if (plan.applier !== 'helm-server-side') {
    const flags = ['--server-side', `--field-manager=${plan.manager}`, '--force-conflicts'];
    return invocation.source && kubectlIn(invocation, invocation.namespace, 'apply', ...flags, ...invocation.source);
  }
  const release = annotationOf(live, 'meta.helm.sh/release-name');
  const namespace = annotationOf(live, 'meta.helm.sh/release-namespace');
  if (!release || !namespace) return undefined;
  const words = [`--namespace=${namespace}`, '--server-side=true', '--force-conflicts', '--', release];
  return `helm upgrade ${destinationFlags(invocation, '--kube-context')} ${shellCommand(...words)} "\${CHART:?}"`;
}
