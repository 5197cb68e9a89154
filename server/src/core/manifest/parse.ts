import { type Pausable, withoutPause } from '../pausable';
import { parseLongList } from './long-list';
import { parsingWhole } from './parse-whole';
import type { Node } from './tree';
import type { YamlError } from './yaml-error';

/** One document, as kubectl reads it. */
export function parseYaml(text: string, isJson = false): Node | YamlError {
  return withoutPause(parsingYaml(text, isJson));
}

export function* parsingYaml(text: string, isJson: boolean): Pausable<Node | YamlError> {
  return parseLongList(text, isJson) ?? (yield* parsingWhole(text, isJson));
}
