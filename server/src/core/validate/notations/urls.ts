import { Undecided } from '../budget';
import { parseAddress } from './addresses';

export interface UrlParts {
  scheme: string;
  /** With the port, and the brackets of an IPv6 address. */
  host: string;
  path: string;
  query: string;
}

/** An absolute URL or path, as Go reads that of a request. Undecided for a host in an unusual spelling. */
export function parseUrl(text: string): UrlParts | undefined {
  if (/[^ -~\u0080-\uffff]/.test(text)) return undefined;
  const [, scheme = '', rest = '', query = ''] = /^(?:([a-z][a-z\d+.-]*):)?([^?]*)\??(.*)$/is.exec(text) ?? [];
  const parts = { scheme: scheme.toLowerCase(), host: '', path: '', query };
  if (text === '*') return { ...parts, path: text };
  if (!rest.startsWith('/')) return scheme ? parts : undefined;
  const [, authority = '', path = rest] = (scheme && /^\/\/([^/]*)(.*)$/s.exec(rest)) || [];
  if (/%(?![\da-f]{2})/i.test(path) || authority.includes(' ')) return undefined;
  const host = authority.replace(/^[\w.~:!$&'()*+,;=-]*@/, '');
  return isHost(host) ? { ...parts, host, path } : undefined;
}

function isHost(host: string): boolean {
  const [, name, v6, port = ''] = /^(?:([\w.~*-]*)|\[([\da-f.]*:[\da-f:.]*)\])(?::([\w-]*))?$/i.exec(host) ?? [];
  if (name === undefined && !parseAddress(v6 ?? '', 'strict')) throw new Undecided();
  return /^\d*$/.test(port);
}
