import { Failure } from '../../core/failure';
import { findProgram, offline, type RunOptions, runProgram } from '../program';
import { withScratch } from '../scratch';
import { explainKustomize } from './complaint';
import { type Place, placeOf } from './faults';
import type { Kustomization, KustomizationReader } from './kustomization';
import { editsIn, mirror } from './mirror';

export interface BuildOptions extends RunOptions {
  allowRemote?: boolean;
}

/** Runs kustomize on the files where they are. Only unsaved edits need a copy. */
export async function build(top: Kustomization, reader: KustomizationReader, options: BuildOptions): Promise<string> {
  const all = await reader.reach(top);
  const remote = all.flatMap(({ references }) => references).find(({ kind }) => kind === 'remote');
  if (remote && !options.allowRemote) throw notFetched(placeOf(remote.at));
  const [program, command] = await findKustomize(options);
  const env = options.allowRemote
    ? { ...(options.env ?? process.env), GIT_TERMINAL_PROMPT: '0' }
    : offline(options.env);
  const edits = await editsIn(all, reader.files);

  const run = async (scratch?: string): Promise<string> => {
    const folder = scratch && edits.size > 0 ? await mirror(top, all, edits, scratch) : top.realFolder;
    // Kustomize clones a remote base into the temporary folder, and leaves it there when it is stopped.
    const temporary = scratch ? { TMPDIR: scratch, TMP: scratch } : {};
    const result = await runProgram(program, [command, folder], { ...options, env: { ...env, ...temporary } });
    if ('output' in result) return result.output;
    throw new Failure('render', `kustomize failed: ${await explainKustomize(result.complaint, top, reader)}.`);
  };
  return remote || edits.size > 0 ? withScratch(run) : run();
}

async function findKustomize({ env }: RunOptions): Promise<[program: string, command: string]> {
  const kustomize = await findProgram('kustomize', env);
  if (kustomize) return [kustomize, 'build'];
  const kubectl = await findProgram('kubectl', env);
  if (kubectl) return [kubectl, 'kustomize'];
  throw new Failure('render', 'Neither kustomize nor kubectl is on PATH. Install one to check this kustomization.');
}

/** The address is not quoted: it can hold a token. */
function notFetched({ file, line }: Place): Failure {
  return new Failure(
    'render',
    `${file}:${String(line)} names a remote base, which is fetched only on request. Allow remote bases to check it.`,
  );
}
