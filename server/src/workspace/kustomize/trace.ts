import type { Pointer } from '../../core/json';
import { obstacleIn } from '../../core/manifest/document';
import { Memo } from '../../core/memo';
import type { Location, Problem, Rendered, RenderedObject } from '../../core/sets/rendered';
import { retrace, type Retraced } from './accumulate';
import { indexByFile, type Traced } from './file-index';
import { omissionOf } from './omissions';
import type { Routes } from './origins';
import type { Output } from './output';
import { type Pair, pairUp } from './pairing';
import { settersOf } from './resource';
import { fieldsAt, locateField, overruledLines, type Setter } from './setters';
import type { Sources } from './sources';
import { strayValueAdvice, strayValueIn } from './stray-values';

/** An overlay's objects, tied to the texts that they come from. */
export interface Trace extends Retraced {
  sources: Sources;
  outputs: readonly Output[];
  routes: Routes;
  /** One for each output. */
  pairs: readonly Pair[];
  rendered: Rendered;
}

const obstacles = new Memo<ReturnType<typeof obstacleIn>>();

export function trace(
  sources: Sources,
  outputs: readonly Output[],
  routes: Routes = new Map(),
  { resources, doubts }: Retraced = retrace(sources),
): Trace {
  const pairs = pairUp(outputs, routes, resources, sources);
  const traced: Traced[] = [];
  const problems: Problem[] = [];
  for (const [index, { object, resource }] of pairs.entries()) {
    const rendered = { ...renderedObject({ object, resource }), printed: outputs[index]?.text };
    // A controller goes on to decrypt and substitute.
    const obstacle = sources.tree.top.amendment ? undefined : obstacles.get(object, [], () => obstacleIn(object));
    const stray = strayValueIn(object, resource, sources);
    if (stray) problems.push({ message: strayValueAdvice, ...stray.source, anchor: stray.anchor });
    else if (obstacle) problems.push({ message: obstacle.message, ...rendered.locate(obstacle.pointer) });
    else traced.push({ rendered, resource });
  }

  const shapedBy = indexByFile(traced, sources);
  const rendered: Rendered = {
    objects: traced.map((one) => one.rendered),
    problems,
    objectsFrom: (file) => shapedBy(file).map((one) => one.rendered),
    fieldsAt: (file, offset) =>
      shapedBy(file).flatMap(({ rendered, resource }) => {
        const setters = settersOf(resource, rendered.object, file);
        return fieldsAt(rendered.object, setters, file, offset).map((field) => ({ rendered, ...field }));
      }),
    omissionOf: (id, formerFile) => omissionOf(id, formerFile, resources, sources.tree),
  };
  return { sources, outputs, routes, resources, doubts, pairs, rendered };
}

/** Setters are worked out on first use: most objects never need them. */
function renderedObject({ object, resource }: Pair): RenderedObject {
  const { source } = resource.declaration;
  let known: Setter[] | undefined;
  const setters = () => (known ??= settersOf(resource, object));
  return {
    object,
    file: source.file,
    locate: (pointer: Pointer): Location =>
      locateField(object, setters(), pointer) ?? { ...source, anchor: resource.declaration.anchor },
    relatedTo: (pointer) => overruledLines(object, setters(), pointer),
  };
}
