import { type JsonObject, mapAt } from '../json';
import type { Resource } from '../resource';
import generated from './builtin.generated.json';
import { shapeFromOpenApi } from './openapi';
import type { Shape } from './shape';

/** Written by scripts/generate-schemas.ts. */
const bundled = generated as unknown as { version: string; resources: Resource[]; openApi: JsonObject };

/** That of the server which they were taken from: "v1.34.3". */
export const builtinVersion: string = bundled.version;

/** The kinds of a stock API server, for use without one. A group's preferred version comes first. */
export function builtinResources(): readonly Resource[] {
  return bundled.resources;
}

export function builtinShape(apiVersion: string, kind: string): Shape | undefined {
  return shapeFromOpenApi(bundled.openApi, apiVersion, kind);
}

export function builtinDefinitions(): JsonObject {
  return mapAt(bundled.openApi, 'components', 'schemas');
}
