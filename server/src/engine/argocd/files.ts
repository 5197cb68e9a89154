import path from 'node:path';
import pLimit from 'p-limit';
import { configName, isHolder, mayDeclareHolder } from '../../core/tools/argocd/holders';
import { Failure } from '../../core/failure';
import type { ManifestFile } from '../../core/manifest/manifest';
import { readManifests } from '../../core/manifest/read';
import { findManifestFiles, readText, statOf, type Unsaved } from '../../workspace/files';
import { type Subject, subjectsOf } from '../../workspace/subject';

/** The Applications and argocd-cm among the user's files. It is called only for an object that Argo CD syncs. */
export type Declared = () => Promise<readonly Subject[]>;

/** Puts off a search until it is needed, and then makes it once. */
export function declaredBy(search: () => Promise<readonly Subject[]> | readonly Subject[]): Declared {
  let found: Promise<Subject[]> | undefined;
  // An object with a uid was dumped from a cluster, and is nobody's source.
  const isSource = ({ object }: Subject): boolean => isHolder(object) && !object.metadata.uid;
  return () => (found ??= Promise.resolve(search()).then((subjects) => subjects.filter(isSource)));
}

/** Finds the files of a workspace that may hold ignore rules. A later search reads only those that have changed. */
export class RuleFiles {
  private scanning?: Promise<Map<string, string>>;
  private seen = new Map<string, { stamp: string; text?: string }>();
  private parsed = new Map<string, ManifestFile>();

  constructor(private readonly roots: readonly string[]) {}

  /** Whether some result rests on this file, or would with this text. */
  dependsOn(file: string, text: string): boolean {
    return this.scanning !== undefined && (this.parsed.has(file) || mayDeclareHolder(text));
  }

  async subjects(unsaved: Unsaved): Promise<Subject[]> {
    const onDisk = await (this.scanning ??= this.scan());
    const isInside = (file: string): boolean => this.roots.some((root) => file.startsWith(root + path.sep));
    const texts = new Map([...onDisk, ...[...unsaved].filter(([file]) => isInside(file))]);
    const parsed = new Map<string, ManifestFile>();
    for (const [file, text] of texts) {
      const before = this.parsed.get(file);
      if (before?.text === text) parsed.set(file, before);
      else if (mayDeclareHolder(text)) parsed.set(file, readManifests(text, before));
    }
    this.parsed = parsed;
    return [...parsed].flatMap(([file, content]) => subjectsOf(file, content));
  }

  forget(): void {
    this.scanning = undefined;
  }

  private async scan(): Promise<Map<string, string>> {
    const files = (await Promise.all(this.roots.map((root) => findManifestFiles(root).catch(() => [])))).flat();
    const limit = pLimit(16);
    const look = async (file: string) => {
      const stats = await statOf(file);
      const stamp = [stats?.ctimeMs, stats?.size].join();
      const known = this.seen.get(file);
      if (known?.stamp === stamp) return [file, known] as const;
      const text = await readText(file).catch(() => '');
      return [file, { stamp, text: mayDeclareHolder(text) ? text : undefined }] as const;
    };
    const entries = await Promise.all(files.map((file) => limit(look, file)));
    this.seen = new Map(entries);
    return new Map(entries.flatMap(([file, { text }]) => (text ? [[file, text]] : [])));
  }
}

/** The Applications and argocd-cm in a file that the user has named. */
export async function readRuleFile(file: string): Promise<Subject[]> {
  const parsed = readManifests(await readText(file));
  const [unreadable] = parsed.unreadable;
  if (unreadable) throw new Failure('file', `${file}: ${unreadable.message}`);
  const holders = subjectsOf(file, parsed).filter(({ object }) => isHolder(object));
  if (holders.length > 0) return holders;
  throw new Failure('file', `${file} holds neither an Argo CD Application nor the ConfigMap ${configName}.`);
}
