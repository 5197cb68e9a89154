import path from 'node:path';
import { URI } from 'vscode-uri';
import { Failure } from '../core/failure';
import type { DocumentId } from '../engine';
import { type ChartTarget, type LiveTarget, schemes } from '../protocol';

/** The path of a file, or the URI itself for a document that is none. The engine knows documents by this name. */
export function nameOf(uri: string): string {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : uri;
}

export function uriOf(name: string): string {
  return path.isAbsolute(name) ? URI.file(name).toString() : name;
}

function schemeOf(uri: string): string {
  return URI.parse(uri).scheme;
}

export function documentIdOf(uri: string): DocumentId {
  const name = nameOf(uri);
  if (schemeOf(uri) === schemes.live) return { name, live: targetOf(uri) as LiveTarget };
  return schemeOf(uri) === schemes.chart ? { name, chart: targetOf(uri) as ChartTarget } : { name };
}

/** The others are our read-only documents, or another extension's. */
export function isEditable(uri: string): boolean {
  return ['file', 'untitled'].includes(schemeOf(uri));
}

/** What one of our read-only documents shows. */
function targetOf(uri: string): unknown {
  try {
    return JSON.parse(URI.parse(uri).query);
  } catch {
    throw new Failure('not-found', 'This link is damaged. Open the document again.');
  }
}
