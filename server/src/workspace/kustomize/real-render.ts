import { retrace } from './accumulate';
import { build, type BuildOptions } from './build';
import { askForOrigins } from './origins';
import { keyOf, type Output, readOutput } from './output';
import { areNamesEnough } from './pairing';
import type { Resource } from './resource';
import type { Sources } from './sources';
import { trace, type Trace } from './trace';

/** Runs kustomize, and keeps what it can of the last render. */
export async function renderForReal(sources: Sources, last: Trace | undefined, given: BuildOptions): Promise<Trace> {
  const options = { ...given, loadsAnyFile: sources.tree.top.amendment?.loadsFrom !== undefined };
  const outputs = readOutput(await build(sources, options), last?.outputs ?? []);
  const retraced = retrace(sources);
  const { resources } = retraced;
  if (areNamesEnough(outputs, resources)) return trace(sources, outputs, new Map(), retraced);
  const isKnown = last && last.routes.size > 0 && namesIn(last.outputs, last.resources) === namesIn(outputs, resources);
  return trace(sources, outputs, isKnown ? last.routes : await askForOrigins(sources, options), retraced);
}

/** While the same declarations give the same objects, those come from where they did. */
function namesIn(outputs: readonly Output[], resources: readonly Resource[]): string {
  return JSON.stringify([
    outputs.map(({ object }) => keyOf(object)),
    resources.map(({ route, kind, names, namespaces }) => [route, kind, names, namespaces]),
  ]);
}
