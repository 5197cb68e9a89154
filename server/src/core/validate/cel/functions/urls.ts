import { Undecided } from '../../budget';
import { parseUrl, type UrlParts } from '../../notations/urls';
import type { Functions } from '../run';
import { CelMap, decided, Opaque, SureError } from '../values';

export class Url extends Opaque {
  constructor(readonly parts: UrlParts) {
    super();
  }

  /** The server compares URLs in a normal form that is not worked out here. */
  get identity(): string {
    throw new Undecided();
  }
}

export const urls: Functions = {
  'isURL(string)': (text: string) => parseUrl(text) !== undefined,
  'url(string)'(text: string) {
    if (!parseUrl(text)) throw new SureError('a value is not an absolute URL or path');
    // The server reads it a second time, and then these mean something else.
    if (text.startsWith('//') || /#.*%/s.test(text)) throw new Undecided();
    return new Url(decided(parseUrl(text.replace(/#.*/s, ''))));
  },
  'Url.getScheme()': ({ parts }: Url) => parts.scheme,
  'Url.getHost()': ({ parts }: Url) => parts.host,
  'Url.getHostname()': ({ parts }: Url) => parts.host.replace(/:\d*$/, '').replace(/^\[|\]$/g, ''),
  'Url.getPort()': ({ parts }: Url) => /:(\d*)$/.exec(parts.host)?.[1] ?? '',
  'Url.getEscapedPath()': ({ parts: { path } }: Url) => decided(/^[\w/.~%:@=+,-]*$/.test(path) ? path : undefined),
  'Url.getQuery()'({ parts }: Url) {
    if (/[;%?]/.test(parts.query)) throw new Undecided();
    const query = new URLSearchParams(parts.query);
    return CelMap.of([...new Set(query.keys())].map((key) => [key, query.getAll(key)]));
  },
};
