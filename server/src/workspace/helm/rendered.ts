import path from 'node:path';
import { dig, isMap, type Pointer } from '../../core/json';
import type { Manifest } from '../../core/manifest/manifest';
import { lineSpan } from '../../core/manifest/positions';
import { idOf, type ObjectId } from '../../core/object';
import {
  type Field,
  type Location,
  type Rendered,
  type RenderedObject,
  type TracedValue,
  type Tracing,
  wholeOf,
} from '../../core/sets/rendered';
import { takesPartIn } from '../../core/tools/helm/hooks';
import { byMemberKey, memberKey } from '../../core/tools/helm/release';
import { fieldKey } from '../../core/values/effects';
import { isWithin, leavesOf } from '../../core/values/leaves';
import { isBelow } from '../disk';
import type { FileReader } from '../files';
import type { Changes } from './baseline';
import { pathIn, templateFile } from './chart';
import type { Instability } from './instability';
import type { Job, Output } from './job';
import { secretsIn } from './secret-values';
import { conditionIn, referenceAt, TemplateMap } from './template-map';
import type { Tracer } from './tracer';
import { ValueMap } from './value-map';

/** All that is known of one state of a release's files. */
export interface Analysis {
  job: Job;
  output: Output;
  instability: Instability;
  changes: Changes | undefined;
  tracer: Tracer;
}

/** A chart as one release of it renders. */
export interface RenderedChart extends Rendered {
  analysis: Analysis;
  templates: TemplateMap;
}

interface Written {
  member: string;
  manifest: Manifest;
  rendered: RenderedObject;
}

/** Places the objects in the values files where a value has a say, and otherwise in the templates. */
export async function renderedChart(analysis: Analysis, files: FileReader): Promise<RenderedChart> {
  const { job, output, instability, changes, tracer } = analysis;
  const { chart, namespace = '' } = job.step;
  const templates = await TemplateMap.of(
    output.syntax.text,
    job.folders,
    files,
    wholeOf(path.join(chart, 'Chart.yaml')),
  );
  const values = new ValueMap(job, tracer, changes);
  const command = job.upgrade.isFirstInstall ? 'install' : 'upgrade';

  const written = output.syntax.manifests
    .filter(({ object }) => takesPartIn(command, object))
    .map((manifest): Written => {
      const { object } = manifest;
      const member = memberKey(idOf(object), namespace);
      const { cause, fields } = instability;
      const pointers = fields.get(member);
      const inTemplate = (pointer: Pointer): Location => templates.locate(manifest.locate(pointer).anchor.start);
      const placesOf = (pointer: Pointer): Location[] => {
        // No value is to blame for what is random or looked up.
        if (pointers?.some((each) => isWithin(pointer, each))) return [];
        const feeding = values.feeding({ member, pointer });
        return feeding.length > 0 ? feeding : values.causing({ member, pointer });
      };
      const rendered: RenderedObject = {
        object,
        file: inTemplate([]).file,
        locate: (pointer) => placesOf(pointer)[0] ?? inTemplate(pointer),
        relatedTo: (pointer) => [...placesOf(pointer), inTemplate(pointer)].slice(1),
        isTemplated: true,
        ...(pointers && (cause ? { unknown: { pointers, cause } } : { volatile: pointers })),
      };
      return { member, manifest, rendered };
    });

  const objects = written.map(({ rendered }) => rendered);
  const inFormerTemplate = await formerTemplates(analysis, files);
  return {
    analysis,
    templates,
    objects,
    problems: output.syntax.unreadable.map(({ message, span }) => ({ message, ...templates.locate(span.start) })),
    objectsFrom: (file) => objects.filter((rendered) => rendered.file === file),
    fieldsAt: (file, offset) => written.flatMap((each) => fieldsWrittenAt(each, file, offset, templates)),
    omissionOf: (id) => values.omitting(id) ?? inFormerTemplate(id),
    secrets: secretsIn(job, output),
    tracing: tracingOf(analysis, written, values),
  };
}

/** For an object that the chart used to render: the condition of its template, or Chart.yaml if that is gone. */
async function formerTemplates(
  { job, changes, tracer }: Analysis,
  files: FileReader,
): Promise<(id: ObjectId) => Location> {
  const { chart, namespace = '' } = job.step;
  const places = new Map<string, Location>();
  for (const [member, { template }] of byMemberKey(changes?.baseline.objects ?? [], namespace)) {
    const file = tracer.members.has(member) ? undefined : await templateFile(template, job.folders, files);
    const text = file && (await files.text(file));
    if (file && text) places.set(member, { file, text, anchor: conditionIn(text) ?? lineSpan(text, 0) });
  }
  const file = path.join(chart, 'Chart.yaml');
  const text = await files.text(file);
  const declaration = { file, text, anchor: lineSpan(text, Math.max(0, text.search(/^name:/m))) };
  return (id) => places.get(memberKey(id, namespace)) ?? declaration;
}

/** On a line without a key of its own, such as an `include`, the field that it fills. */
function fieldsWrittenAt(
  { manifest, rendered }: Written,
  file: string,
  offset: number,
  templates: TemplateMap,
): Field[] {
  if (rendered.file !== file) return [];
  const pointers = leavesOf(manifest.object, 'by-item').flatMap(({ pointer }) =>
    pointer.map((_, depth) => pointer.slice(0, depth + 1)).filter((each) => typeof each.at(-1) === 'string'),
  );
  const places = pointers.map((pointer) => ({ pointer, ...templates.locate(manifest.locate(pointer).anchor.start) }));
  const text = places[0]?.text ?? '';
  const line = lineSpan(text, offset);
  const above = places.filter(({ anchor }) => anchor.end > 0 && anchor.start <= line.end);
  const [nearest] = above.sort((a, b) => b.anchor.start - a.anchor.start || a.pointer.length - b.pointer.length);
  if (!nearest) return [];
  const isOnLine = nearest.anchor.start >= line.start;
  const between = text.slice(lineSpan(text, nearest.anchor.start).end, line.end);
  const isFilling = /^(\s*\{\{.*\}\})+$/.test(between) && typeof dig(manifest.object, ...nearest.pointer) === 'object';
  return isOnLine || isFilling ? [{ rendered, pointer: nearest.pointer, span: isOnLine ? nearest.anchor : line }] : [];
}

function tracingOf({ job, tracer }: Analysis, written: readonly Written[], values: ValueMap): Tracing {
  const byMember = new Map(written.map(({ member, rendered }) => [member, rendered]));
  const byObject = new Map(written.map(({ member, rendered }) => [rendered, member]));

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
    const reference = referenceAt(job.code.templates.get(pathIn(job.step.chart, file)) ?? '', offset);
    const prefix = job.folders.find(({ folder }) => isBelow(file, folder))?.prefix ?? [];
    return reference && { ...reference, pointer: [...prefix, ...reference.pointer] };
  }

  return {
    revision: tracer.revision,
    trace(wanted, when) {
      if (wanted === 'all') return tracer.trace({ fields: 'all', wantsCauses: false }, when);
      const fields = wanted.fields.map(({ rendered, pointer }) => ({ member: byObject.get(rendered) ?? '', pointer }));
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
