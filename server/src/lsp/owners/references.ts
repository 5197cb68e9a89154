import {
  type Command,
  type CompletionItem,
  CompletionItemKind,
  InsertTextMode,
  type Location,
  Range,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { asFailure, Failure } from '../../core/failure';
import { child, dig, type Pointer } from '../../core/json';
import { textEdits } from '../../core/manifest/edit';
import { lineEnd, lineStart } from '../../core/manifest/positions';
import { printInline } from '../../core/manifest/print';
import { idOf, type KubeObject, type OwnerReference } from '../../core/object';
import { isComplete, objectIdOf, type OwnerNode, readReference, titleOf } from '../../core/owners/node';
import type { Standing } from '../../core/owners/standing';
import { markdownCode, markdownText, plainText } from '../../core/text/escape';
import { ageOf } from '../../core/text/phrases';
import type { Assessment } from '../../engine/assessment';
import type { Engine } from '../../engine/engine';
import { findDeclarations } from '../../engine/owners/manifests';
import { liveAddress, type LiveTarget, type Origin, previewDeletionCommand } from '../../protocol';
import type { ServerContext } from '../context';
import { rangeOf } from '../diagnostics';
import { uriOf } from '../uris';
import type { Draft } from '../view';

/** On an item of ownerReferences: what it leads to. */
export async function ownerSections(
  { manifest, address }: Assessment,
  pointer: Pointer,
  engine: Engine | undefined,
): Promise<string[]> {
  const reference = referenceAt(manifest, pointer);
  if (!engine || !address || !reference || !isComplete(reference)) return [];
  return [
    describe(
      reference,
      await engine.owners.standingOf(reference, address.namespace),
      engine.source.kind === 'snapshot',
    ),
  ];
}

export function deletionLens({ live }: Assessment, origin: Origin | undefined): Command[] {
  if (!live?.object || !origin) return [];
  const target: LiveTarget = { origin, object: idOf(live.object) };
  return [{ title: 'Preview deletion', command: previewDeletionCommand, arguments: [target] }];
}

/** The owner's manifest in the workspace, or else the live object. */
export async function ownerDefinition(
  { files, session }: ServerContext,
  params: TextDocumentPositionParams,
): Promise<Location[]> {
  const draft = await files.get(params.textDocument.uri)?.draft();
  const found = draft && (await locate(draft, draft.document.offsetAt(params.position)));
  if (!found || !isComplete(found.reference)) return [];
  const { reference, namespace, engine } = found;
  const standing = await engine.owners.standingOf(reference, namespace);
  const owner = objectIdOf('owner' in standing ? standing.owner : { ...reference, namespace });

  const declarations = draft.source.isLive ? [] : await findDeclarations([owner], session.options.roots, files.texts());
  const written = declarations.filter(({ isGuess }) => !isGuess);
  if (written.length > 0)
    return written.map(({ file, line }) => ({ uri: uriOf(file), range: Range.create(line, 0, line, 0) }));
  const origin = draft.link?.origin;
  if (!origin || !('owner' in standing) || !session.options.hasOwnInterface) return [];
  return [{ uri: URI.from(liveAddress({ origin, object: owner })).toString(), range: Range.create(0, 0, 0, 0) }];
}

/** Real owners, as the value of a reference's `name` or `uid`. Choosing one fills in both. */
export async function completeOwner(
  { files }: ServerContext,
  params: TextDocumentPositionParams,
): Promise<CompletionItem[]> {
  const draft = await files.get(params.textDocument.uri)?.draft();
  if (!draft) return [];
  const { document, parsed } = draft;
  const cursor = document.offsetAt(params.position);
  const start = lineStart(parsed.text, cursor);
  const [, lead, key, gap, typed] =
    /^([ -]*)(name|uid):( *)([^\s#]*)/.exec(parsed.text.slice(start, lineEnd(parsed.text, cursor))) ?? [];
  if (lead === undefined || key === undefined || gap === undefined || typed === undefined) return [];
  const valueStart = start + lead.length + key.length + 1 + gap.length;
  const value = { start: Math.min(cursor, valueStart), end: Math.max(cursor, valueStart + typed.length) };
  const found = cursor > start + lead.length + key.length && (await locate(draft, start + lead.length));
  if (!found || !found.reference.kind || !found.reference.apiVersion) return [];

  const { reference, namespace, engine, pointer, object } = found;
  const item = pointer.slice(0, 3);
  const other = key === 'uid' ? 'name' : 'uid';
  const named =
    key === 'uid' && reference.name ? await engine.owners.standingOf({ ...reference, uid: '' }, namespace) : undefined;
  const owners = named && 'owner' in named ? [named.owner] : await engine.owners.candidates(reference, namespace);
  const manifest = parsed.manifests.find(
    ({ span }) => span.start <= start + lead.length && start + lead.length < span.end,
  );
  const hasOther = child(dig(object, ...item), other) !== undefined;

  return owners.map((owner): CompletionItem => {
    const sibling = hasOther ? '' : `\n${' '.repeat(lead.length)}${other}: ${printInline(owner[other])}`;
    const changes =
      manifest && hasOther && reference[other] !== owner[other]
        ? textEdits(parsed, manifest, [{ set: [...item, other], value: owner[other] }])
        : [];
    return {
      label: plainText(key === 'uid' ? owner.uid : owner.name),
      kind: CompletionItemKind.Reference,
      detail: plainText(key === 'uid' ? titleOf(owner) : `uid ${owner.uid}`),
      // A stale uid must not filter out the one that should replace it.
      filterText: key === 'uid' ? typed + owner.uid : undefined,
      insertTextMode: InsertTextMode.asIs,
      textEdit: {
        range: rangeOf(document, value),
        newText: `${parsed.text[value.start - 1] === ':' ? ' ' : ''}${printInline(key === 'uid' ? owner.uid : owner.name)}${sibling}`,
      },
      additionalTextEdits: changes?.map((change) => ({ range: rangeOf(document, change.span), newText: change.text })),
    };
  });
}

/** The reference at an offset, with the namespace of the object that holds it. */
async function locate({ source, name, link, options }: Draft, offset: number) {
  const [place] = source.at(name, offset);
  const reference = place && referenceAt(place.subject.object, place.pointer);
  if (!reference || !link || link.engine instanceof Failure) return undefined;
  const { object } = place.subject;
  const id = idOf(object);
  const address = await link.engine.addressOf({ ...id, namespace: id.namespace ?? options.namespace }).catch(asFailure);
  if (address instanceof Failure) return undefined;
  return { reference, object, pointer: place.pointer, namespace: address.namespace, engine: link.engine };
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
