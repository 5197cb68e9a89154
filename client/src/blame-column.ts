import type { BlameLine } from '../../server/src/protocol';

// The text of the blame column, apart from how VS Code draws it.

type Managers = BlameLine['managers'];

export interface Cell {
  text: string;
  managers: Managers;
  /** Whether the text has less than all their names in full. */
  isCut?: boolean;
}

interface Position {
  line: number;
  character: number;
}

const widestColumn = 44;
const mostNames = 3;
const continuation = '│';

export function widthFor(lines: readonly BlameLine[], place: string | undefined): number {
  if (lines.length === 0) return 0;
  const widest = lines.reduce(
    (most, { managers }) => Math.max(most, namesOf(managers).length),
    headingOf(place).length,
  );
  return Math.min(widestColumn, widest);
}

/** A run of lines with the same owners names them once. The first line says where they come from, if it is free. */
export function cellsOf(lines: readonly BlameLine[], lineCount: number, width: number, place?: string): Cell[] {
  const owners = new Map(lines.map(({ line, managers }) => [line, managers]));
  return Array.from({ length: lineCount }, (_, line): Cell => {
    const managers = owners.get(line) ?? [];
    if (managers.length === 0) return { text: line === 0 ? shortened(headingOf(place), width) : '', managers };
    const names = namesOf(managers);
    if (names === namesOf(owners.get(line - 1) ?? [])) return { text: continuation, managers };
    return names.length <= width ? { text: names, managers } : { text: fitted(managers, width), managers, isCut: true };
  });
}

/** Keeps each line's owners beside it through an edit, until the server answers for the new text. */
export function movedBy(
  lines: readonly BlameLine[],
  { range: { start, end }, text }: { range: { start: Position; end: Position }; text: string },
): readonly BlameLine[] {
  const shift = text.split('\n').length - 1 - (end.line - start.line);
  // An edit that ends at the very start of a line leaves that line whole.
  const firstMoved = end.character === 0 ? end.line : end.line + 1;
  return lines.flatMap((each) => {
    if (each.line >= firstMoved) return { ...each, line: each.line + shift };
    const isKept = each.line < start.line || (each.line === start.line && (start.character > 0 || shift === 0));
    return isKept ? each : [];
  });
}

function headingOf(place: string | undefined): string {
  return place === undefined ? '' : `from ${place}`;
}

function namesOf(managers: Managers): string {
  return managers.map(({ label }) => label).join(', ');
}

/** The longest names give way first, so that every owner can still be told. */
function fitted(managers: Managers, width: number): string {
  const labels = managers.slice(0, mostNames).map(({ label }) => label);
  const more = managers.length > mostNames ? ` +${managers.length - mostNames}` : '';
  const within = (length: number): string => labels.map((label) => shortened(label, length)).join(', ') + more;
  let length = width;
  while (length > 3 && within(length).length > width) length--;
  return within(length);
}

/** Managers' names tend to differ at their ends, as kubectl's do. */
function shortened(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = Math.floor((length - 1) / 2);
  return `${text.slice(0, head)}…${text.slice(text.length - (length - 1 - head))}`;
}
