import type { Json } from '../../core/json';
import { plainValue } from '../../core/manifest/scalars';
import type { Cursor } from '../cursor';
import type { SourceFile } from './source-file';

/** A change to one scalar of a file, and to nothing else in it. */
export interface ScalarEdit {
  file: string;
  /** Where the scalar starts, in both versions. */
  offset: number;
  before: Json;
  after: Json;
}

/** Spellings that mean the same to us and to each of the YAML libraries that kustomize passes a value through. */
const spellings = {
  integer: /^(0|[1-9]\d{0,8})$/,
  boolean: /^(true|false)$/,
  text: /^([a-z/]|--?[a-z]|[1-9]\d*(?=[a-df-z])|\d+\.\d+\.\d)([\w./:=@+-]| (?=\w))*$/i,
};

const anchorOrTag = /(^|[\s[{,])(&[\w-]|!)/;

/**
 * Undefined unless both versions of the scalar are spelled in the same harmless way. Kustomize lets the quotes of a
 * base decide the type of a patch's value, so only a like value is sure to be treated as the last one was.
 */
export function scalarEditBetween(before: SourceFile, after: SourceFile): ScalarEdit | undefined {
  const [oldText, newText] = [before.source.text, after.source.text];
  const changedAt = firstDifference(oldText, newText);
  const index = before.documents.findLastIndex(({ span }) => span.start <= changedAt);
  const [oldDocument, newDocument] = [before.documents[index], after.documents[index]];
  const pointer = oldDocument?.pointerAt(changedAt)?.pointer;
  if (!oldDocument || !pointer || before.documents.length !== after.documents.length) return undefined;
  const [oldScalar, newScalar] = [oldDocument.at(pointer), newDocument?.at(pointer)];
  if (!oldScalar || !newScalar) return undefined;

  const offset = oldScalar.span.start;
  const isAllThatChanged =
    offset <= changedAt &&
    offset === newScalar.span.start &&
    oldText.slice(oldScalar.span.end) === newText.slice(newScalar.span.end);
  const spelling = spellingOf(oldScalar);
  if (!isAllThatChanged || !spelling || spelling !== spellingOf(newScalar)) return undefined;
  if (anchorOrTag.test(oldText.slice(oldDocument.span.start, oldDocument.span.end))) return undefined;
  return { file: before.source.file, offset, before: oldScalar.value, after: newScalar.value };
}

function firstDifference(a: string, b: string): number {
  const stride = 1024;
  let at = 0;
  while (at < a.length && a.slice(at, at + stride) === b.slice(at, at + stride)) at += stride;
  while (at < a.length && a[at] === b[at]) at++;
  return at;
}

/** Its quotes, and what it would be without them. */
function spellingOf({ source, span, value }: Cursor): string | undefined {
  const [, quote, content] = /^(["']?)(.*)\1$/.exec(source.text.slice(span.start, span.end)) ?? [];
  if (content === undefined || value !== (quote ? content : plainValue(content))) return undefined;
  const type = typeof plainValue(content);
  if (type === 'number') return spellings.integer.test(content) ? `${quote ?? ''}integer` : undefined;
  if (type === 'boolean') return spellings.boolean.test(content) ? `${quote ?? ''}boolean` : undefined;
  return type === 'string' && spellings.text.test(content) && !content.endsWith(':') ? `${quote ?? ''}text` : undefined;
}
