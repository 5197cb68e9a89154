import { equal, isMap, type Json, type JsonObject, listAt, stringAt } from '../../json';
import { countOf, truncate } from '../../text/phrases';
import { Undecided } from '../budget';
import { formatNamed } from '../notations/formats';
import { type Context, shown } from './context';

export interface Complaint {
  message: string;
  /** After such a fault, the server evaluates no CEL rule. */
  blocksRules?: boolean;
}

/** One keyword's verdict on one value. May throw Undecided. */
type Constraint = (value: Json, schema: JsonObject, context: Context) => Complaint | undefined;

/** The keywords that look at a value by itself. Types, required fields and list keys are the merge's business. */
export const constraints: ReadonlyMap<string, Constraint> = new Map(
  Object.entries<Constraint>({
    enum: checkEnum,
    pattern: checkPattern,
    format: checkFormat,
    multipleOf: checkMultiple,
    minimum: bound('minimum', 'exclusiveMinimum', -1),
    maximum: bound('maximum', 'exclusiveMaximum', 1),
    ...sizes('Length', 'character', (value) => (typeof value === 'string' ? Array.from(value).length : undefined)),
    ...sizes('Items', 'item', (value) => (Array.isArray(value) ? value.length : undefined)),
    ...sizes('Properties', 'key', (value) => (isMap(value) ? Object.keys(value).length : undefined)),
  }),
);

const mostChoicesShown = 12;

function checkEnum(value: Json, schema: JsonObject, context: Context): Complaint | undefined {
  const allowed = listAt(schema, 'enum');
  // The server refuses null even where the list has it.
  if (allowed.length === 0 || (value !== null && allowed.some((each) => equal(each, value)))) return undefined;
  // It converts a number to each choice's type first: 1.5 to 1, and 65 to "A".
  const converted = typeof value === 'number' ? [Math.trunc(value), String.fromCharCode(value)] : [];
  if (converted.some((each) => allowed.includes(each))) throw new Undecided();
  const choices = allowed.filter((each) => each !== null).map((each) => stringAt(each) || JSON.stringify(each));
  const rest = choices.length > mostChoicesShown ? ` and ${choices.length - mostChoicesShown} more` : '';
  const message = `${shown(value, context)} is not one of ${choices.slice(0, mostChoicesShown).join(', ')}${rest}`;
  return { message, blocksRules: true };
}

function checkPattern(value: Json, { pattern }: JsonObject, context: Context): Complaint | undefined {
  if (typeof value !== 'string' || typeof pattern !== 'string') return undefined;
  if (!context.patterns) throw new Undecided();
  if (context.patterns.matches(pattern, value, context.budget)) return undefined;
  return { message: `${shown(value, context)} does not match ${truncate(pattern, 200)}` };
}

function checkFormat(value: Json, schema: JsonObject, context: Context): Complaint | undefined {
  // Up to 1.34, the server ignores the formats of numbers, and the newest of strings.
  const mayBeLater = (context.minor ?? Infinity) > 34;
  const overflows = schema.format === 'int32' && typeof value === 'number' && value !== (value | 0);
  if (overflows && mayBeLater) throw new Undecided();
  const format = formatNamed(stringAt(schema, 'format') ?? '');
  if (typeof value !== 'string' || !format || format.test(value)) return undefined;
  if (format.isNew && mayBeLater) throw new Undecided();
  if (format.isNew) return undefined;
  return { message: `${shown(value, context)} is not ${format.noun}`, blocksRules: true };
}

function checkMultiple(value: Json, { multipleOf: factor }: JsonObject, context: Context): Complaint | undefined {
  if (typeof value !== 'number' || typeof factor !== 'number') return undefined;
  if (Number.isInteger(value) && !(Number.isSafeInteger(value) && Number.isInteger(factor))) throw new Undecided();
  const times = value / factor;
  if (Number.isInteger(times)) return undefined;
  // The server forgives a fraction some rounding.
  const isClose = Math.abs(times - Math.round(times)) <= 1e-8 * Math.abs(times);
  if (isClose && !Number.isInteger(value)) throw new Undecided();
  return { message: `${shown(value, context)} is not a multiple of ${factor}` };
}

/** @param side The sign of a value's distance from the limit when it is beyond it. */
function bound(keyword: string, exclusion: string, side: 1 | -1): Constraint {
  return (value, schema, context) => {
    const limit = schema[keyword];
    if (typeof value !== 'number' || typeof limit !== 'number') return undefined;
    const isExclusive = schema[exclusion] === true;
    const breaks = (edge: number): boolean => Math.sign(value - edge) === side || (isExclusive && value === edge);
    // For a whole number, some versions drop the limit's fraction.
    if (Number.isInteger(value) && breaks(limit) !== breaks(Math.trunc(limit))) throw new Undecided();
    if (!breaks(limit)) return undefined;
    const [inclusive, exclusive] = side > 0 ? ['at most', 'less than'] : ['at least', 'more than'];
    return { message: `must be ${isExclusive ? exclusive : inclusive} ${limit}, and ${shown(value, context)} is not` };
  };
}

function sizes(suffix: string, noun: string, sizeOf: (value: Json) => number | undefined): Record<string, Constraint> {
  return {
    [`min${suffix}`]: (value, schema) => {
      const [size, least] = [sizeOf(value), schema[`min${suffix}`]];
      if (size === undefined || typeof least !== 'number' || size >= least) return undefined;
      return { message: `has ${countOf(size, noun)}, and needs at least ${least}` };
    },
    [`max${suffix}`]: (value, schema) => {
      const [size, most] = [sizeOf(value), schema[`max${suffix}`]];
      if (size === undefined || typeof most !== 'number' || size <= most) return undefined;
      return { message: `has ${countOf(size, noun)}, and may have at most ${most}`, blocksRules: true };
    },
  };
}
