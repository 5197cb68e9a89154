import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { projectRoot } from './programs';

/** The cases in one folder of test/scenarios, whose README describes their keys. */
export function scenarios(folder: string) {
  const dir = path.join(projectRoot, 'test/scenarios', folder);
  return readdirSync(dir).map((file) => ({
    name: path.parse(file).name,
    ...parse(readFileSync(path.join(dir, file), 'utf8')),
  }));
}
