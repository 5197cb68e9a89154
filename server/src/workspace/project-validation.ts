import type { core } from 'zod/mini';
import { dig, isMap, type Json, type Pointer } from '../core/json';
import type { Span } from '../core/manifest/manifest';
import { type ProjectFile, projectFileSchema } from '../core/settings-schema';
import { truncate } from '../core/text/phrases';
import type { Cursor } from './cursor';

export type Report = (message: string, span: Span) => void;

interface Mistake {
  pointer: Pointer;
  message: string;
}

/** The settings of a `.kube-ownership.yaml`. Each mistake is reported, in the file's order, and left out. */
export function validSettings(root: Cursor, report: Report): ProjectFile {
  const placed = mistakesIn(root.value).map(({ pointer, message }) => {
    const { anchor } = pointer.reduce((at, step) => at.get(step) ?? at, root);
    return { message, anchor };
  });
  for (const { message, anchor } of placed.sort((a, b) => a.anchor.start - b.anchor.start)) report(message, anchor);
  return withoutMistakes(root.value);
}

/** Goes round again, because a rule is a mistake itself once its `files` are left out. */
function withoutMistakes(file: Json): ProjectFile {
  const wrong = new Set(mistakesIn(file).map(({ pointer }) => JSON.stringify(pointer)));
  if (wrong.size === 0) return projectFileSchema.parse(file);

  function keptOf(value: Json, pointer: Pointer): Json[] {
    if (wrong.has(JSON.stringify(pointer))) return [];
    if (Array.isArray(value)) return [value.flatMap((item, index) => keptOf(item, [...pointer, index]))];
    if (!isMap(value)) return [value];
    const entries = Object.entries(value).flatMap(([key, item]) =>
      keptOf(item, [...pointer, key]).map((kept) => [key, kept] as const),
    );
    return [Object.fromEntries(entries)];
  }
  return withoutMistakes(keptOf(file, [])[0] ?? {});
}

function mistakesIn(file: Json): Mistake[] {
  function explain(issue: core.$ZodIssue, within: Pointer = []): Mistake[] {
    const pointer = [...within, ...(issue.path as Pointer)];
    const value = dig(file, ...pointer);
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => ({
        pointer: [...pointer, key],
        message: `${truncate(key, 60)} is not a setting. Use ${issue.message}.`,
      }));
    // `files` is the only key that is required.
    if (value === undefined)
      return [{ pointer: pointer.slice(0, -1), message: 'This rule needs files: a glob, or a list of them.' }];
    // Of a setting's two forms, the one that the value has says what is wrong inside it.
    const inside = issue.code === 'invalid_union' ? issue.errors.flat().filter(isInside) : [];
    if (inside.length > 0) return inside.flatMap((inner) => explain(inner, pointer));
    return [{ pointer, message: `${nameOf(pointer)} must be ${issue.message}.` }];
  }
  return projectFileSchema.safeParse(file).error?.issues.flatMap((issue) => explain(issue)) ?? [];
}

function isInside({ code, path }: core.$ZodIssue): boolean {
  return path.length > 0 || code === 'unrecognized_keys';
}

function nameOf(pointer: Pointer): string {
  const last = pointer.at(-1) ?? 'This file';
  return typeof last === 'number' ? `Each item of ${nameOf(pointer.slice(0, -1))}` : last;
}
