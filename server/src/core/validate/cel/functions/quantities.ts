import { canonicalQuantity } from '../../../apply/quantity';
import { Undecided } from '../../budget';
import type { Functions } from '../run';
import { decided, Opaque, SureError } from '../values';

const nanosPerUnit = 10n ** 9n;

export class Quantity extends Opaque {
  /** @param isPlain Written as a whole number of whole units. The server calls no other quantity an integer for sure. */
  constructor(
    readonly nanos: bigint,
    readonly isPlain: boolean,
  ) {
    super();
  }

  get identity(): string {
    return String(this.nanos);
  }
}

export const quantities: Functions = {
  'isQuantity(string)': (text: string) => parse(text) !== undefined,
  'quantity(string)'(text: string) {
    const quantity = parse(text);
    if (!quantity) throw new SureError('a value is not a quantity, such as 500m or 1Gi');
    return quantity;
  },
  'sign(Quantity)': ({ nanos }: Quantity) => signOf(nanos),
  'Quantity.compareTo(Quantity)': (a: Quantity, b: Quantity) => signOf(a.nanos - b.nanos),
  'Quantity.isGreaterThan(Quantity)': (a: Quantity, b: Quantity) => a.nanos > b.nanos,
  'Quantity.isLessThan(Quantity)': (a: Quantity, b: Quantity) => a.nanos < b.nanos,
  'Quantity.add(Quantity)': (a: Quantity, b: Quantity) => new Quantity(a.nanos + b.nanos, a.isPlain && b.isPlain),
  'Quantity.sub(Quantity)': (a: Quantity, b: Quantity) => new Quantity(a.nanos - b.nanos, a.isPlain && b.isPlain),
  'Quantity.add(int)': (a: Quantity, b: bigint) => new Quantity(a.nanos + b * nanosPerUnit, a.isPlain),
  'Quantity.sub(int)': (a: Quantity, b: bigint) => new Quantity(a.nanos - b * nanosPerUnit, a.isPlain),
  'Quantity.isInteger()': ({ nanos, isPlain }: Quantity) =>
    nanos % nanosPerUnit === 0n && decided(isPlain || undefined),
  'Quantity.asInteger()': wholeUnits,
  // A fraction would have to be rounded exactly as the server does it.
  'Quantity.asApproximateFloat()': (quantity: Quantity) => Number(wholeUnits(quantity)),
};

function wholeUnits({ nanos, isPlain }: Quantity): bigint {
  return decided(isPlain ? nanos / nanosPerUnit : undefined);
}

function signOf(amount: bigint): bigint {
  return BigInt(Math.sign(Number(amount)));
}

function parse(text: string): Quantity | undefined {
  if (text.length > 40 || /e[+-]?\d{3}/i.test(text)) throw new Undecided();
  const canonical = text === text.trim() ? canonicalQuantity(text) : undefined;
  if (canonical === undefined) return undefined;
  const syntax = /^([+-]?\d+)(?:\.(\d*))?(?:([KMGTPE])i|e([+-]?\d+)|([numkMGTPE]?))$/;
  const [, whole = '', fraction = '', binary, exponent, decimal = ''] = decided(syntax.exec(canonical) ?? undefined);
  const power = exponent ? Number(exponent) + 9 : 3 * 'num kMGTPE'.indexOf(decimal || ' ');
  const factor = 1024n ** BigInt(binary ? 'KMGTPE'.indexOf(binary) + 1 : 0);
  const nanos = (BigInt(whole + fraction) * factor * 10n ** BigInt(power)) / 10n ** BigInt(fraction.length);
  return new Quantity(nanos, /^-?(\d{1,15}|\d{1,5}(k|[MG]|[KMG]i))$/.test(text));
}
