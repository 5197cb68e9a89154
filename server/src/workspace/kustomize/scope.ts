import { isMap } from '../../core/json';
import { isList } from '../../core/manifest/recognize';
import type { Cursor } from '../cursor';
import type { Kustomization, Reference } from './kustomization';
import type { Sources } from './sources';

/** What the names in one kustomization stand for. */
export class Scope {
  private readonly references: ReadonlyMap<string | undefined, Reference>;

  constructor(
    readonly kustomization: Kustomization,
    readonly sources: Sources,
  ) {
    this.references = new Map(kustomization.references.map((reference) => [reference.name, reference]));
  }

  fileNamed(name: string | undefined): string | undefined {
    const reference = this.references.get(name);
    return reference?.kind === 'file' ? reference.path : undefined;
  }

  filesAt(entries: readonly (Cursor | undefined)[]): string[] {
    return entries.flatMap((entry) => this.fileNamed(entry?.string) ?? []);
  }

  kustomizationAt(entry: Cursor): Kustomization | undefined {
    const reference = this.references.get(entry.string);
    return reference?.kind === 'folder' ? this.sources.tree.byFolder.get(reference.path) : undefined;
  }

  /** The documents in the file that an entry names, or in the entry itself. */
  documentsAt(entry: Cursor | undefined): readonly Cursor[] {
    const file = this.fileNamed(entry?.string);
    return file === undefined ? (entry?.embedded() ?? []) : this.sources.at(file).documents;
  }
}

/** With the items of each `List` in its place. */
export function unlisted(documents: readonly Cursor[]): Cursor[] {
  return documents.flatMap((document) =>
    isMap(document.value) && isList(document.value) ? unlisted(document.items('items')) : document,
  );
}
