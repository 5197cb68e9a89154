import type { Json } from '../json';

const syntax = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d+))?$/;
const decimalSuffixes = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const binarySuffixes = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const nanosPerUnit = 10n ** 9n;
const largestBinary = (2n ** 63n - 1n) * nanosPerUnit;
/** Far beyond any real quantity, and small enough for exact arithmetic to be instant. */
const mostDigits = 400;

/**
 * A quantity as the API server writes it: `1024Mi` as `1Gi`, `0.5` as `500m`. None if it is not a quantity.
 * @param precision Resource lists round up to thousandths; other quantities to billionths.
 */
export function canonicalQuantity(value: Json, precision: 'nano' | 'milli' = 'nano'): string | undefined {
  const parsed = parse(value);
  if (!parsed) return undefined;
  const { text, sign, whole, fraction, binary, binarySteps, exponent, shift } = parsed;
  let { nanos } = parsed;
  if (precision === 'milli') nanos = divideUp(nanos, 10n ** 6n) * 10n ** 6n;
  if (nanos === 0n) return '0';

  // The server keeps the text of a quantity that looks canonical to it, even with a plus or leading zeros.
  const significant = (whole.replace(/^0+/, '') || '0') + fraction;
  const scale = shift - 9;
  const looksCanonical = binary
    ? !fraction && significant.length + 3 * binarySteps <= 14 && BigInt(significant) % 8n !== 0n
    : scale >= (precision === 'milli' ? -3 : -9) &&
      scale % 3 === 0 &&
      significant.length <= 18 &&
      !/^0|000$/.test(significant);
  if (looksCanonical) return text;

  const isBinary = binary !== undefined && nanos >= 1024n * nanosPerUnit && nanos % nanosPerUnit === 0n;
  return (sign === '-' ? '-' : '') + (isBinary ? inBinary(nanos) : inDecimal(nanos, exponent !== undefined));
}

/** The sign of `a - b`. None unless both are quantities. */
export function compareQuantities(a: Json | undefined, b: Json | undefined): -1 | 0 | 1 | undefined {
  const [left, right] = [a, b].map((value) => {
    const parsed = parse(value);
    return parsed && (parsed.sign === '-' ? -parsed.nanos : parsed.nanos);
  });
  if (left === undefined || right === undefined) return undefined;
  if (left === right) return 0;
  return left < right ? -1 : 1;
}

function parse(value: Json | undefined) {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const text = String(value).trim();
  const match = text && text.length <= mostDigits && syntax.exec(text);
  if (!match) return undefined;
  const [, sign, whole = '', fraction = '', binary, decimal = '', exponent] = match;
  const power = exponent === undefined ? 3 * decimalSuffixes.indexOf(decimal) - 9 : Number(exponent);
  if (Math.abs(power) > mostDigits) return undefined;

  const binarySteps = binary ? binarySuffixes.indexOf(`${binary}i`) : 0;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(binarySteps);
  const shift = power - fraction.length + 9;
  const exact = shift >= 0 ? digits * 10n ** BigInt(shift) : divideUp(digits, 10n ** BigInt(-shift));
  const nanos = binary && exact > largestBinary ? largestBinary : exact;
  return { text, sign, whole, fraction, binary, binarySteps, exponent, shift, nanos };
}

function inBinary(nanos: bigint): string {
  const [mantissa, steps] = factorOut(nanos / nanosPerUnit, 1024n);
  return `${mantissa}${binarySuffixes[steps] ?? ''}`;
}

function inDecimal(nanos: bigint, withExponent: boolean): string {
  const [mantissa, steps] = factorOut(nanos, 1000n);
  const exponent = steps === 3 ? '' : `e${3 * steps - 9}`;
  return `${mantissa}${withExponent ? exponent : (decimalSuffixes[steps] ?? '')}`;
}

function factorOut(amount: bigint, base: bigint): [mantissa: string, steps: number] {
  let steps = 0;
  for (; amount % base === 0n; steps++) amount /= base;
  return [String(amount), steps];
}

function divideUp(amount: bigint, divisor: bigint): bigint {
  return (amount + divisor - 1n) / divisor;
}
