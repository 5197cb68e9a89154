import type { Pointer } from '../../core/json';
import type { Span } from '../../core/manifest/manifest';
import { lastAtOrBefore, lineSpan } from '../../core/manifest/positions';
import { splitDocuments } from '../../core/manifest/split';
import { entryOf } from '../../core/maps';
import { type Location, wholeOf } from '../../core/sets/rendered';
import { sourcesIn } from '../../core/tools/helm/output';
import type { FileReader } from '../files';
import { type ChartFolder, templateFile } from './chart';
import { traceLines } from './template-lines';

interface Template {
  file: string;
  text: string;
  /** All the documents that it has written. */
  output: string;
}

/** The way between Helm's output and the lines of the templates. */
export class TemplateMap {
  private readonly tracers = new Map<Template, ReturnType<typeof traceLines>>();

  private constructor(
    private readonly documents: readonly { start: number; template?: Template; startInOutput: number }[],
    private readonly fallback: Location,
  ) {}

  /** `fallback` stands for the templates of packed subcharts. */
  static async of(
    output: string,
    folders: readonly ChartFolder[],
    files: FileReader,
    fallback: Location,
  ): Promise<TemplateMap> {
    const sourceAt = sourcesIn(output);
    const templates = new Map<string, Template>();
    const documents = [];
    for (const { start, end } of splitDocuments(output)) {
      const name = sourceAt(start)?.template ?? '';
      const file = templates.get(name)?.file ?? (await templateFile(name, folders, files));
      const template = file ? (templates.get(name) ?? { file, text: await files.text(file), output: '' }) : undefined;
      documents.push({ start, template, startInOutput: template?.output.length ?? 0 });
      if (template)
        templates.set(name, Object.assign(template, { output: template.output + output.slice(start, end) }));
    }
    return new TemplateMap(documents, fallback);
  }

  /** The template that wrote what is at an offset of the output. */
  fileAt(offset: number): string | undefined {
    return this.documentAt(offset)?.template?.file;
  }

  /** The line that wrote it, or else the nearest above that can be traced. */
  locate(offset: number): Location {
    const { template, start = 0, startInOutput = 0 } = this.documentAt(offset) ?? {};
    if (!template) return this.fallback;
    const { file, text, output } = template;
    const anchor = entryOf(this.tracers, template, () => traceLines(text, output))(offset - start + startInOutput);
    return { file, text, anchor: anchor ?? wholeOf(file).anchor };
  }

  private documentAt(offset: number): TemplateMap['documents'][number] | undefined {
    return this.documents[lastAtOrBefore(this.documents, offset, ({ start }) => start)];
  }
}

/** Each `.Values.a.b` on the line around an offset of a template. */
export function referencesOnLine(text: string, offset: number): { pointer: Pointer; span: Span }[] {
  const line = lineSpan(text, offset);
  return Array.from(
    text.slice(line.start, line.end).matchAll(/\.Values((?:\.\w+)+)/g),
    ({ index, 0: whole, 1: keys = '' }) => ({
      pointer: keys.slice(1).split('.'),
      span: { start: line.start + index, end: line.start + index + whole.length },
    }),
  );
}

/** The first `{{ if }}` of a template, which as a rule decides whether it writes anything. */
export function conditionIn(text: string): Span | undefined {
  const found = /\{\{-?\s*(if|with|range)\b/.exec(text);
  return found ? lineSpan(text, found.index) : undefined;
}
