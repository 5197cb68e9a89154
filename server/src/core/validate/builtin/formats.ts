import { compareQuantities } from '../../apply/quantity';
import type { Json } from '../../json';
import { listOf } from '../../text/phrases';
import { isDnsLabel, isLabelValue, isQualifiedName, isSubdomain } from '../notations/names';
import { all, breach, fields, keys, must, type Rule } from './rule';

// No message here quotes the value, which the user has before them, and which may be secret.

const ends = 'and start and end with a letter or digit';

/** A text of at most `longest` characters, of some form. */
export function text(form: RegExp | ((text: string) => boolean), longest: number, message: string): Rule {
  return (value) => {
    if (typeof value !== 'string') return [];
    if (value.length > longest) return [breach([], `has ${value.length} characters, and may have ${longest}`)];
    return (form instanceof RegExp ? form.test(value) : form(value)) ? [] : [breach([], message)];
  };
}

export function atMostCharacters(longest: number): Rule {
  return text(() => true, longest, '');
}

export const dnsLabel: Rule = text(isDnsLabel, 63, `may hold only lower-case letters, digits and "-", ${ends}`);

export const dnsSubdomain: Rule = text(
  isSubdomain,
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

export const labelValue: Rule = text(isLabelValue, 63, `may hold only letters, digits, "-", "_" and ".", ${ends}`);

export const qualifiedName: Rule = text(
  isQualifiedName,
  Infinity,
  'must be a name of up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end, after an optional "domain/"',
);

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
