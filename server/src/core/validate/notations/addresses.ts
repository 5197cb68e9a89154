export interface IpAddress {
  bits: 32 | 128;
  value: bigint;
}

export interface Network {
  address: IpAddress;
  prefix: number;
}

/** `lenient` allows leading zeros, as a schema's formats do and CEL does not. */
type Strictness = 'strict' | 'lenient';

export function parseAddress(text: string, strictness: Strictness): IpAddress | undefined {
  const value = text.includes(':') ? parseV6(text, strictness) : parseV4(text, strictness);
  return value === undefined ? undefined : { bits: text.includes(':') ? 128 : 32, value };
}

export function parseNetwork(text: string, strictness: Strictness): Network | undefined {
  const [host = '', length = '', ...more] = text.split('/');
  const address = parseAddress(host, strictness);
  const prefix = decimal(length, strictness);
  return address && more.length === 0 && prefix <= address.bits ? { address, prefix } : undefined;
}

/** The address with all but its first `prefix` bits cleared. */
export function masked({ bits, value }: IpAddress, prefix: number): IpAddress {
  const rest = BigInt(bits - prefix);
  return { bits, value: (value >> rest) << rest };
}

export function isWithin(inner: IpAddress, { address, prefix }: Network): boolean {
  return inner.bits === address.bits && masked(inner, prefix).value === masked(address, prefix).value;
}

/** The one spelling that RFC 5952 recommends. */
export function formatAddress({ bits, value }: IpAddress): string {
  if (bits === 32) return [24n, 16n, 8n, 0n].map((shift) => (value >> shift) & 0xffn).join('.');
  const groups = value.toString(16).padStart(32, '0').match(/.{4}/g) ?? [];
  return new URL(`http://[${groups.join(':')}]`).hostname.slice(1, -1);
}

function parseV4(text: string, strictness: Strictness): bigint | undefined {
  const octets = text.split('.').map((part) => decimal(part, strictness));
  if (octets.length !== 4 || !octets.every((octet) => octet <= 255)) return undefined;
  return octets.reduce((value, octet) => (value << 8n) + BigInt(octet), 0n);
}

function parseV6(text: string, strictness: Strictness): bigint | undefined {
  const end = text.lastIndexOf(':') + 1;
  const hasV4 = text.includes('.', end);
  const v4 = hasV4 ? parseV4(text.slice(end), strictness) : 0n;
  const halves = (hasV4 ? `${text.slice(0, end)}0:0` : text).split('::');
  const [head = [], tail] = halves.map((half) => (half ? half.split(':') : []));
  const omitted = 8 - head.length - (tail?.length ?? 0);
  if (v4 === undefined || halves.length > 2 || (tail ? omitted < 1 : omitted !== 0)) return undefined;
  const groups = [...head, ...Array<string>(omitted).fill('0'), ...(tail ?? [])];
  const syntax = strictness === 'strict' ? /^[\da-f]{1,4}$/i : /^0*[\da-f]{1,4}$/i;
  if (!groups.every((group) => syntax.test(group))) return undefined;
  return groups.reduce((value, group) => (value << 16n) + BigInt(`0x${group}`), 0n) + v4;
}

/** NaN, which is within no bound, for anything but digits. */
function decimal(text: string, strictness: Strictness): number {
  return (strictness === 'strict' ? /^(0|[1-9]\d*)$/ : /^\d+$/).test(text) ? Number(text) : NaN;
}
