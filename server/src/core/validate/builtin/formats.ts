import { compareQuantities } from '../../apply/quantity';
import type { Json } from '../../json';
import { listOf } from '../../text/phrases';
import { all, breach, fields, keys, must, type Rule } from './rule';

// No message here quotes the value, which the user has before them, and which may be secret.

const word = '[a-z0-9](?:[-a-z0-9]*[a-z0-9])?';
const subdomainSyntax = new RegExp(`^${word}(?:\\.${word})*$`);
const labelNameSyntax = /^[A-Za-z0-9](?:[-\w.]*[A-Za-z0-9])?$/;
const ends = 'and start and end with a letter or digit';

export function text(syntax: RegExp, longest: number, message: string): Rule {
  return (value) => {
    if (typeof value !== 'string') return [];
    if (value.length > longest) return [breach([], `has ${value.length} characters, and may have ${longest}`)];
    return syntax.test(value) ? [] : [breach([], message)];
  };
}

export const dnsLabel: Rule = text(
  new RegExp(`^${word}$`),
  63,
  `may hold only lower-case letters, digits and "-", ${ends}`,
);

export const dnsSubdomain: Rule = text(
  subdomainSyntax,
  253,
  `may hold only lower-case letters, digits, "-" and ".", ${ends}`,
);

export const host: Rule = (value, write) =>
  dnsSubdomain(typeof value === 'string' ? value.replace(/^\*\./, '') : value, write);

export const configKey: Rule = text(
  /^(?!\.$|\.\.)[-\w.]+$/,
  253,
  'is no valid key: a key may hold only letters, digits, "-", "_" and "."',
);

export const labelValue: Rule = text(
  new RegExp(`^$|${labelNameSyntax.source}`),
  63,
  `may hold only letters, digits, "-", "_" and ".", ${ends}`,
);

export const qualifiedName: Rule = must((value) => {
  if (typeof value !== 'string') return true;
  const [name = '', prefix, ...more] = value.split('/').reverse();
  const hasGoodPrefix = prefix === undefined || (prefix.length <= 253 && subdomainSyntax.test(prefix));
  return more.length === 0 && hasGoodPrefix && name.length <= 63 && labelNameSyntax.test(name);
}, 'must be a name of up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end, after an optional "domain/"');

export const labels: Rule = all(keys(qualifiedName), fields({ '*': labelValue }));

export function range(least: number, most = Infinity): Rule {
  const message = most === Infinity ? `must be at least ${least}` : `must be from ${least} to ${most}`;
  return must((value) => typeof value !== 'number' || (value >= least && value <= most), message);
}

export const notNegative: Rule = range(0);
export const positive: Rule = range(1);
export const portNumber: Rule = range(1, 65535);
export const userId: Rule = range(0, 2 ** 31 - 1);
export const fileMode: Rule = must(
  (value) => typeof value !== 'number' || (value >= 0 && value <= 0o777),
  'must be from 0 to 0777, which is 511 in decimal',
);

export const portName: Rule = text(
  /^(?=.*[a-z])[a-z0-9]+(?:-[a-z0-9]+)*$/,
  15,
  'is no valid port name: that has lower-case letters, digits and single "-" between them, and at least one letter',
);

export const port: Rule = (value, write) =>
  typeof value === 'string' && /^\d+$/.test(value)
    ? [breach([], 'is a number in quotes, which is taken for a port name')]
    : all(portNumber, portName)(value, write);

export const countOrPercent: Rule = all(
  notNegative,
  text(/^\d+%$/, Infinity, 'must be a number without quotes, or a percentage'),
);

export const countOrShare: Rule = all(
  countOrPercent,
  must((value) => typeof value !== 'string' || !(parseInt(value) > 100), 'may not be more than 100%'),
);

export const amount: Rule = must((value) => compareQuantities(value, 0) !== -1, 'may not be negative');

export const positiveAmount: Rule = must((value) => (compareQuantities(value, 0) ?? 1) === 1, 'must be more than 0');

export const relativePath: Rule = must(
  (value) => typeof value !== 'string' || !(value.startsWith('/') || value.split('/').includes('..')),
  'must be a relative path, without ".."',
);

export function among(...allowed: readonly Json[]): Rule {
  const names = allowed.filter((each) => each !== '').map(String);
  return must((value) => allowed.includes(value), `must be ${listOf(names, 12).replace(/ and (?!.* and )/, ' or ')}`);
}
