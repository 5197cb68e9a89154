import { asFailure, Failure } from '../../core/failure';
import { dig, type Json, mapAt, mapValues, stringAt } from '../../core/json';
import { idOf, type KubeObject } from '../../core/object';
import { holdsSecrets } from '../../core/secrets';
import { mentions, spellingsOf } from '../../core/sets/concealed';
import { partLike } from '../../core/sets/differences';
import { byMemberKey, type Release } from '../../core/tools/helm/release';
import { effectBetween, textOf } from '../../core/values/effects';
import { isWithin, type Leaf, leavesOf, overriding } from '../../core/values/leaves';
import type { Instability } from './instability';
import { type Job, type Output, renderJob } from './job';

/** What has reached a render from a Secret: the release's stored values, and what `lookup` has found. */
export interface Secrets {
  texts: readonly string[];
  /** The lines that templates have made of them, and the shape of the render in which those were found. */
  derived: { lines: readonly string[]; shape: string };
}

const decoded = (value: Json): string => Buffer.from(textOf(value) ?? '', 'base64').toString();

export async function secretsIn(
  job: Job,
  output: Output,
  instability: Instability,
  earlier: Secrets | undefined,
): Promise<Secrets> {
  const { release } = job.upgrade;
  const { storedValues = {} } = release ?? {};
  // What a file of the user's holds too is theirs to see, unless it is a credential.
  const stored = leavesOf(storedValues, 'by-item').filter(
    (leaf) => dig(job.values.kept, ...leaf.pointer) !== undefined || isCredential(leaf, storedValues),
  );
  const given = [
    ...stored.filter((leaf) => !isPublic(leaf, storedValues, release)),
    ...leavesOf(job.upgrade.declared?.secretValues ?? {}, 'by-item'),
  ].filter(({ value }) => typeof value === 'string');
  const lookedUp = output.secretData
    .flatMap((data) => leavesOf(mapValues(data, decoded), 'whole'))
    .filter((leaf) => !isPublic(leaf, {}, release));
  const values = [...given, ...lookedUp].flatMap(({ value }) => textOf(value) ?? []);
  if (values.length === 0) return { texts: [], derived: { lines: [], shape: '' } };

  const fields = output.objects.map(({ object }) => leavesOf(object, 'by-item').map(({ pointer }) => pointer));
  const shape = JSON.stringify([values, fields, job.code.actions]);
  // While the user types a value, a secret reaches no new place, and one render has to do.
  const isKnown = earlier?.derived.shape === shape && job.unsaved.size > 0;
  const derived = isKnown
    ? earlier.derived
    : { shape, lines: await linesFrom(given, lookedUp, job, output, instability) };
  // A weak password can be the application's own name, and hiding that would leave nothing to read.
  const names = output.objects.map(({ object }) => ({ ...idOf(object), namespace: job.step.namespace ?? '' }));
  return { texts: spellingsOf([...values, ...derived.lines]).filter((text) => !mentions(names, text)), derived };
}

/** For a stored manifest that is not rendered again: the credentials among the stored values, and those from Secrets. */
export function secretsOfRecord({ storedValues }: Release, secretValues: Json): string[] {
  const credentials = leavesOf(storedValues, 'by-item').filter((leaf) => isCredential(leaf, storedValues));
  const leaves = [...credentials, ...leavesOf(secretValues, 'by-item')];
  return spellingsOf(leaves.flatMap(({ value }) => (typeof value === 'string' ? value : [])));
}

/** A template can encode a value in any way. So the chart is rendered with others, and the lines that differ are secret too. */
async function linesFrom(
  given: readonly Leaf[],
  lookedUp: readonly Leaf[],
  job: Job,
  output: Output,
  { fields }: Instability,
): Promise<string[]> {
  const other = (text: string): string => text.replace(/^.+/gm, (line) => `kq${line}`);
  const inUse = given.filter(({ pointer, value }) => dig(job.values.all, ...pointer) === value);
  const overrides = overriding(
    job.values.all,
    inUse.map(({ pointer, value }) => ({ pointer, value: other(textOf(value) ?? '') })),
  );
  const disguised = (value: Json): Json =>
    lookedUp.some((leaf) => leaf.value === decoded(value))
      ? Buffer.from(other(decoded(value))).toString('base64')
      : value;
  const disguise = (secret: KubeObject): KubeObject => ({
    ...secret,
    data: mapValues(mapAt(secret, 'data'), disguised),
  });
  const second = await renderJob(job, { overrides, disguise, asInstall: output.asInstall, earlier: output }).catch(
    asFailure,
  );
  if (second instanceof Failure) return [];

  const namespace = job.step.namespace ?? '';
  const [ones, others] = [byMemberKey(output.objects, namespace), byMemberKey(second.objects, namespace)];
  return effectBetween(output.objects, second.objects, namespace).fields.flatMap(({ member, pointer }) => {
    const object = ones.get(member)?.object;
    if (!object || holdsSecrets(object) || fields.get(member)?.some((each) => isWithin(pointer, each))) return [];
    const unchanged = new Set(stringAt(partLike(object, pointer, others.get(member)?.object))?.split('\n'));
    return (stringAt(object, ...pointer)?.split('\n') ?? []).filter((line) => !unchanged.has(line));
  });
}

/** Whether one of `values` may be shown: an image tag that the live Deployment has in the clear is no secret. */
export function isPublic(leaf: Leaf, values: Json, release: Release | undefined): boolean {
  const { value } = leaf;
  if (typeof value === 'boolean' || value === null) return true;
  if (typeof value === 'object' || isCredential(leaf, values)) return false;
  if (typeof value === 'number' || value === '') return true;
  return (
    release?.objects.some(
      ({ object }) => !holdsSecrets(object) && JSON.stringify(object).includes(JSON.stringify(value).slice(1, -1)),
    ) ?? false
  );
}

/** By its key, or in a list of environment variables, by its name. */
function isCredential({ pointer }: Leaf, values: Json): boolean {
  const key = String(pointer.at(-1));
  const name = (key === 'value' && stringAt(values, ...pointer.slice(0, -1), 'name')) || key;
  return (
    /pass|token|secret|credential|key$/i.test(name) && !/^(existing.*|(topology|match)?key)$|(name|ref)$/i.test(name)
  );
}
