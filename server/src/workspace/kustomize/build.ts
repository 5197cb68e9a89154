import path from 'node:path';
import { Failure } from '../../core/failure';
import { splitDocuments } from '../../core/manifest/split';
import { silentEnd } from '../complaint';
import { findProgram, offline, type RunOptions, runProgram } from '../program';
import { NoScratch, withScratch } from '../scratch';
import { explainKustomize } from './complaint';
import { Fault, nameOfPlace, placeOf } from './faults';
import type { Kustomization, Reference } from './kustomization';
import { mirror } from './mirror';
import { originAnnotation, pathInOrigin, splitOffOrigin } from './origin-annotation';
import type { Sources } from './sources';
import { asksForOrigins, canBeWrapped, unwrapComplaint, wrap } from './wrapper';

export interface BuildOptions extends RunOptions {
  allowRemote?: boolean;
}

/** One document of kustomize's output. */
export interface Printed {
  text: string;
  /** The file that kustomize says it comes from: the names that lead to it, joined onto the overlay's real folder. */
  route: string | undefined;
}

type Built = { documents: Printed[] } | { complaint: string };
type Run = (folder: string) => ReturnType<typeof runProgram>;

/** Runs kustomize on the files where they are. Only unsaved edits need a copy. */
export async function build(sources: Sources, options: BuildOptions): Promise<Printed[]> {
  options.signal?.throwIfAborted();
  const { top } = sources.tree;
  const { remote, hasUnsaved } = sources;
  if (remote && !options.allowRemote) throw notFetched(remote, top);
  const [program, command] = await findKustomize(options);
  const env = options.allowRemote
    ? { ...(options.env ?? process.env), GIT_TERMINAL_PROMPT: '0' }
    : offline(options.env);

  const buildIn = async (scratch: string): Promise<Built> => {
    // Kustomize clones a remote base into the temporary folder, and leaves it there when it is stopped.
    const run: Run = (folder) =>
      runProgram(program, [command, folder], { ...options, env: { ...env, TMPDIR: scratch, TMP: scratch } });
    const folder = hasUnsaved ? await mirror(sources, path.join(scratch, 'copy'), options.signal) : top.realFolder;
    const wrapped = canBeWrapped(top) ? await buildWrapped(top, folder, path.join(scratch, 'wrapper'), run) : undefined;
    return wrapped ?? buildAsItIs(top, folder, run);
  };
  const built = await withScratch(buildIn).catch((error: unknown) => {
    if (!(error instanceof NoScratch) || remote || hasUnsaved) throw error;
    return buildAsItIs(top, top.realFolder, (folder) => runProgram(program, [command, folder], { ...options, env }));
  });

  if ('documents' in built) return built.documents;
  const fault = await explainKustomize(built.complaint, sources);
  throw silentEnd.test(built.complaint) ? new Failure('render', fault.message) : fault;
}

/** Undefined where the wrapper may have made a difference, other than the annotation that it asks for. */
async function buildWrapped(top: Kustomization, folder: string, wrapper: string, run: Run): Promise<Built | undefined> {
  await wrap(top, folder, wrapper);
  const result = await run(wrapper);
  if ('complaint' in result) {
    const complaint = unwrapComplaint(result.complaint, folder);
    return complaint === undefined ? undefined : { complaint };
  }
  const routeOf = router((name) => path.join(top.realFolder, path.relative(folder, path.join(wrapper, name))));
  const documents = documentsIn(result.output)
    .map(splitOffOrigin)
    .map(({ rest, entry }) => ({ text: rest, route: routeOf(entry) }));
  // A patch or a replacement can copy an object's annotations to other fields.
  return documents.some(({ text }) => text.includes(originAnnotation)) ? undefined : { documents };
}

async function buildAsItIs(top: Kustomization, folder: string, run: Run): Promise<Built> {
  const result = await run(folder);
  if ('complaint' in result) return result;
  const routeOf = router((name) => path.join(top.realFolder, name));
  const documents = documentsIn(result.output).map((text) => ({
    text,
    route: asksForOrigins(top) ? routeOf(splitOffOrigin(text).entry) : undefined,
  }));
  return { documents };
}

/** Reads each annotation once: all the objects of a file have the same. */
function router(resolve: (name: string) => string): (entry: string | undefined) => string | undefined {
  const routes = new Map<string, string | undefined>();
  return (entry) => {
    if (entry === undefined) return undefined;
    if (!routes.has(entry)) {
      const name = pathInOrigin(entry);
      routes.set(entry, name && resolve(name));
    }
    return routes.get(entry);
  };
}

function documentsIn(output: string): string[] {
  return splitDocuments(output).map(({ start, end }) => output.slice(start, end).replace(/^---\n/, ''));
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
