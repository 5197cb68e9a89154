import { setTimeout as sleep } from 'node:timers/promises';
import { asFailure, Failure } from '../../core/failure';
import { storedForm } from '../../core/fields/string-data';
import { equal, mapAt, type Pointer, stringAt } from '../../core/json';
import { idOf, type KubeObject, type ObjectId } from '../../core/object';
import type { Lookup } from '../../core/sets/cluster-view';
import { differences } from '../../core/sets/differences';
import { listOf } from '../../core/text/phrases';
import { isHook } from '../../core/tools/helm/hooks';
import { byMemberKey } from '../../core/tools/helm/release';
import { leavesOf } from '../../core/values/leaves';
import { type Job, type Output, renderJob } from './job';

/** What a second render of the same files has otherwise. */
export interface Instability {
  /** By member key. The empty pointer stands for an object that the second render lacks. */
  fields: ReadonlyMap<string, Pointer[]>;
  /** The objects that only the second render has. */
  withheld: readonly ObjectId[];
  /** Set where a lookup went unanswered, so that all this is unknown rather than random. Completes "It depends on …". */
  cause?: string;
  /** Set where there is no telling what else depends on the lookup. */
  isBoundless?: boolean;
}

export const stable: Instability = { fields: new Map(), withheld: [] };

/** The template functions whose result can differ between two runs. `keys` and `values` come in no fixed order. */
const unsteady =
  /(?<![.$\w"])(rand[A-Z]\w*|gen[A-Z]\w+|uuidv4|now|ago|htpasswd|bcrypt|encryptAES|shuffle|keys|values)\b/;

/** Renders again, unless `first` is sure to be all that there is. `wasStable` is what held before the latest edit. */
export async function instabilityOf(job: Job, first: Output, wasStable: boolean): Promise<Instability> {
  if (first.unanswered.length > 0) return dependenceOnLookups(job, first);
  const code =
    job.code.actions +
    (JSON.stringify(job.values.all)
      .match(/\{\{.*?\}\}/g)
      ?.join() ?? '');
  // While the user types, one render has to do. Saving catches up.
  if (!unsteady.test(code) || isAsReleased(job, first) || (wasStable && job.unsaved.size > 0)) return stable;
  // A timestamp differs only in the next second.
  if (/(?<![.$\w"])now\b/.test(code)) await sleep(1000 - (Date.now() % 1000));
  return { fields: compare(job, first, await renderJob(job, { earlier: first })).fields, withheld: [] };
}

function isAsReleased({ upgrade: { release } }: Job, { objects }: Output): boolean {
  if (!release) return false;
  const released = byMemberKey(release.objects, release.namespace);
  return [...byMemberKey(objects, release.namespace)].every(
    ([key, { object }]) => isHook(object) || equal(object, released.get(key)?.object),
  );
}

/** The first render's lookups found nothing. In the second, each finds a made-up object. */
async function dependenceOnLookups(job: Job, first: Output): Promise<Instability> {
  const cause = causeOf(first);
  const standIns = (lookup: Lookup): KubeObject[] => [standIn(lookup, first)];
  const second = await renderJob(job, { standIns, asInstall: job.upgrade.isFirstInstall }).catch(asFailure);
  if (!(second instanceof Failure)) return { ...compare(job, first, second), cause };
  return { ...compare(job, first, await renderJob(job, { asInstall: first.asInstall })), cause, isBoundless: true };
}

function causeOf({ unanswered }: Output): string {
  const names = unanswered.map(({ lookup: { resource, name } }) =>
    name ? `${resource.kind} ${name}` : `all ${resource.plural}`,
  );
  const why = { forbidden: 'you may not read', snapshot: 'the snapshot does not hold' } as Record<string, string>;
  const reason = why[unanswered[0]?.failure.reason ?? ''] ?? 'could not be read';
  return `the chart's lookup of ${listOf([...new Set(names)], 3)}, which ${reason}`;
}

/** A chart mostly looks up an object of its own, or a Secret whose keys its Pods name. */
function standIn({ resource: { apiVersion, kind }, namespace, name = 'kq' }: Lookup, first: Output): KubeObject {
  const objects = first.objects.map(({ object }) => object);
  const own = objects.find((object) => object.kind === kind && idOf(object).name === name);
  const named = objects.flatMap((object) =>
    leavesOf(object, 'by-item')
      .filter(({ pointer, value }) => value === name && /KeyRef$/.test(String(pointer.at(-2))))
      .flatMap(({ pointer }) => stringAt(object, ...pointer.slice(0, -1), 'key') ?? []),
  );
  const keys = [...Object.keys(mapAt(own && storedForm(own), 'data')), ...named];
  const data = Object.fromEntries(keys.map((key) => [key, Buffer.from(`kq-${key}`).toString('base64')]));
  return { ...own, apiVersion, kind, metadata: { name, ...(namespace && { namespace }), uid: 'kq' }, data };
}

function compare({ step }: Job, first: Output, second: Output): Pick<Instability, 'fields' | 'withheld'> {
  const namespace = step.namespace ?? '';
  const [ones, others] = [byMemberKey(first.objects, namespace), byMemberKey(second.objects, namespace)];
  const fields = [...ones].map(([key, { object }]) => [key, differences(object, others.get(key)?.object)] as const);
  return {
    fields: new Map(fields.filter(([, pointers]) => pointers.length > 0)),
    withheld: [...others].flatMap(([key, { object }]) => (ones.has(key) ? [] : idOf(object))),
  };
}
