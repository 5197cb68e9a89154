import { asFailure, Failure } from '../../core/failure';
import { child, dig, type Pointer } from '../../core/json';
import { textEdits } from '../../core/manifest/edit';
import type { TextEdit } from '../../core/manifest/splices';
import { idOf, type KubeObject, type ObjectId, type OwnerReference } from '../../core/object';
import { isComplete, objectIdOf, type OwnerNode, readReference, titleOf } from '../../core/owners/node';
import type { Standing } from '../../core/owners/standing';
import { markdownCode, markdownText } from '../../core/text/escape';
import { ageOf } from '../../core/text/phrases';
import { clusterOf } from '../check-document';
import type { Document } from '../documents';
import type { Hovered } from './hovered';
import { entryAt } from './typed-entry';

/** A real owner, as the value of a reference's `name` or `uid`. */
export interface OwnerCompletion {
  label: string;
  detail: string;
  /** An editor matches it against all that the edit replaces, an opening quote included. */
  filterText: string;
  edit: TextEdit;
  /** They make the other of the two keys agree. */
  otherEdits: readonly TextEdit[];
}

/** On an item of ownerReferences: what it leads to. */
export async function referenceSections({ result, pointer, cluster }: Hovered): Promise<string[]> {
  const reference = referenceAt(result.manifest, pointer);
  const address = result.state === 'unchecked' ? undefined : result.address;
  if (!cluster || !address || !reference || !isComplete(reference)) return [];
  const standing = await cluster.owners.standingOf(reference, address.namespace);
  return [describe(reference, standing, cluster.info.kind === 'snapshot')];
}

/** The owner that the reference at an offset names. */
export async function ownerAt(
  document: Document,
  offset: number,
): Promise<{ id: ObjectId; exists: boolean } | undefined> {
  const found = await locate(document, offset);
  if (!found || !isComplete(found.reference)) return undefined;
  const { reference, namespace, owners } = found;
  const standing = await owners.standingOf(reference, namespace);
  const exists = 'owner' in standing;
  return { id: objectIdOf(exists ? standing.owner : { ...reference, namespace }), exists };
}

/** Choosing one fills in both `name` and `uid`. */
export async function ownerCompletions(document: Document, cursor: number): Promise<OwnerCompletion[]> {
  const { text, syntax } = document;
  const entry = entryAt(text, cursor);
  const found = entry && (await locate(document, entry.keyStart));
  if (!found || !found.reference.kind || !found.reference.apiVersion) return [];

  const { reference, namespace, owners, pointer, object } = found;
  const { keyStart, value, typed, quote } = entry;
  const item = pointer.slice(0, 3);
  const [own, other] = entry.key === 'uid' ? (['uid', 'name'] as const) : (['name', 'uid'] as const);
  const named =
    own === 'uid' && reference.name ? await owners.standingOf({ ...reference, uid: '' }, namespace) : undefined;
  const candidates = named && 'owner' in named ? [named.owner] : await owners.candidates(reference, namespace);
  const manifest = syntax.manifests.find(({ span }) => span.start <= keyStart && keyStart < span.end);
  const hasOther = child(dig(object, ...item), other) !== undefined;

  return candidates.map((owner) => {
    const sibling = hasOther ? '' : entry.sibling(other, owner[other]);
    const disagrees = manifest && hasOther && reference[other] !== owner[other];
    return {
      label: owner[own],
      detail: own === 'uid' ? titleOf(owner) : `uid ${owner.uid}`,
      // A stale uid must not filter out the one that should replace it.
      filterText: own === 'uid' ? quote + typed + owner.uid : quote + owner.name,
      edit: { span: value, text: entry.spell(owner[own]) + sibling },
      otherEdits:
        (disagrees ? textEdits(syntax, manifest, [{ set: [...item, other], value: owner[other] }]) : []) ?? [],
    };
  });
}

/** The reference at an offset, with the namespace of the object that holds it. */
async function locate({ name, loaded }: Document, offset: number) {
  const [field] = loaded?.rendered.fieldsAt(name, offset) ?? [];
  const reference = field && referenceAt(field.rendered.object, field.pointer);
  const cluster = loaded && clusterOf(loaded);
  if (!reference || !cluster) return undefined;
  const { object } = field.rendered;
  const id = idOf(object);
  const address = await cluster
    .addressOf({ ...id, namespace: id.namespace ?? loaded.settings.namespace })
    .catch(asFailure);
  if (address instanceof Failure) return undefined;
  return { reference, object, pointer: field.pointer, namespace: address.namespace, owners: cluster.owners };
}

function referenceAt(object: KubeObject, pointer: Pointer): OwnerReference | undefined {
  const isInside = pointer[0] === 'metadata' && pointer[1] === 'ownerReferences' && pointer.length > 2;
  return isInside ? readReference(dig(object, ...pointer.slice(0, 3))) : undefined;
}

function describe(reference: OwnerReference, standing: Standing, isSnapshot: boolean): string {
  const title = `Owner **${markdownText(reference.kind)}** ${markdownCode(reference.name)}`;
  const about = ({ created, terminatingSince }: OwnerNode) => {
    const age = ageOf(created, Date.now());
    return `${age ? `, created ${age} ago` : ''}${terminatingSince ? ', and is Terminating' : ''}. Go to Definition opens it.`;
  };
  switch (standing.state) {
    case 'valid':
      return `${title} exists with this uid${about(standing.owner)}`;
    case 'other-uid':
      return `${title} has another uid, ${markdownCode(standing.owner.uid)}${about(standing.owner)}`;
    case 'other-name':
      return `${title} does not exist. This uid is that of ${markdownCode(standing.owner.name)}${about(standing.owner)}`;
    case 'other-namespace':
      return `${title} is in another namespace, ${markdownCode(standing.owner.namespace ?? '')}${about(standing.owner)}`;
    case 'missing':
      return `${title} ${isSnapshot ? 'is not in the snapshot' : 'does not exist'}.`;
    case 'unserved':
      return `${title} is of a kind that the cluster does not serve in this version.`;
    case 'wrong-scope':
      return `${title} is namespaced, so it cannot own a cluster-scoped object.`;
    case 'unread':
      return `${title} could not be read. ${markdownText(standing.why)}`;
  }
}
