const second = 10n ** 9n;
const hour = 3600n * second;

/** In nanoseconds: Go's name for each unit, a word's beginning, and the other spellings that a schema's format takes. */
const units: [size: bigint, short: string[], stem: string][] = [
  [1n, ['ns'], 'nano'],
  [10n ** 3n, ['us', 'µs', 'μs'], 'micro'],
  [10n ** 6n, ['ms'], 'milli'],
  [second, ['s'], 'sec'],
  [60n * second, ['m'], 'min'],
  [hour, ['h', 'hr'], 'hour'],
  [24n * hour, ['d'], 'day'],
  [168n * hour, ['w', 'wk'], 'week'],
];

const goTerm = /(\d*)(?:\.(\d*))?(ns|[uµμ]s|ms|s|m|h)/gy;

/** Go's spelling, such as `1h30m` or `-1.5s`, in nanoseconds. */
export function parseGoDuration(text: string): bigint | undefined {
  const unsigned = text.replace(/^[+-]/, '');
  if (unsigned === '0') return 0n;
  const terms = [...unsigned.matchAll(goTerm)];
  if (terms.length === 0 || terms.map(([term]) => term).join('') !== unsigned) return undefined;
  let total = 0n;
  for (const [, whole = '', fraction = '', unit = ''] of terms) {
    if (!whole && !fraction) return undefined;
    total += (BigInt(whole + fraction) * (sizeOf(unit) ?? 0n)) / 10n ** BigInt(fraction.length);
  }
  if (total >= 2n ** 63n) return undefined;
  return text.startsWith('-') ? -total : total;
}

/** A schema's `duration` also takes any text with a term such as `3 days` in it. */
export function parseSchemaDuration(text: string): bigint | undefined {
  const exact = parseGoDuration(text);
  if (exact !== undefined) return exact;
  const terms = [...text.matchAll(/(?<!\d)(\d+)\s*([A-Za-zµ]+)/g)].flatMap(([, count = '', unit = '']) => {
    const size = sizeOf(unit.toLowerCase());
    return size ? [BigInt(count) * size] : [];
  });
  return terms.length > 0 ? terms.reduce((sum, term) => sum + term) : undefined;
}

function sizeOf(unit: string): bigint | undefined {
  return units.find(([, short, stem]) => short.includes(unit) || unit.startsWith(stem))?.[0];
}

export function isDate(text: string): boolean {
  const date = new Date(`${text}T00:00:00Z`);
  // JavaScript reads 30 February as a day in March.
  return /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(date.getTime()) && date.toISOString().startsWith(text);
}

export function isDateTime(text: string): boolean {
  const [date = '', time = ''] = text.toLowerCase().split('t');
  return isDate(date) && /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)$/.test(time);
}

/** Only a time in the usual spelling, and no finer than the millisecond that a Date can hold. */
export function parseTime(text: string): Date | undefined {
  const isUsual = isDateTime(text) && /^[\d-]+T[\d:]+(\.\d{1,3}0*)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$/.test(text);
  return isUsual ? new Date(text) : undefined;
}
