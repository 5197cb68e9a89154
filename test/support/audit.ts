import { readFileSync } from 'node:fs';
import type { Plane } from './control-plane';

export interface AuditedRequest {
  verb: string;
  requestURI: string;
  userAgent?: string;
  user: { username: string };
  objectRef?: { resource: string; namespace?: string; name?: string };
}

/** Everything the API server has received from the product, which it knows by its User-Agent. */
export function productRequests(plane: Plane): AuditedRequest[] {
  const completeLines = readFileSync(plane.auditLog, 'utf8').split('\n').slice(0, -1);
  return completeLines.filter((line) => line.includes('"userAgent":"kube-ownership/')).map((line) => JSON.parse(line));
}

export function isWrite({ verb, requestURI, objectRef }: AuditedRequest): boolean {
  if (['get', 'list', 'watch'].includes(verb) || objectRef?.resource === 'selfsubjectaccessreviews') return false;
  return new URL(requestURI, 'https://127.0.0.1').searchParams.get('dryRun') !== 'All';
}
