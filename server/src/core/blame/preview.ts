import type { Plan } from '../tools/plan';
import { FieldSet } from '../fields/field-set';
import { pathKey } from '../fields/path';
import type { Shape } from '../fields/shape';
import { child, equal, isEmpty, type JsonObject, mapAt, omit, type Pointer } from '../json';
import { lineIndex } from '../manifest/positions';
import { printYaml } from '../manifest/print';
import type { KubeObject } from '../object';
import { holdsSecrets } from '../secrets';
import { plainText } from '../text/escape';
import { agreeing, writersLabel } from '../text/wording';
import { attribute, type Attribution } from './attribution';
import { displayForm, printed } from './display';

const serverMetadata = ['resourceVersion', 'generation', 'uid', 'creationTimestamp', 'selfLink'];

interface Remark {
  pointer: Pointer;
  text: string;
}

/** Both as they are shown, and the parts that change hands. */
interface Sides {
  before?: KubeObject;
  after: KubeObject;
  moves: [from: Attribution, to: Attribution][];
}

/** The live object and the predicted one as YAML to be compared. Where a field changes hands, a comment names its owners. */
export function previewTexts(
  live: KubeObject | undefined,
  result: KubeObject,
  shape: Shape,
  plan: Plan,
): { before: string; after: string } {
  const { before, after, moves } = sidesOf(live, result, shape, plan);
  const [former, next] = [moves.map(([from]) => remarkOn(from)), moves.map(([, to]) => remarkOn(to))];
  return { before: before ? annotated(before, former) : '', after: annotated(after, next) };
}

/** Whether those texts would differ. Nothing is printed to find out. */
export function showsChange(live: KubeObject, result: KubeObject, shape: Shape, plan: Plan): boolean {
  const { before, after, moves } = sidesOf(live, result, shape, plan);
  return moves.length > 0 || !equal(before, after);
}

function sidesOf(live: KubeObject | undefined, result: KubeObject, shape: Shape, plan: Plan): Sides {
  const after = markChangedSecrets(withoutNoise(result, plan.bookkeeping), live, result);
  if (!live) return { after, moves: [] };

  const before = withoutNoise(live, plan.bookkeeping);
  // Flux writes nothing where only the owners would change.
  if (plan.applier === 'flux' && plan.adopted.length === 0 && equal(before, after)) return { before, after, moves: [] };
  const moves = handovers(
    attribute({ manifest: before, live, shape }),
    attribute({ manifest: after, live: result, shape }),
  );
  return { before, after, moves };
}

/** The same for an object that has left its set. */
export function removalTexts(live: KubeObject, action: 'delete' | 'leave'): { before: string; after: string } {
  const before = printYaml(withoutNoise(live, FieldSet.empty));
  return { before, after: action === 'delete' ? '' : before };
}

function withoutNoise(object: KubeObject, bookkeeping: FieldSet): KubeObject {
  const shown = displayForm(object);
  const metadata = omit(shown.metadata, ...serverMetadata);
  for (const field of ['labels', 'annotations']) {
    const entries = Object.entries(mapAt(metadata, field));
    metadata[field] = Object.fromEntries(
      entries.filter(([key]) => !bookkeeping.has(['f:metadata', `f:${field}`, `f:${key}`])),
    );
  }
  const emptied = ['labels', 'annotations'].filter((field) => isEmpty(metadata[field]));
  return {
    ...omit(shown, 'status'),
    apiVersion: shown.apiVersion,
    kind: shown.kind,
    metadata: omit(metadata, ...emptied),
  };
}

/** Both sides hide a secret value, so the change itself has to be said. */
function markChangedSecrets(shown: KubeObject, live: KubeObject | undefined, result: KubeObject): KubeObject {
  if (!live || !holdsSecrets(result) || isEmpty(shown.data)) return shown;
  const [old, next] = [mapAt(live, 'data'), mapAt(result, 'data')];
  const isChanged = (key: string): boolean =>
    child(old, key) !== undefined && !equal(child(old, key), child(next, key));
  const entries = Object.entries(mapAt(shown, 'data')).map(
    ([key, value]) => [key, isChanged(key) ? '(hidden, changed)' : value] as const,
  );
  return { ...shown, data: Object.fromEntries(entries) satisfies JsonObject };
}

/** The largest parts, present on both sides, whose owners differ. */
function handovers(before: Attribution, after: Attribution): [Attribution, Attribution][] {
  if (before.isUniform && after.isUniform) return ownersLabel(before) === ownersLabel(after) ? [] : [[before, after]];
  const counterparts = new Map(after.parts.map((part) => [pathKey(part.path), part]));
  return before.parts.flatMap((part) => {
    const counterpart = counterparts.get(pathKey(part.path));
    return counterpart ? handovers(part, counterpart) : [];
  });
}

function ownersLabel({ owners }: Attribution): string {
  const named = owners.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return named.length === 0 ? 'no owner' : `${agreeing(named, 'owner', 'owners')}: ${writersLabel(named)}`;
}

function remarkOn(attribution: Attribution): Remark {
  return { pointer: attribution.pointer, text: plainText(ownersLabel(attribution)) };
}

function annotated(object: KubeObject, remarks: Remark[]): string {
  if (remarks.length === 0) return printYaml(object);
  const { text, manifest } = printed(object);
  if (!manifest) return text;
  const index = lineIndex(text);
  const byLine = new Map(
    remarks.map((remark) => [index.positionAt(manifest.locate(remark.pointer).anchor.start).line, remark.text]),
  );
  return text
    .split('\n')
    .map((line, number) => (byLine.has(number) ? `${line}  # ${byLine.get(number) ?? ''}` : line))
    .join('\n');
}
