import path from 'node:path';
import { URI } from 'vscode-uri';
import { Failure } from '../core/failure';

/** The path of a file, or the URI itself for a document that is none. Sources know documents by this name. */
export function nameOf(uri: string): string {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : uri;
}

export function uriOf(name: string): string {
  return path.isAbsolute(name) ? URI.file(name).toString() : name;
}

export function schemeOf(uri: string): string {
  return URI.parse(uri).scheme;
}

/** What one of our read-only documents shows. */
export function targetOf(uri: string): unknown {
  try {
    return JSON.parse(URI.parse(uri).query);
  } catch {
    throw new Failure('not-found', 'This link is damaged. Open the document again.');
  }
}
