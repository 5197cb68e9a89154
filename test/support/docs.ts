import { readFileSync } from 'node:fs';
import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { projectRoot } from './programs';

/** The fenced blocks of one language in a page under docs/, so that a test runs what the reader copies. */
export function codeBlocks(page: string, language: string): string[] {
  const tokens = new MarkdownIt().parse(readFileSync(path.join(projectRoot, 'docs', page), 'utf8'), {});
  return tokens.filter(({ type, info }) => type === 'fence' && info === language).map(({ content }) => content);
}
