import type { OwnerNode } from '../../core/owners/node';
import type { OutlineRow } from '../../core/owners/outline';
import type { Mark } from '../../core/owners/row-marks';
import { plainText } from '../../core/text/escape';
import { setNounOf, titleOf } from '../../engine';
import type { NarrowRow } from '../../protocol';

const longName = 16;

/** A row for a sidebar, which has room for some thirty characters: the name, then what is wrong, then the kind. */
export function narrowRowOf({ label, marks, node, above, role, brief }: OutlineRow): NarrowRow | undefined {
  if (brief) return { label: plainText(brief[0] ?? label), description: '', lines: brief.slice(1).map(plainText) };
  if (!node || role) return undefined;
  const isTrouble = ({ tone }: Mark): boolean => ['terminating', 'broken', 'not-ready'].includes(tone);
  const noun = setNounOf(node);
  const place = label.slice(titleOf(node).length).trim();
  const words = [
    ...marks.filter(isTrouble).map(({ text }) => text),
    [noun ?? node.kind, place].filter(Boolean).join(' '),
    ...marks.filter((mark) => !isTrouble(mark) && mark.text !== noun).map(({ text }) => text),
  ];
  return { label: plainText(shortNameOf(node, above)), description: plainText(words.join(' · ')), lines: [] };
}

/** A generated name differs from its siblings' only at the end, and the row above spells the rest. */
function shortNameOf({ name, references }: OwnerNode, above: OwnerNode | undefined): string {
  if (!above || name.length <= longName || !references.some(({ uid }) => uid === above.uid)) return name;
  if (name.startsWith(`${above.name}-`)) return `…${name.slice(above.name.length)}`;
  // The API server shortens a long prefix before it adds the five random characters.
  return above.name.startsWith(name.slice(0, -5)) ? `…${name.slice(-5)}` : name;
}
