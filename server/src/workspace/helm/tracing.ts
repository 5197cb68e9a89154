import { dig, isMap } from '../../core/json';
import type { RenderedObject, TracedValue, Tracing } from '../../core/sets/rendered';
import { memberKey } from '../../core/tools/helm/release';
import { fieldKey } from '../../core/values/effects';
import { isBelow } from '../disk';
import { pathIn } from './chart';
import type { Job } from './job';
import { referencesOnLine } from './template-map';
import type { Tracer } from './tracer';
import type { ValueMap } from './value-map';

/** A tracer in the terms of a source map: files, offsets and rendered objects. */
export function tracingOf(
  { job, tracer }: { job: Job; tracer: Tracer },
  written: readonly { member: string; rendered: RenderedObject }[],
  values: ValueMap,
): Tracing {
  const byMember = new Map(written.map(({ member, rendered }) => [member, rendered]));
  const byObject = new Map(written.map(({ member, rendered }) => [rendered, member]));

  function referencesAt(file: string, offset: number): Pick<TracedValue, 'pointer' | 'span'>[] {
    const prefix = job.folders.find(({ folder }) => isBelow(file, folder))?.prefix ?? [];
    const text = job.code.templates.get(pathIn(job.step.chart, file)) ?? '';
    return referencesOnLine(text, offset).map(({ pointer, span }) => ({ span, pointer: [...prefix, ...pointer] }));
  }

  function valueWrittenAt(
    file: string,
    offset: number,
  ): Pick<TracedValue, 'pointer' | 'span' | 'overriddenBy'> | undefined {
    const [inValues] = job.values.at(file, offset);
    if (inValues) {
      const winner = job.values.locate(inValues.pointer);
      const isMerged = isMap(dig(job.values.all, ...inValues.pointer));
      return { ...inValues, overriddenBy: isMerged || winner?.file === file ? undefined : { file: winner?.file } };
    }
    return referencesAt(file, offset).find(({ span }) => span.start <= offset && offset <= span.end);
  }

  return {
    revision: tracer.revision,
    trace(wanted, when) {
      if (wanted === 'all') return tracer.trace({ fields: 'all', wantsCauses: false }, when);
      const fields = wanted.fields.map(({ rendered, pointer }) => {
        const { file, anchor } = rendered.locate(pointer);
        const named = referencesAt(file, anchor.start).map((reference) => reference.pointer);
        return { member: byObject.get(rendered) ?? '', pointer, named };
      });
      const wantsCauses = wanted.hasRemovals || fields.length > 0;
      return tracer.trace({ fields: fields.filter(({ pointer }) => pointer.length > 0), wantsCauses }, when);
    },
    async valueAt(file, offset) {
      const value = valueWrittenAt(file, offset);
      if (!value) return undefined;
      const effect = await values.effectOf(value.pointer);
      const distinct = new Map(effect?.fields.map((field) => [fieldKey(field), field]));
      const fields = [...distinct.values()].flatMap(({ member, pointer }) => {
        const rendered = byMember.get(member);
        return rendered ? { rendered, pointer } : [];
      });
      const keepsIn = effect?.keepsIn.filter((id) => byMember.has(memberKey(id, job.step.namespace ?? ''))) ?? [];
      return {
        ...value,
        fields,
        keepsIn,
        keepsOut: effect?.keepsOut ?? [],
        isParent: values.isParent(value.pointer),
        isUntraceable: !effect,
      };
    },
  };
}
