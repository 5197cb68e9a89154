import { YamlError } from './yaml-error';

/** Each is far above real use: an API server takes no request over 3 MB. docs/files.md states them. */
export const limits = {
  fileMegabytes: 64,
  nesting: 200,
  /** In one document, or one item of a long list. A line has about seven. */
  tokens: 1_000_000,
  /** How many times its own length a document's aliases may add to it. */
  aliasGrowth: 100,
  aliasMegabytes: 16,
} as const;

export const maxFileSize = limits.fileMegabytes * 1024 * 1024;

export function nestedTooDeep(offset: number): YamlError {
  return new YamlError(`its nesting is past the limit of ${limits.nesting} levels`, offset, 'limit');
}
