import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { Failure, messageOf } from '../../core/failure';
import { lineIndex } from '../../core/manifest/positions';
import { splitDocuments } from '../../core/manifest/split';
import { safeComplaint, valuesIn } from '../complaint';
import { foldersAbove, readBytes, type Unsaved } from '../files';
import { findProgram, offline, type RunOptions, runProgram } from '../program';
import { filesOf, type Kustomization, type KustomizationReader, realPathOf } from './kustomization';
import { namesInGenerator } from './names';

export interface BuildOptions extends RunOptions {
  unsaved?: Unsaved;
  allowRemote?: boolean;
}

/** Runs kustomize on a private copy of the files, which is how unsaved edits reach it. */
export async function build(top: Kustomization, reader: KustomizationReader, options: BuildOptions): Promise<string> {
  const all = await reader.reach(top);
  if (!options.allowRemote) refuseRemote(all);
  const [program, command] = await findKustomize(options);
  const scratch = await makeScratch();
  const mirror = (file: string) => path.join(scratch, file.replace(/^([a-z]):/i, '$1'));
  try {
    for (const kustomization of all) await copyFiles(kustomization, mirror, options.unsaved);
    for (const kustomization of all) await copyFolders(kustomization, mirror);
    const env = options.allowRemote
      ? { ...(options.env ?? process.env), GIT_TERMINAL_PROMPT: '0' }
      : offline(options.env);
    const result = await runProgram(program, [command, mirror(top.realFolder)], { ...options, env });
    if ('output' in result) return result.output;
    const complaint = result.complaint.replaceAll(mirror(top.realFolder) + path.sep, '').replaceAll(scratch, '');
    throw new Failure(
      'render',
      `kustomize failed: ${safeComplaint(rootCause(complaint), await secretsIn(all, reader))}`,
    );
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function makeScratch(): Promise<string> {
  try {
    return await realPathOf(await mkdtemp(path.join(os.tmpdir(), 'kube-ownership-')));
  } catch (error) {
    throw new Failure(
      'render',
      `Rendering needs a temporary folder: ${messageOf(error)}. Set TMPDIR to a writable one.`,
    );
  }
}

async function findKustomize({ env }: RunOptions): Promise<[program: string, command: string]> {
  const kustomize = await findProgram('kustomize', env);
  if (kustomize) return [kustomize, 'build'];
  const kubectl = await findProgram('kubectl', env);
  if (kubectl) return [kubectl, 'kustomize'];
  throw new Failure('render', 'Neither kustomize nor kubectl is on PATH. Install one to check this kustomization.');
}

/** The address is not quoted: it can hold a token. */
function refuseRemote(all: Kustomization[]): void {
  const remote = all.flatMap(({ references }) => references).find(({ kind }) => kind === 'remote');
  if (!remote) return;
  const { source, anchor } = remote.at;
  const place = `${source.file}:${lineIndex(source.text).positionAt(anchor.start).line + 1}`;
  throw new Failure(
    'render',
    `${place} names a remote base, which is fetched only on request. Allow remote bases to check it.`,
  );
}

type Mirror = (file: string) => string;

async function copyFiles({ file, realFolder, references }: Kustomization, mirror: Mirror, unsaved?: Unsaved) {
  const files = references.filter(({ kind }) => kind === 'file');
  for (const { name, path: source } of [{ name: path.basename(file), path: file }, ...files]) {
    const target = path.resolve(realFolder, name);
    // A copy would hide from kustomize that a link leads out of the folder.
    if (!foldersAbove(await realPathOf(target)).includes(realFolder))
      throw new Failure('render', `kustomize does not load ${name}: it is not in or below the folder of ${file}.`);
    await mkdir(path.dirname(mirror(target)), { recursive: true });
    await writeFile(mirror(target), unsaved?.get(source) ?? (await readBytes(source)));
  }
}

async function copyFolders({ realFolder, references }: Kustomization, mirror: Mirror) {
  for (const { name } of references.filter(({ kind }) => kind === 'folder')) {
    const written = path.resolve(realFolder, name);
    const real = await realPathOf(written);
    await mkdir(mirror(real), { recursive: true });
    if (real === written) continue;
    await mkdir(path.dirname(mirror(written)), { recursive: true });
    // It is there already when two kustomizations name the same link.
    await symlink(mirror(real), mirror(written), 'junction').catch(() => undefined);
  }
}

/** kustomize tries each resource as a file and as a folder, reports both failures, and quotes its plugins' settings. */
function rootCause(complaint: string): string {
  return complaint
    .replace(/accumulation err='[^\n]*?must resolve to a file': /g, '')
    .replace(/': must build at directory[^]*| with config: `[^]*`(?=:)/g, '')
    .replace(/accumulating resources: |accumulation err='|evalsymlink failure on '[^']*' : lstat /g, '');
}

async function secretsIn(all: Kustomization[], reader: KustomizationReader): Promise<string[]> {
  const secrets: string[][] = [];
  for (const kustomization of all) {
    const generators = kustomization.root?.items('secretGenerator') ?? [];
    const literals = generators.flatMap((generator) => generator.items('literals').map(({ string }) => string ?? ''));
    const names = new Set(generators.flatMap(namesInGenerator).map(({ name }) => name));
    const secretFiles = kustomization.references.filter(({ name }) => names.has(name)).map(({ path }) => path);
    secrets.push(valuesIn(literals.join('\n')));
    for (const file of filesOf(kustomization)) {
      const text = await reader.text(file);
      const documents = splitDocuments(text).map(({ start, end }) => text.slice(start, end));
      secrets.push(secretFiles.includes(file) ? valuesIn(text) : documents.flatMap(secretValues));
    }
  }
  return secrets.flat();
}

function secretValues(document: string): string[] {
  if (!/kind"?: *["']?Secret|path"?: *["']?\/(data|stringData)/.test(document)) return [];
  return valuesIn(document.replace(/^[ -]*(apiVersion|kind|name|namespace|op|path): [\w./-]+\s*$/gm, ''));
}
