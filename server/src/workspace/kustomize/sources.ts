import { createHash } from 'node:crypto';
import pLimit from 'p-limit';
import { decodeText } from '../../core/manifest/decode';
import { Cache, type Inputs } from '../../core/revisions';
import type { FileReader } from '../files';
import type { Amendment } from './amendment';
import { KustomizationReader, type Reference } from './kustomization';
import { SourceFile } from './source-file';
import { readTree, type Tree } from './tree';

interface Content {
  file: SourceFile;
  /** Of the bytes that kustomize gets, which need not be text. */
  digest: string;
  isUnsaved: boolean;
}

const openFilesAtOnce = 32;

/** All that one render of an overlay reads, as it was at one moment. */
export class Sources {
  constructor(
    readonly tree: Tree,
    private readonly contents: ReadonlyMap<string, Content>,
    /** Keeps the contents in their cache. */
    readonly inputs: Inputs,
  ) {}

  /** Empty for a file that cannot be read: rendering reports that. */
  at(file: string): SourceFile {
    return this.contents.get(file)?.file ?? new SourceFile(file, '');
  }

  has(file: string): boolean {
    return this.contents.has(file);
  }

  unsavedText(file: string): string | undefined {
    const content = this.contents.get(file);
    return content?.isUnsaved ? content.file.source.text : undefined;
  }

  /** Whether kustomize needs a copy of the files. */
  get differsFromDisk(): boolean {
    return this.tree.top.amendment !== undefined || [...this.contents.values()].some(({ isUnsaved }) => isUnsaved);
  }

  get remote(): Reference | undefined {
    return this.tree.references.find(({ kind }) => kind === 'remote');
  }

  changedSince(earlier: Sources): string[] {
    return this.tree.files.filter((file) => this.contents.get(file)?.digest !== earlier.contents.get(file)?.digest);
  }

  isSameAs(other: Sources): boolean {
    return this.tree.shape === other.tree.shape && this.changedSince(other).length === 0;
  }
}

/** Reads only the files that have changed. All of its readers must show the same files. */
export class SourceReader {
  private readonly trees = new Cache<Promise<Tree>>();
  private readonly contents = new Cache<Promise<Content>>();
  private readonly reading = pLimit(openFilesAtOnce);

  async read(folder: string, files: FileReader, amendment?: Amendment): Promise<Sources> {
    const tree = await this.trees.get(folder + (amendment?.stamp ?? ''), files.inputs, (own) => {
      const reader = files.notingIn(own);
      const open = async (file: string) => (await this.contentOf(file, reader)).file;
      return readTree(folder, new KustomizationReader(reader, open), amendment);
    });
    const contents = await Promise.all(tree.files.map((file) => this.contentOf(file, files)));
    return new Sources(tree, new Map(contents.map((content) => [content.file.source.file, content])), files.inputs);
  }

  private contentOf(file: string, files: FileReader): Promise<Content> {
    return this.contents.get(file, files.inputs, async (own, outdated) => {
      const { text, digest, isUnsaved } = await this.reading(() => readContent(file, files.notingIn(own)));
      const before = (await outdated)?.file;
      return { file: before?.source.text === text ? before : new SourceFile(file, text, before), digest, isUnsaved };
    });
  }
}

async function readContent(file: string, files: FileReader): Promise<Omit<Content, 'file'> & { text: string }> {
  if (!(await files.isFile(file))) return { text: '', digest: 'absent', isUnsaved: false };
  const unsaved = await files.unsavedText(file);
  if (unsaved !== undefined) return { text: unsaved, digest: digestOf(unsaved), isUnsaved: true };
  const bytes = await files.savedBytes(file).catch(() => undefined);
  if (!bytes) return { text: '', digest: 'unreadable', isUnsaved: false };
  return { text: decodeText(bytes), digest: digestOf(bytes), isUnsaved: false };
}

function digestOf(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('base64');
}
