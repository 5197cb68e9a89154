import { followPath } from '../../core/fields/navigate';
import type { Shape } from '../../core/fields/shape';
import { equal, type Json, type Pointer } from '../../core/json';
import { stepsOf } from '../../core/json-pointer';
import type { KubeObject } from '../../core/object';
import { holdsSecrets } from '../../core/secrets';
import { type Coverage, fieldAt, targetOf, valuesOwnedBy } from '../../core/tools/argocd/covers';
import { positionsOf } from '../../core/tools/argocd/positions';
import { Remainder } from '../../core/tools/argocd/remainder';
import { heedsManagers, type Matcher, type Rule, selects } from '../../core/tools/argocd/rules';
import type { Jq, JqFault } from './jq';

/** What a matcher finds on each side. */
interface Found {
  live: Pointer[];
  written?: Pointer[];
  problem?: string;
}

/** Plays the rules that select an object as Argo CD does: all managers first, then each rule's pointers and expressions. */
export async function coverageOf(
  rules: readonly Rule[],
  object: { live: KubeObject; manifest?: KubeObject; shape: Shape },
  jq: Jq,
): Promise<Coverage> {
  const { live, manifest, shape } = object;
  const coverage: Coverage = { covers: [], live: new Remainder(live), manifest: manifest && new Remainder(manifest) };
  const steps = rules
    .filter((rule) => selects(rule, targetOf(live)))
    .flatMap((rule) => rule.matchers.map((matcher) => ({ rule, matcher })))
    .sort((a, b) => Number(isByManager(b.matcher)) - Number(isByManager(a.matcher)));

  for (const { rule, matcher } of steps) {
    const found = isByManager(matcher)
      ? removeOwned(rule, matcher.text, live, shape, coverage)
      : await removePaths(matcher, holdsSecrets(live), coverage, jq);
    const fields = found.live.map((pointer) => fieldAt(live, shape, pointer));
    coverage.covers.push({ rule, matcher, fields, written: found.written ?? [], problem: found.problem });
  }
  return coverage;
}

function isByManager({ type }: Matcher): boolean {
  return type === 'managedFieldsManagers';
}

/** A manager's field counts where both sides have it, and is taken out only where they differ. */
function removeOwned(rule: Rule, manager: string, live: KubeObject, shape: Shape, sides: Coverage): Found {
  if (!heedsManagers(rule)) return { live: [], problem: 'Argo CD does not look for managers under this key' };
  const owned = valuesOwnedBy(manager, live, shape).map((path) => followPath(live, shape, path));
  const { manifest } = sides;
  if (!manifest) return { live: owned.map(({ pointer }) => pointer) };

  const pairs = owned
    .map((there) => ({ there, here: followPath(manifest.original, shape, there.path) }))
    .filter(({ here }) => here.complete);
  const differing = pairs.filter(({ here, there }) => !equal(here.value, there.value));
  sides.live.remove(differing.map(({ there }) => there.pointer));
  manifest.remove(differing.map(({ here }) => here.pointer));
  return { live: pairs.map(({ there }) => there.pointer), written: pairs.map(({ here }) => here.pointer) };
}

async function removePaths(matcher: Matcher, isSecret: boolean, sides: Coverage, jq: Jq): Promise<Found> {
  const live = await removeFrom(sides.live, matcher, jq);
  const written = sides.manifest && (await removeFrom(sides.manifest, matcher, jq));
  return {
    live: Array.isArray(live) ? live : [],
    written: Array.isArray(written) ? written : [],
    problem: Array.isArray(live) ? undefined : problemOf(live, isSecret),
  };
}

/** Gives what it removed, and what it would have removed had an earlier matcher not come first. */
async function removeFrom(side: Remainder, matcher: Matcher, jq: Jq): Promise<Pointer[] | JqFault> {
  const found = await find(matcher, side.value, jq);
  if (!Array.isArray(found)) return found;
  const alone = side.value === side.original ? [] : await find(matcher, side.original, jq);
  const shared = Array.isArray(alone) ? alone.filter((pointer) => side.isRemoved(pointer)) : [];
  const removed = side.origins(found);
  side.remove(removed);
  return [...new Map([...shared, ...removed].map((pointer) => [JSON.stringify(pointer), pointer])).values()];
}

async function find({ type, text }: Matcher, value: Json, jq: Jq): Promise<Pointer[] | JqFault> {
  const paths = type === 'jsonPointers' ? [stepsOf(text)] : await jq.paths(text, value);
  return Array.isArray(paths) ? paths.flatMap((steps) => positionsOf(value, steps)) : paths;
}

function problemOf({ fault, message }: JqFault, isSecret: boolean): string {
  if (fault === 'compile') return `it does not compile, which fails Argo CD's whole comparison: ${message}`;
  if (fault === 'limit') return `it was stopped, as it would be in Argo CD: ${message}`;
  return `it fails on this object, so Argo CD skips it${isSecret ? '' : `: ${message}`}`;
}
