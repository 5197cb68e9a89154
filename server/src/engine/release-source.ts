import path from 'node:path';
import { Failure } from '../core/failure';
import type { Span } from '../core/manifest/manifest';
import { lastAtOrBefore } from '../core/manifest/positions';
import { readManifests } from '../core/manifest/read';
import { splitDocuments } from '../core/manifest/split';
import type { Location } from '../core/sets/rendered';
import { readText } from '../workspace/files';
import type { RenderedChart } from '../workspace/helm';
import { traceLines } from '../workspace/template-lines';
import { type FileRules, plainSource, releaseIn, renderRelease, type Source } from './source';

const wholeFile: Span = { start: 0, end: 0 };

/** A chart as one release of it renders, with findings placed in the templates. */
export async function releaseSource(chart: string, rules: FileRules, env: NodeJS.ProcessEnv): Promise<Source> {
  const release = releaseIn(rules);
  // Guessing a release's name and values would check the wrong objects.
  if (!release) {
    throw new Failure(
      'render',
      'This chart has no release to be checked against. Name one in .kube-ownership.yaml, or pipe `helm template` into `kube-ownership check -`.',
    );
  }
  const rendered = await renderRelease(chart, rules, env);
  const { subjects, problems } = plainSource(chart, readManifests(rendered.text), rules);
  const inTemplate = await tracer(rendered, path.join(chart, 'Chart.yaml'));
  return {
    name: chart,
    rules,
    release,
    problems: problems.map((each) => ({ ...each, ...inTemplate(each.anchor) })),
    subjects: subjects.map((subject) => ({
      ...subject,
      locate: (pointer) => inTemplate(subject.locate(pointer).anchor),
    })),
    at: () => [],
  };
}

async function tracer(rendered: RenderedChart, fallback: string): Promise<(anchor: Span) => Location> {
  const outputs = new Map<string, string>();
  const documents = splitDocuments(rendered.text).map(({ start, end }) => {
    const file = rendered.templateAt(start) ?? fallback;
    const earlier = outputs.get(file) ?? '';
    outputs.set(file, earlier + rendered.text.slice(start, end));
    return { file, start, startInOutput: earlier.length };
  });

  const templates = new Map<string, { text: string; trace: ReturnType<typeof traceLines> }>();
  for (const [file, output] of outputs) {
    if (file === fallback) continue;
    const text = await readText(file);
    templates.set(file, { text, trace: traceLines(text, output) });
  }
  return (anchor) => {
    const document = documents[lastAtOrBefore(documents, anchor.start, ({ start }) => start)];
    const template = document && templates.get(document.file);
    if (!template) return { file: fallback, text: '', anchor: wholeFile };
    const traced = template.trace(anchor.start - document.start + document.startInOutput);
    return { file: document.file, text: template.text, anchor: traced ?? wholeFile };
  };
}
