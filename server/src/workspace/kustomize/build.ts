import path from 'node:path';
import { Failure } from '../../core/failure';
import { silentEnd } from '../complaint';
import { findProgram, offline, type RunOptions, runProgram } from '../program';
import { withScratch } from '../scratch';
import { explainKustomize } from './complaint';
import { Fault, nameOfPlace, placeOf } from './faults';
import type { Kustomization, Reference } from './kustomization';
import { mirror } from './mirror';
import type { Sources } from './sources';

export interface BuildOptions extends RunOptions {
  allowRemote?: boolean;
  /** For a copy, which holds nothing that may not be loaded. */
  loadsAnyFile?: boolean;
}

/** Runs kustomize on the files where they are. Only unsaved edits and amendments need a copy. */
export async function build(sources: Sources, options: BuildOptions): Promise<string> {
  options.signal?.throwIfAborted();
  const { remote, differsFromDisk, tree } = sources;
  if (remote && !options.allowRemote) throw notFetched(remote, tree.top);
  const result =
    remote || differsFromDisk
      ? await withScratch(async (scratch) =>
          runKustomize(await folderToBuild(sources, scratch, options), scratch, options),
        )
      : await runKustomize(tree.top.realFolder, undefined, options);
  if ('output' in result) return result.output;
  const fault = await explainKustomize(result.complaint, sources);
  throw silentEnd.test(result.complaint) ? new Failure('render', fault.message) : fault;
}

export async function folderToBuild(sources: Sources, scratch: string, { signal }: RunOptions): Promise<string> {
  return sources.differsFromDisk ? mirror(sources, path.join(scratch, 'copy'), signal) : sources.tree.top.realFolder;
}

export async function runKustomize(
  folder: string,
  scratch: string | undefined,
  options: BuildOptions,
): ReturnType<typeof runProgram> {
  const [program, command] = await findKustomize(options);
  const env = options.allowRemote
    ? { ...(options.env ?? process.env), GIT_TERMINAL_PROMPT: '0' }
    : offline(options.env);
  // Kustomize clones a remote base into the temporary folder, and leaves it there when it is stopped.
  const temporary = scratch ? { TMPDIR: scratch, TMP: scratch } : {};
  return runProgram(
    program,
    [command, ...(options.loadsAnyFile ? ['--load-restrictor=LoadRestrictionsNone'] : []), folder],
    { ...options, env: { ...env, ...temporary } },
  );
}

async function findKustomize({ env }: RunOptions): Promise<[program: string, command: string]> {
  const kustomize = await findProgram('kustomize', env);
  if (kustomize) return [kustomize, 'build'];
  const kubectl = await findProgram('kubectl', env);
  if (kubectl) return [kubectl, 'kustomize'];
  throw new Failure('render', 'Neither kustomize nor kubectl is on PATH. Install one to check this kustomization.');
}

/** The address is not quoted: it can hold a token. */
function notFetched({ at }: Reference, top: Kustomization): Fault {
  const place = placeOf(at);
  const message = `${nameOfPlace(place, top)} names a remote base, which is fetched only on request. Allow remote bases to check it.`;
  return new Fault(message, place);
}
