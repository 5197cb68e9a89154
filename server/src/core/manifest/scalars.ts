export type Primitive = null | boolean | number | string;

const spellings = (value: Primitive, words: string) => words.split(' ').map((word) => [word, value] as const);

const words = new Map<string, Primitive>([
  ...spellings(true, 'y Y yes Yes YES true True TRUE on On ON'),
  ...spellings(false, 'n N no No NO false False FALSE off Off OFF'),
  ...spellings(null, ' ~ null Null NULL'),
  ...spellings(NaN, '.nan .NaN .NAN'),
  ...spellings(Infinity, '.inf .Inf .INF +.inf +.Inf +.INF'),
  ...spellings(-Infinity, '-.inf -.Inf -.INF'),
]);

const integer = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i;
const float = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

/** What an unquoted scalar means to kubectl: YAML 1.1, without its dates and base-60 numbers. */
export function plainValue(source: string): Primitive {
  const word = source.length <= 5 ? words.get(source) : undefined;
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(source)) return source;
  if (source.startsWith('.') && /(?<!\d)_|_(?!\d)/.test(source)) return source;
  const digits = source.replaceAll('_', '');
  const number = integerValue(digits) ?? (float.test(digits) ? Number(digits) : NaN);
  return Number.isFinite(number) ? number + 0 : source;
}

/** Undefined where the text does not fit the tag. A tag that kubectl does not know leaves text. */
export function taggedValue(tag: string, text: string): Primitive | undefined {
  const type = /^tag:yaml\.org,2002:(.*)/.exec(tag)?.[1];
  const value = plainValue(text);
  if (type === 'null') return value === null ? null : undefined;
  if (type === 'bool') return typeof value === 'boolean' ? value : undefined;
  if (type === 'int') return integerValue(text.replaceAll('_', ''));
  if (type === 'float') return typeof value === 'number' ? value : undefined;
  return type === 'binary' ? fromBase64(text) : text;
}

function fromBase64(text: string): string | undefined {
  if (/[ \t]/.test(text) || text.replace(/[\r\n]/g, '').length % 4 > 0) return undefined;
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)));
  } catch {
    return undefined;
  }
}

/** The name that a key has once the document is JSON. */
export function keyName(source: string, value: boolean | number | string): string {
  if (typeof value !== 'number') return String(value);
  if (integer.test(source.replaceAll('_', ''))) return String(value);
  if (!Number.isFinite(value)) return source.toLowerCase().replace('+', '');
  return float32Text(value);
}

function integerValue(digits: string): number | undefined {
  const [, sign, body] = integer.exec(digits.replace(/^0b([-+])/, (_, sign: string) => `${sign}0b`)) ?? [];
  if (body === undefined) return undefined;
  const size = Number(body.replace(/^0(?=\d)/, '0o'));
  if (size > (sign ? 2 ** 63 : 2 ** 64)) return undefined;
  return sign === '-' ? 0 - size : size;
}

/** Go's shortest spelling of a 32-bit float. */
function float32Text(value: number): string {
  const target = Math.fround(value);
  if (!Number.isFinite(target)) return target > 0 ? '.inf' : '-.inf';
  let digits = 1;
  while (Math.fround(Number(target.toPrecision(digits))) !== target) digits++;
  const shortest = Number(target.toPrecision(digits));
  const exponent = Number(shortest.toExponential().split('e')[1]);
  return exponent < -4 || exponent >= 6 ? shortest.toExponential().replace(/(?<=e[-+])\d$/, '0$&') : String(shortest);
}
