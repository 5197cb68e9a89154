import {
  formatAddress,
  type IpAddress,
  isWithin,
  masked,
  type Network,
  parseAddress,
  parseNetwork,
} from '../../notations/addresses';
import type { Functions } from '../run';
import { decided, Opaque, SureError } from '../values';

export class Ip extends Opaque {
  constructor(readonly address: IpAddress) {
    super();
  }

  get identity(): string {
    return formatAddress(this.address);
  }
}

export class Cidr extends Opaque {
  constructor(readonly network: Network) {
    super();
  }

  get identity(): string {
    return `${formatAddress(this.network.address)}/${this.network.prefix}`;
  }
}

function among(...ranges: string[]): (ip: Ip) => boolean {
  const parsed = ranges.map((range) => decided(parseNetwork(range, 'strict')));
  return ({ address }) => parsed.some((network) => isWithin(address, network));
}

const isUnspecified = among('0.0.0.0/32', '::/128');
const isLoopback = among('127.0.0.0/8', '::1/128');
const isLinkLocal = among('169.254.0.0/16', 'fe80::/10');
const isForMany = among('224.0.0.0/4', '255.255.255.255/32', 'ff00::/8');
const isV4InV6 = among('::ffff:0:0/96');

export const networks: Functions = {
  'isIP(string)': (text: string) => parseIp(text) !== undefined,
  'ip(string)': toIp,
  'ip_isCanonical(string)': (text: string) => toIp(text).identity === text,
  'Ip.family()': ({ address }: Ip) => (address.bits === 32 ? 4n : 6n),
  'Ip.isUnspecified()': isUnspecified,
  'Ip.isLoopback()': isLoopback,
  'Ip.isLinkLocalUnicast()': isLinkLocal,
  'Ip.isLinkLocalMulticast()': ({ address: { bits, value } }: Ip) =>
    bits === 32 ? value >> 8n === 0xe00000n : ((value >> 112n) & 0xff0fn) === 0xff02n,
  'Ip.isGlobalUnicast()': (ip: Ip) => ![isUnspecified, isLoopback, isLinkLocal, isForMany].some((test) => test(ip)),
  'isCIDR(string)': (text: string) => parseCidr(text) !== undefined,
  'cidr(string)': toCidr,
  'Cidr.ip()': ({ network }: Cidr) => new Ip(network.address),
  'Cidr.prefixLength()': ({ network }: Cidr) => BigInt(network.prefix),
  'Cidr.masked()': ({ network: { address, prefix } }: Cidr) => new Cidr({ address: masked(address, prefix), prefix }),
  'Cidr.containsIP(Ip)': ({ network }: Cidr, { address }: Ip) => isWithin(address, network),
  'Cidr.containsIP(string)': ({ network }: Cidr, text: string) => isWithin(toIp(text).address, network),
  'Cidr.containsCIDR(Cidr)': containsCidr,
  'Cidr.containsCIDR(string)': (outer: Cidr, text: string) => containsCidr(outer, toCidr(text)),
};

function containsCidr({ network: outer }: Cidr, { network: inner }: Cidr): boolean {
  return outer.prefix <= inner.prefix && isWithin(inner.address, outer);
}

function parseIp(text: string): Ip | undefined {
  const address = parseAddress(text, 'strict');
  return address && !isV4InV6(new Ip(address)) ? new Ip(address) : undefined;
}

function parseCidr(text: string): Cidr | undefined {
  const network = parseNetwork(text, 'strict');
  return network && !isV4InV6(new Ip(network.address)) ? new Cidr(network) : undefined;
}

function toIp(text: string): Ip {
  const ip = parseIp(text);
  if (!ip) throw new SureError('a value is not an IP address');
  return ip;
}

function toCidr(text: string): Cidr {
  const cidr = parseCidr(text);
  if (!cidr) throw new SureError('a value is not a network, such as 10.0.0.0/8');
  return cidr;
}
