import type { ObjectEdit } from '../../core/findings/fix';
import { dig, equal, type Json } from '../../core/json';
import { documentEdits } from '../../core/manifest/edit';
import { lineEnd } from '../../core/manifest/positions';
import type { TextEdit } from '../../core/manifest/splices';
import { hidden } from '../../core/secrets';
import { mentions } from '../../core/sets/concealed';
import type { Location, RenderedObject } from '../../core/sets/rendered';
import { textOf } from '../../core/values/effects';

/** Changes to one file, whose offsets count in `text`. */
export interface FileEdit {
  file: string;
  text: string;
  changes: readonly TextEdit[];
}

/** Gives a templated field another value: in the value that it shows, or on a template's line that spells it out. */
export function templatedEdit(rendered: RenderedObject, [edit, ...more]: readonly ObjectEdit[]): FileEdit | undefined {
  if (!edit || more.length > 0 || !('set' in edit) || edit.isInsertion || mentions(edit.value, hidden))
    return undefined;
  const field = dig(rendered.object, ...edit.set);
  for (const place of [rendered.locate(edit.set), ...(rendered.relatedTo?.(edit.set) ?? [])]) {
    const value = valueGiving(edit.value, field, place.value?.inField);
    const change =
      value === undefined ? literalEdit(place, edit.set.at(-1), field, edit.value) : valueEdit(place, value);
    if (change) return change;
  }
  return undefined;
}

export function valueEdit({ file, text, anchor, pointer }: Location, value: Json): FileEdit | undefined {
  const changes = pointer && documentEdits(text, anchor.start, [{ set: pointer, value }]);
  return changes && { file, text, changes };
}

/** The value that makes a field `wanted`, where it is `field` with `now`. It can be a part of the field, as a tag is. */
function valueGiving(wanted: Json, field: Json | undefined, now: Json | undefined): Json | undefined {
  if (now === undefined) return undefined;
  if (equal(now, field)) return wanted;
  const [whole, part, target] = [textOf(field), textOf(now), textOf(wanted)];
  const at = whole && part ? whole.lastIndexOf(part) : -1;
  if (!whole || !part || !target || at < 0) return undefined;
  const [before, after] = [whole.slice(0, at), whole.slice(at + part.length)];
  if (!target.startsWith(before) || !target.endsWith(after) || target.length <= before.length + after.length)
    return undefined;
  const middle = target.slice(before.length, target.length - after.length);
  return typeof now === 'number' && String(Number(middle)) === middle ? Number(middle) : middle;
}

function literalEdit(place: Location, key: unknown, field: Json | undefined, wanted: Json): FileEdit | undefined {
  const { file, text, anchor } = place;
  const [, lead = '', written = ''] = /^(: +)(.*?)\s*$/.exec(text.slice(anchor.end, lineEnd(text, anchor.end))) ?? [];
  const isLiteral = text.slice(anchor.start, anchor.end) === key && written.replace(/^"(.*)"$/, '$1') === textOf(field);
  // Text from the cluster must not become an action of the template.
  if (place.value || !isLiteral || textOf(wanted)?.includes('{{') !== false) return undefined;
  const start = anchor.end + lead.length;
  return { file, text, changes: [{ span: { start, end: start + written.length }, text: JSON.stringify(wanted) }] };
}
