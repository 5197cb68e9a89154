import type { Manifest, Span } from '../../core/manifest/manifest';
import { mentionsSecret } from '../../core/secrets';

/**
 * A part of a file, for quoting. Where the file has a Secret, its comments are left out: they can hold an old value, or
 * the whole Secret. Without a manifest to tell a comment from a `#` in a string, each `#` ends its line.
 */
export function quotableText(text: string, { start, end }: Span, manifest?: Manifest): string {
  const part = text.slice(start, end);
  if (!part.includes('#') || !mentionsSecret(text)) return part;
  return part.replace(/^.*#.*$/gm, (line, at: number) => {
    const isOutsideValues = ({ index }: { index: number }) => !manifest?.pointerAt(start + at + index + 1);
    const comment = [...line.matchAll(/#/g)].find(isOutsideValues);
    return comment ? line.slice(0, comment.index).trimEnd() : line;
  });
}
