import { parseLongList } from './long-list';
import { parseWhole } from './parse-whole';
import type { Node } from './tree';
import type { YamlError } from './yaml-error';

/** One document, as kubectl reads it. */
export function parseYaml(text: string, isJson = false): Node | YamlError {
  return parseLongList(text, isJson) ?? parseWhole(text, isJson);
}
