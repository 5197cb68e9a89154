/** "a, b and c"; beyond `most`, "a, b and 3 more". Intl.ListFormat would add 17 ms to every start. */
export function listOf(items: readonly string[], most = Infinity): string {
  const shown = items.length <= most ? items : [...items.slice(0, most), `${items.length - most} more`];
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.slice(-1).join('')}`;
}

export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** "40 s", "5 min", "3 h", "12 days". */
export function duration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 2 * 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 2 * 86400) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86400)} days`;
}

/** The time since a Kubernetes timestamp, if it is one. */
export function ageOf(timestamp: string | undefined, now: number): string | undefined {
  const then = Date.parse(timestamp ?? '');
  return Number.isNaN(then) ? undefined : duration(now - then);
}

export function truncate(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/\p{Surrogate}$/u, '')}…`;
}
