import { entryOf } from '../maps';
import type { Problem, Rendered, RenderedObject } from './rendered';

/** A render after a further step, which can change each object, drop it, or fail on it. Its lines stay the same. */
export function rewritten(
  rendered: Rendered,
  step: (each: RenderedObject) => RenderedObject | Problem | undefined,
): Rendered {
  const results = new Map<RenderedObject, ReturnType<typeof step>>();
  const successorOf = (each: RenderedObject): RenderedObject[] => {
    const result = entryOf(results, each, () => step(each));
    return result && 'object' in result ? [result] : [];
  };
  const objects = rendered.objects.flatMap(successorOf);
  const problems = [...results.values()].filter(
    (result): result is Problem => result !== undefined && !('object' in result),
  );
  const predecessors = new Map([...results].map(([before, after]) => [after, before]));
  const withSuccessors = <T extends { rendered: RenderedObject }>(fields: readonly T[]): T[] =>
    fields.flatMap((field) => successorOf(field.rendered).map((successor) => ({ ...field, rendered: successor })));
  const { tracing } = rendered;

  return {
    ...rendered,
    objects,
    problems: [...rendered.problems, ...problems],
    objectsFrom: (file) => rendered.objectsFrom(file).flatMap(successorOf),
    fieldsAt: (file, offset) => withSuccessors(rendered.fieldsAt(file, offset)),
    tracing: tracing && {
      revision: tracing.revision,
      trace(wanted, when) {
        if (wanted === 'all') return tracing.trace(wanted, when);
        const fields = wanted.fields.map((field) => ({
          ...field,
          rendered: predecessors.get(field.rendered) ?? field.rendered,
        }));
        return tracing.trace({ ...wanted, fields }, when);
      },
      async valueAt(file, offset) {
        const value = await tracing.valueAt(file, offset);
        return value && { ...value, fields: withSuccessors(value.fields) };
      },
    },
  };
}
