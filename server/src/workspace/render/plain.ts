import { Failure } from '../../core/failure';
import { whyNoManifests } from '../../core/manifest/no-manifests';
import { nothingRendered, notRendered, type Rendered, together, wholeOf } from '../../core/sets/rendered';
import type { FilesStep, TextStep } from '../apply-set';
import type { FileReader } from '../files';
import type { Manifests } from '../manifests';

export async function renderFiles(
  { files, named = [] }: FilesStep,
  manifests: Manifests,
  reader: FileReader,
): Promise<Rendered> {
  const isNamed = new Set(named);
  return together(await Promise.all(files.map((file) => renderFile(file, isNamed.has(file), manifests, reader))));
}

export async function renderText(
  { name, isPipe = false }: TextStep,
  manifests: Manifests,
  reader: FileReader,
): Promise<Rendered> {
  const rendered = await renderFile(name, isPipe, manifests, reader);
  if (!isPipe || !rendered.passedOver) return rendered;
  const state = (await reader.text(name)).trim() === '' ? 'is empty' : 'holds no object';
  const message = `Standard input ${state}. See whether the program that feeds it has failed.`;
  return notRendered([{ ...wholeOf(name), message }]);
}

/** A file without manifests is passed over, unless the user has named it and kubectl would refuse it. */
async function renderFile(file: string, isNamed: boolean, manifests: Manifests, reader: FileReader): Promise<Rendered> {
  const parsed = await manifests.in(file, reader.inputs, isNamed);
  if (parsed instanceof Failure) return notRendered([{ ...wholeOf(file), message: parsed.message }]);
  const { syntax, rendered } = parsed;
  const { text } = syntax;
  if (rendered.objects.length + rendered.problems.length > 0) return rendered;
  const refusal = isNamed ? whyNoManifests(text) : undefined;
  if (!refusal) return { ...nothingRendered, passedOver: [file] };
  return notRendered([{ message: refusal.message, file, text, anchor: refusal.span }]);
}
