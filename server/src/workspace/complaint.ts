import { truncate } from '../core/text/phrases';

const hidden = '(hidden)';

/** What Go programs quote from their input: whole objects and patches, and the start of a mistyped scalar. */
const dumps = /(?:\bmap\[|[&[]*\{\s*["{\\]|\[patch: |\bapiVersion: |\b(?:stringData|data):\s)[^]*|(?<=!!\w+ )`[^`]*`/g;

/** A renderer's error output as one line, without warnings, quoted input or any of the given values. */
export function safeComplaint(complaint: string, secrets: Iterable<string>): string {
  let text = complaint.slice(Math.max(0, complaint.search(/^error:/im))).slice(0, 100_000);
  const spellings = [...new Set(secrets)].flatMap((secret) => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    Buffer.from(secret).toString('base64'),
  ]);
  for (const secret of spellings.filter((one) => one && text.includes(one)).sort((a, b) => b.length - a.length))
    text = hide(text, secret);
  const line = text
    .replace(dumps, hidden)
    .replace(/^error: |^Use --debug flag.*|^# Warning.*/gim, '')
    .replace(/\s+/g, ' ');
  return truncate(line.trim(), 600);
}

/** Every value in YAML, JSON or `KEY=value` text, found line by line so that broken text gives them up too. */
export function valuesIn(text: string): string[] {
  return text.split(/\r?\n/).flatMap((line) => {
    const value = line.replace(/^[\s-]*(["']?[\w./-]+["']?(:(\s+|$)|=))?/, '').trim();
    const pieces = /^[[{]/.test(value) ? value.replace(/["']?[\w./-]{1,253}["']?:/g, ',').split(/[,[\]{}]/) : [];
    const spellings = [value, value.replace(/\s#.*/, ''), ...pieces];
    return spellings.map((one) => one.trim().replace(/^["'*&!]|["'],?$/g, '')).filter((one) => /[^\s|>+-]/.test(one));
  });
}

/** A value that is only part of a word, a path or a line number there is left, so that the message stays readable. */
function hide(text: string, secret: string): string {
  return text.replaceAll(secret, (_, at: number) => {
    const before = text.slice(Math.max(0, at - 6), at);
    const after = text.slice(at + secret.length, at + secret.length + 2);
    const isFragment = /[\w/.]$|(\.\w+:|\d:|line )$/.test(before) || /^([\w/]|\.\w)/.test(after);
    return isFragment && (secret.length < 8 || /^[a-z-]+$/.test(secret)) ? secret : hidden;
  });
}
