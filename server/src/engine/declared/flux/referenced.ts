import { Failure } from '../../../core/failure';
import { dig, listAt, mapAt, type Pointer, stringAt } from '../../../core/json';
import { idOf, type KubeObject } from '../../../core/object';
import type { Inputs } from '../../../core/revisions';
import { hidden, isSecret } from '../../../core/secrets';
import type { RenderedObject } from '../../../core/sets/rendered';
import { declarationKinds } from '../../../core/tools/declarations';
import { kustomizationOf } from '../../../core/tools/flux/marks';
import type { Declaration } from '../declaration';
import type { Site } from '../site';
import { foundIn, type ObjectName } from '../written';
import { built, sourceOf } from './built';

/** An object that a declaration reads. */
export interface Referenced {
  /** As it will be after the merge. None where it does not exist. */
  next?: KubeObject;
  written?: RenderedObject;
  live?: KubeObject;
  /** Set where `next` cannot be known. */
  isUnread?: boolean;
}

/** From the declaration's own set; else from the files of the Kustomization that deploys it; else from the cluster. */
export async function referenced(
  wanted: ObjectName,
  { site, around }: Declaration,
  inputs: Inputs,
): Promise<Referenced> {
  const found = await site.cluster.kinds.get(wanted.groupKind, wanted, inputs);
  const live = found instanceof Failure || (found && isRedacted(found)) ? undefined : found;
  const written =
    foundIn(around, wanted) ?? (live && !isSecret(live) ? await inFilesOfOwner(live, wanted, site, inputs) : undefined);
  if (written && !written.unknown) return { next: written.object, written, live };
  // Most snapshots leave Secrets out.
  const mayExist = found !== undefined || (site.cluster.info.kind === 'snapshot' && wanted.groupKind === 'Secret');
  return { next: live, live, isUnread: !live && (mayExist || written !== undefined) };
}

/** What the Secrets that a list in the spec names hold: now and after the merge, for both versions of the declaration. */
export async function secretTextsOf(list: Pointer, declaration: Declaration, inputs: Inputs): Promise<string[]> {
  const { object, live, id } = declaration;
  const references = [object, live].flatMap((each) => listAt(each, 'spec', ...list));
  const names = new Set(
    references.flatMap((each) => (dig(each, 'kind') === 'Secret' ? (stringAt(each, 'name') ?? []) : [])),
  );
  const reads = [...names].map((name) =>
    referenced({ groupKind: 'Secret', namespace: id.namespace, name }, declaration, inputs),
  );
  return (await Promise.all(reads)).flatMap((secret) => [
    ...dataOf(secret.next).values(),
    ...dataOf(secret.live).values(),
  ]);
}

/** The texts of a ConfigMap or Secret, by key. */
export function dataOf(holder: KubeObject | undefined): Map<string, string> {
  const textsIn = (key: string): [string, string][] =>
    Object.entries(mapAt(holder, key)).flatMap(([name, text]) => (typeof text === 'string' ? [[name, text]] : []));
  if (!holder || !isSecret(holder)) return new Map(textsIn('data'));
  const decoded = textsIn('data').map(([name, text]) => [name, Buffer.from(text, 'base64').toString()] as const);
  return new Map([...decoded, ...textsIn('stringData')]);
}

/** A snapshot can have a Secret without its values. */
function isRedacted(object: KubeObject): boolean {
  return isSecret(object) && Object.values(mapAt(object, 'data')).includes(hidden);
}

/** The owner is built as the cluster has it, and without variables, since those may come from this very object. */
async function inFilesOfOwner(live: KubeObject, wanted: ObjectName, site: Site, inputs: Inputs) {
  const name = kustomizationOf(live);
  const owner = name && (await site.cluster.kinds.get(declarationKinds.Kustomization, name, inputs));
  if (!owner || owner instanceof Failure) return undefined;
  const source = await sourceOf(owner, site, inputs);
  const id = idOf(owner);
  const declaration = { id, object: owner, live: owner, site, secrets: [], lineage: JSON.stringify({ id }) };
  const written = source && foundIn(await built(declaration, source, inputs), wanted);
  const isFinished = written && !written.printed?.includes('${') && dig(written.object, 'sops') === undefined;
  return isFinished ? written : undefined;
}
