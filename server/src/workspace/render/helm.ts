import path from 'node:path';
import { asFailure, Failure } from '../../core/failure';
import type { Span } from '../../core/manifest/manifest';
import { lastAtOrBefore } from '../../core/manifest/positions';
import { readManifests } from '../../core/manifest/read';
import { splitDocuments } from '../../core/manifest/split';
import {
  asWritten,
  type Location,
  notRendered,
  type Rendered,
  type RenderedObject,
  wholeOf,
} from '../../core/sets/rendered';
import type { HelmStep } from '../apply-set';
import type { FileReader } from '../files';
import { renderChart, type RenderedChart } from '../helm';
import { traceLines } from '../template-lines';
import { shownIn } from './shown';

/** A chart as one release of it renders, with its objects placed in the templates. */
export async function renderRelease(step: HelmStep, files: FileReader, env: NodeJS.ProcessEnv): Promise<Rendered> {
  const { chart, release, namespace, values } = step;
  const declaration = wholeOf(path.join(chart, 'Chart.yaml'));
  // Guessing a release's name and values would check the wrong objects.
  if (!release && !step.shownIn) {
    throw new Failure(
      'render',
      'This chart has no release to be checked against. Name one in .kube-ownership.yaml, or pipe `helm template` into `kube-ownership check -`.',
    );
  }
  const rendering = renderChart(chart, files, { release, namespace, values, env });
  if (step.shownIn) return shownIn(step.shownIn, await rendering.catch(asFailure));

  const output = await rendering;
  const written = asWritten(chart, readManifests(output.text));
  const inTemplate = await tracer(output, files, declaration);
  const objects = written.objects.map((rendered): RenderedObject => ({
    object: rendered.object,
    file: inTemplate(rendered.locate([]).anchor).file,
    locate: (pointer) => inTemplate(rendered.locate(pointer).anchor),
  }));
  return {
    ...notRendered(written.problems.map(({ message, anchor }) => ({ message, ...inTemplate(anchor) }))),
    objects,
    objectsFrom: (file) => objects.filter((rendered) => rendered.file === file),
  };
}

async function tracer(
  output: RenderedChart,
  files: FileReader,
  fallback: Location,
): Promise<(anchor: Span) => Location> {
  const outputs = new Map<string | undefined, string>();
  const documents = splitDocuments(output.text).map(({ start, end }) => {
    const file = output.templateAt(start);
    const earlier = outputs.get(file) ?? '';
    outputs.set(file, earlier + output.text.slice(start, end));
    return { file, start, startInOutput: earlier.length };
  });

  const templates = new Map<string | undefined, { whole: Location; trace: ReturnType<typeof traceLines> }>();
  for (const [file, rendered] of outputs) {
    if (!file) continue;
    const text = await files.text(file);
    templates.set(file, { whole: { ...wholeOf(file), text }, trace: traceLines(text, rendered) });
  }
  return (anchor) => {
    const document = documents[lastAtOrBefore(documents, anchor.start, ({ start }) => start)];
    const template = document && templates.get(document.file);
    if (!template) return fallback;
    const traced = template.trace(anchor.start - document.start + document.startInOutput);
    return traced ? { ...template.whole, anchor: traced } : template.whole;
  };
}
