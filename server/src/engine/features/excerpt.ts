import { dig, type Json } from '../../core/json';
import { lineEnd } from '../../core/manifest/positions';
import { hidden, holdsSecrets, mentionsSecret, redact } from '../../core/secrets';
import type { PlacedFinding } from '../results';
import { quotableText } from './quotable';

/** A source line, in three parts. */
export interface Excerpt {
  before: string;
  marked: string;
  after: string;
}

/** A whole file can be one line, and reading it all for each finding would take quadratic time. */
const longestTail = 1000;

/** As much of a finding's line, which begins at `start`, as is sure to hold no secret value. */
export function excerptOf(finding: PlacedFinding, start: number): Excerpt | undefined {
  const { result, pointer, text, anchor, inValues } = finding;
  if (inValues) return lineOfValues(finding, start);
  // What could not be read may be a Secret too.
  if (!result || anchor.start === anchor.end) return undefined;
  const end = anchor.end + lineEnd(text.slice(anchor.end, anchor.end + longestTail), 0);
  const { rendered } = result;
  const { manifest } = rendered.locate(pointer);
  const between = (from: number, to: number): Excerpt => ({
    before: text.slice(from, anchor.start),
    marked: text.slice(anchor.start, anchor.end),
    after: quotableText(text, { start: anchor.end, end: to }, manifest),
  });
  const line = between(start, end);
  if (holdsSecrets(rendered.object))
    return lineOfSecret(line, dig(redact(rendered.object), ...(pointer.length > 0 ? pointer : ['kind'])));

  const own = manifest?.span;
  if (!own) {
    // In a kustomization or a template, only a line in plain block style is sure to be about this object alone.
    const isPlain = !/[{}[\],\\]/.test(line.before + line.marked + line.after);
    return isPlain || !mentionsSecret(text) ? line : keyOnly(line, ' …');
  }
  // In flow style and JSON, the next object on the line can be a Secret.
  const sharesStart = own.start > start && /[^\s-]/.test(text.slice(start, own.start));
  const sharesEnd = own.end < end && !/^\s*(#|$)/.test(text.slice(own.end, end));
  return between(sharesStart ? own.start : start, sharesEnd ? own.end : end);
}

/** Any value can be meant for a Secret. A switch is safe to show, and so is what the object itself shows. */
function lineOfValues({ result, text, anchor, inValues }: PlacedFinding, start: number): Excerpt | undefined {
  const after = text.slice(anchor.end, lineEnd(text, anchor.end)).replace(/\s+#.*/, '');
  const line = { before: text.slice(start, anchor.start), marked: text.slice(anchor.start, anchor.end), after };
  const isInTheClear = inValues?.value?.inField !== undefined && result && !holdsSecrets(result.rendered.object);
  const isPlain = /^[\s-]*$/.test(line.before) && !/[{}[\],]/.test(after);
  return isPlain && (isInTheClear || /^: +(true|false)\s*$/.test(after)) ? line : keyOnly(line, ' …');
}

/** `shown` is what may be shown of the field that the finding is about. */
function lineOfSecret(line: Excerpt, shown: Json | undefined): Excerpt | undefined {
  if (shown === hidden) return keyOnly(line, ` ${hidden}`);
  const isAsWritten = typeof shown === 'string' && line.after.replace(/["']/g, '').trim() === `: ${shown}`;
  return keyOnly(line, isAsWritten ? line.after.slice(1) : ' …');
}

function keyOnly({ before, marked, after }: Excerpt, inPlaceOfValue: string): Excerpt | undefined {
  if (before.trim() !== '' || !after.startsWith(':') || !/^["']?[\w./-]+["']?$/.test(marked)) return undefined;
  return { before, marked, after: after.trim() === ':' ? ':' : `:${inPlaceOfValue}` };
}
