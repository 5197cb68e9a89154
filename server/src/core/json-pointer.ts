import type { Pointer } from './json';

/** The steps of an RFC 6901 pointer. Whatever comes before the first slash is dropped, as Argo CD drops it. */
export function stepsOf(jsonPointer: string): string[] {
  return jsonPointer
    .split('/')
    .slice(1)
    .map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function jsonPointerTo(pointer: Pointer): string {
  return pointer.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}
