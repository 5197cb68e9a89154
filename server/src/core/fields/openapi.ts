import { type Json, type JsonObject, listAt, mapAt, stringAt } from '../json';
import { customSchemaName, SchemaReader } from './schema';
import type { Shape } from './shape';

const kindExtension = 'x-kubernetes-group-version-kind';
const cache = new WeakMap<JsonObject, ReadonlyMap<string, Shape>>();

/** The shape of a kind, from the /openapi/v3 document of its group and version. */
export function shapeFromOpenApi(document: JsonObject, apiVersion: string, kind: string): Shape | undefined {
  const shapes = cache.get(document) ?? readKinds(document);
  cache.set(document, shapes);
  return shapes.get(`${apiVersion} ${kind}`);
}

function readKinds(document: JsonObject): Map<string, Shape> {
  const definitions = mapAt(document, 'components', 'schemas');
  const reader = new SchemaReader(definitions);
  const withStatus = new Set(
    Object.entries(mapAt(document, 'paths'))
      .filter(([url]) => url.endsWith('}/status'))
      .map(([, operations]) => readKind(mapAt(operations, 'get', kindExtension)).key),
  );

  const shapes = new Map<string, Shape>();
  for (const [name, schema] of Object.entries(definitions)) {
    for (const { key, customName } of listAt(schema, kindExtension).map(readKind)) {
      const traits = { custom: name === customName, separateStatus: withStatus.has(key) };
      shapes.set(key, reader.readObject(mapAt(schema), name, traits));
    }
  }
  return shapes;
}

function readKind(extension: Json): { key: string; customName: string } {
  const [group = '', version = '', kind = ''] = ['group', 'version', 'kind'].map((key) => stringAt(extension, key));
  return { key: `${group && `${group}/`}${version} ${kind}`, customName: customSchemaName(group, version, kind) };
}
