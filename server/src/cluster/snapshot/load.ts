import { stat } from 'node:fs/promises';
import { Failure, messageOf } from '../../core/failure';
import { listAt } from '../../core/json';
import { entryOf } from '../../core/maps';
import type { ObjectId } from '../../core/object';
import { shellCommand } from '../../core/text/escape';
import { mentionsObjects, readDump } from './dump';
import { Shelf } from './shelf';

export function dumpCommand(kinds = 'KINDS'): string {
  return shellCommand('kubectl', 'get', kinds, '-o', 'json', '--show-managed-fields');
}

export class Shelves extends Map<string, Shelf> {
  of({ apiVersion, kind }: Pick<ObjectId, 'apiVersion' | 'kind'>): Shelf | undefined {
    return this.get(`${apiVersion} ${kind}`);
  }
}

/** Every object in a file, or in the YAML and JSON files under a folder. */
export async function loadShelves(path: string): Promise<Shelves> {
  const shelves = new Shelves();
  for (const file of await filesAt(path)) {
    const origin = { file, hasManagedFields: false };
    try {
      await readDump(file, (object) => {
        const { apiVersion, kind } = object;
        origin.hasManagedFields ||= listAt(object, 'metadata', 'managedFields').length > 0;
        entryOf(shelves, `${apiVersion} ${kind}`, () => new Shelf(apiVersion, kind)).add(object, origin);
      });
    } catch (error) {
      // A support bundle holds other files too. But a broken dump would make its objects look absent.
      if (file === path || !(error instanceof SyntaxError) || (await mentionsObjects(file)))
        throw unreadable(file, error);
    }
  }
  if (shelves.size === 0)
    throw new Failure('snapshot', `The snapshot ${path} holds no Kubernetes objects. Make one with: ${dumpCommand()}`);
  return shelves;
}

async function filesAt(path: string): Promise<string[]> {
  try {
    if (!(await stat(path)).isDirectory()) return [path];
    const { glob } = await import('tinyglobby');
    return (await glob('**/*.{yaml,yml,json}', { cwd: path, absolute: true, caseSensitiveMatch: false })).sort();
  } catch (error) {
    throw unreadable(path, error);
  }
}

function unreadable(file: string, error: unknown): Failure {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT') return new Failure('snapshot', `There is no snapshot at ${file}. Check the path.`);
  const advice = code ? 'Check its permissions.' : `Dump it again with: ${dumpCommand()}`;
  return new Failure('snapshot', `The snapshot ${file} cannot be read: ${code ?? messageOf(error)}. ${advice}`);
}
