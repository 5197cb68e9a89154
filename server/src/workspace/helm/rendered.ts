import path from 'node:path';
import { dig, type Pointer } from '../../core/json';
import type { Manifest } from '../../core/manifest/manifest';
import { lineSpan } from '../../core/manifest/positions';
import { idOf, type ObjectId } from '../../core/object';
import { type Field, type Location, type Rendered, type RenderedObject, wholeOf } from '../../core/sets/rendered';
import { isHook, takesPartIn } from '../../core/tools/helm/hooks';
import { byMemberKey, memberKey } from '../../core/tools/helm/release';
import { isWithin, leavesOf } from '../../core/values/leaves';
import type { FileReader } from '../files';
import type { Changes } from './baseline';
import { templateFile } from './chart';
import type { Instability } from './instability';
import type { Job, Output } from './job';
import type { Secrets } from './secret-values';
import { conditionIn, TemplateMap } from './template-map';
import type { Tracer } from './tracer';
import { tracingOf } from './tracing';
import { ValueMap } from './value-map';

/** All that is known of one state of a release's files. */
export interface Analysis {
  job: Job;
  output: Output;
  instability: Instability;
  changes: Changes | undefined;
  tracer: Tracer;
  secrets: Secrets;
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
    job.upgrade.declared?.place ?? wholeOf(path.join(chart, 'Chart.yaml')),
  );
  const values = new ValueMap(job, tracer, changes);
  const command = job.upgrade.isFirstInstall ? 'install' : 'upgrade';

  const written = output.syntax.manifests
    .filter(({ object }) => job.upgrade.declared?.takesPart?.(object) ?? takesPartIn(command, object))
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
    secrets: analysis.secrets.texts,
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
    const now = tracer.members.get(member)?.object;
    const file = now && !isHook(now) ? undefined : await templateFile(template, job.folders, files);
    const text = file && (await files.text(file));
    if (file && text) places.set(member, { file, text, anchor: conditionIn(text) ?? lineSpan(text, 0) });
  }
  const declaration = job.upgrade.declared?.place ?? (await nameLine(path.join(chart, 'Chart.yaml'), files));
  return (id) => places.get(memberKey(id, namespace)) ?? declaration;
}

async function nameLine(file: string, files: FileReader): Promise<Location> {
  const text = await files.text(file);
  return { file, text, anchor: lineSpan(text, Math.max(0, text.search(/^name:/m))) };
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
