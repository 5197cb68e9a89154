import ipaddr from 'ipaddr.js';
import { stringAt } from '../../json';
import { must, type Rule } from './rule';

// Older servers take odd spellings, such as leading zeros. So these refuse only what is no address at all.

export function isDottedAddress(text: string): boolean {
  return ipaddr.IPv4.isValidFourPartDecimal(text.replace(/\b0+(?=\d)/g, ''));
}

function bitsOf(text: string): number | undefined {
  if (isDottedAddress(text)) return 32;
  return ipaddr.IPv6.isValid(text) ? 128 : undefined;
}

export const address: Rule = must((value) => bitsOf(stringAt(value) ?? '') !== undefined, 'must be an IP address');

export const addressRange: Rule = must((value) => {
  const [network = '', length = ''] = stringAt(value)?.trim().split('/') ?? [];
  return /^\d+$/.test(length) && Number(length) <= (bitsOf(network) ?? -1);
}, 'must be a range of addresses, such as 10.0.0.0/8');
