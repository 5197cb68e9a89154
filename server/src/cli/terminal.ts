import { fstatSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createColors } from 'picocolors';
import type { ObjectId } from '../core/object';
import { plainText } from '../core/text/escape';

export const exitStatus = { clean: 0, findings: 1, unchecked: 2 } as const;

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;

export const colours: ReturnType<typeof createColors> = createColors(
  !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY && TERM !== 'dumb'),
);

export function print(...lines: string[]): void {
  printAll(lines);
}

export function printAll(lines: readonly string[]): void {
  if (lines.length > 0) write(`${lines.join('\n')}\n`);
}

/** To a file, Node's stream does not notice a write that was cut short, as when the disk fills up. */
function write(text: string): void {
  try {
    if (fstatSync(process.stdout.fd).isFile()) writeFileSync(process.stdout.fd, text);
    else process.stdout.write(text);
  } catch (error) {
    process.stdout.emit('error', error);
  }
}

export function printJson(value: unknown): void {
  // JSON.stringify leaves C1 and bidirectional controls raw, which a terminal would act on.
  print(JSON.stringify(value, undefined, 2).split('\n').map(plainText).join('\n'));
}

/** A path as the user would type it from here. */
export function displayPath(file: string): string {
  const relative = path.isAbsolute(file) ? path.relative(process.cwd(), file) : file;
  return relative.startsWith(`..${path.sep}..`) ? file : relative || '.';
}

/** A path as CI systems want it: from the root of the checkout, with forward slashes. */
export function repositoryPath(displayed: string): string {
  const relative = path.relative(process.env.GITHUB_WORKSPACE || '.', displayed) || '.';
  return relative.split(path.sep).join('/');
}

/** A line of a file, safe to print. */
export function sourceText(text: string): string {
  return plainText(text.replaceAll('\t', '  '));
}

/** Terminal cells: two for East Asian scripts and emoji. */
export function widthOf(text: string): number {
  return text.replace(/[\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}]/gu, '  ').length;
}

/** `Deployment shop/web`. */
export function objectLabel({ kind, namespace, name }: ObjectId): string {
  return plainText(`${kind} ${namespace ? `${namespace}/` : ''}${name}`).trimEnd();
}
