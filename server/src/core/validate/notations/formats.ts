import { Undecided } from '../budget';
import { parseAddress, parseNetwork } from './addresses';
import { isDnsLabel, isSubdomain } from './names';
import { isDate, isDateTime, parseSchemaDuration } from './times';
import { parseUrl } from './urls';

export interface Format {
  /** Completes "is not …". */
  noun: string;
  /** May throw Undecided. */
  test(text: string): boolean;
  /** Kubernetes 1.34 knows it, but does not enforce it yet. */
  isNew?: boolean;
}

const like = (noun: string, syntax: RegExp): Format => ({ noun, test: (text) => syntax.test(text) });

function uuid(version = '', variant = String.raw`[\da-f]`): Format {
  const digits = (count: number): string => String.raw`[\da-f]{${count}}`;
  const groups = [digits(8), digits(4), version ? version + digits(3) : digits(4), variant + digits(3), digits(12)];
  return like(version ? `a version ${version} UUID` : 'a UUID', new RegExp(`^${groups.join('-?')}$`, 'i'));
}

const formats: Record<string, Format> = {
  bsonobjectid: like('24 hexadecimal digits', /^[\da-f]{24}$/i),
  byte: { noun: 'base64', test: (text) => text.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(text) },
  cidr: { noun: 'a network, such as 10.0.0.0/8', test: (text) => parseNetwork(text, 'lenient') !== undefined },
  creditcard: { noun: 'a card number', test: isCardNumber },
  date: { noun: 'a date, such as 2030-01-31', test: isDate },
  datetime: { noun: 'a time, such as 2030-01-31T12:00:00Z', test: isDateTime },
  duration: { noun: 'a duration, such as 1h30m', test: (text) => parseSchemaDuration(text) !== undefined },
  email: { noun: 'an email address', test: isEmail },
  hexcolor: like('a colour, such as #ff8800', /^#?([\da-f]{3}){1,2}$/i),
  hostname: { noun: 'a host name', test: isHostname },
  ipv4: { noun: 'an IPv4 address', test: (text) => text.includes('.') && !!parseAddress(text, 'lenient') },
  ipv6: { noun: 'an IPv6 address', test: isV6 },
  isbn: { noun: 'an ISBN', test: (text) => isIsbn10(text) || isIsbn13(text) },
  isbn10: { noun: 'an ISBN of 10 digits', test: isIsbn10 },
  isbn13: { noun: 'an ISBN of 13 digits', test: isIsbn13 },
  k8slongname: { noun: 'a lower-case DNS name', test: isSubdomain, isNew: true },
  k8sshortname: { noun: 'a lower-case DNS label', test: isDnsLabel, isNew: true },
  mac: { noun: 'a MAC address', test: isMac },
  rgbcolor: { noun: 'a colour, such as rgb(255, 136, 0)', test: isRgb },
  ssn: like('a social security number', /^\d{3}[- ]\d\d[- ]\d{4}$/),
  uri: { noun: 'an absolute URL or path', test: (text) => parseUrl(text) !== undefined },
  uuid: uuid(),
  uuid3: uuid('3'),
  uuid4: uuid('4', '[89ab]'),
  uuid5: uuid('5', '[89ab]'),
};

/** None for a format that the server ignores. */
export function formatNamed(name: string): Format | undefined {
  const key = name.replaceAll('-', '');
  return Object.hasOwn(formats, key) ? formats[key] : undefined;
}

function isV6(text: string): boolean {
  const isValid = text.includes(':') && parseAddress(text, 'lenient') !== undefined;
  // Leading zeros depend on the version of Go.
  if (isValid && !parseAddress(text, 'strict')) throw new Undecided();
  return isValid;
}

/** The full grammar, with display names, quoting and comments, is not followed. */
function isEmail(text: string): boolean {
  if (/^[\w+-]+(\.[\w+-]+)*@[\w-]+(\.[\w-]+)*$/.test(text)) return true;
  if (!text.includes('@') || /^[\w.+@-]*$/.test(text)) return false;
  throw new Undecided();
}

function isHostname(text: string): boolean {
  const labels = text.split('.');
  if (Buffer.byteLength(text) > 255 || labels.some((label) => Buffer.byteLength(label) > 63)) return false;
  // The server allows a name without dots only one dash, as its second character.
  if (labels.length === 1) return /^[\d\p{S}\p{L}]-?[\d\p{S}\p{L}]*$/u.test(text);
  const isLabel = (label: string): boolean => /^(?!-)[\d\p{S}\p{L}-]+(?<!-)$/u.test(label);
  return /^\p{L}{2,}$/u.test(labels.at(-1) ?? '') && labels.every(isLabel);
}

function isMac(text: string): boolean {
  const digits = text.replace(/[:.-]/g, '');
  if (![12, 16, 40].includes(digits.length) || /[^\da-f]/i.test(digits)) return false;
  // Later versions of Go take the bare digits.
  if (digits === text) throw new Undecided();
  return /^(\w\w(:\w\w)+|\w\w(-\w\w)+|\w{4}(\.\w{4})+)$/.test(text);
}

function isRgb(text: string): boolean {
  const parts = /^rgb\((.*)\)$/s.exec(text)?.[1]?.split(',') ?? [];
  return parts.length === 3 && parts.every((part) => /^\s*(0|[1-9]\d*)\s*$/.test(part) && Number(part) <= 255);
}

function isIsbn10(text: string): boolean {
  const digits = text.replace(/[\s-]/g, '');
  return /^\d{9}[\dX]$/.test(digits) && checksum(digits, (digit, i) => digit * (i + 1)) % 11 === 0;
}

function isIsbn13(text: string): boolean {
  const digits = text.replace(/[\s-]/g, '');
  return /^\d{13}$/.test(digits) && checksum(digits, (digit, i) => (i % 2 ? 3 * digit : digit)) % 10 === 0;
}

/** Which issuers the server knows is left open. */
function isCardNumber(text: string): boolean {
  const digits = text.replace(/\D/g, '');
  const doubled = (digit: number): number => (digit < 5 ? 2 * digit : 2 * digit - 9);
  const sum = checksum(digits, (digit, i) => ((digits.length - i) % 2 ? digit : doubled(digit)));
  if (digits.length < 13 || digits.length > 16 || sum % 10 !== 0) return false;
  throw new Undecided();
}

function checksum(digits: string, weigh: (digit: number, index: number) => number): number {
  return digits.split('').reduce((sum, digit, i) => sum + weigh(digit === 'X' ? 10 : Number(digit), i), 0);
}
