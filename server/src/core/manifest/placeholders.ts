import { child, isMap, type Json, type JsonObject, mapAt, type Pointer, stringAt } from '../json';
import { isBuiltIn } from './recognize';

interface Placeholder {
  reason: 'template' | 'variable';
  pointer: Pointer;
}

/** Fields of built-in kinds whose real values never hold `$` or `{`. */
const strictFields = new Set(
  `image imagePullPolicy name namespace replicas minReplicas maxReplicas port containerPort targetPort nodePort host
  hosts hostnames cpu memory storage storageClassName ingressClassName secretName claimName serviceName serviceAccountName
  schedule labels matchLabels selector nodeSelector caBundle runAsUser runAsGroup fsGroup`.split(/\s+/),
);

/** Where templates, variables and scripts are content, meant for the program that reads them. */
const freeFields = new Set(['data', 'stringData', 'annotations', 'managedFields', 'status', 'versions', 'parameters']);

const helmValue = /\{\{[^{}]*\.(Values|Release|Chart)\.|\{\{-? *(include|template) "/;

/**
 * The first sign that a file is meant to be rendered before it is applied. `{{ }}`, `${X}` and `$(X)` are at home in
 * scripts, alert rules and many custom resources, so they count only where no API server would take them.
 */
export function findPlaceholder(object: JsonObject): Placeholder | undefined {
  const apiVersion = stringAt(object, 'apiVersion') ?? '';
  const { name = null, generateName = null, namespace = null, labels = null } = mapAt(object, 'metadata');
  const identity = { apiVersion, kind: object.kind ?? null, metadata: { name, generateName, namespace, labels } };
  const encoded: JsonObject = apiVersion === 'v1' && object.kind === 'Secret' ? { data: object.data ?? null } : {};
  return search({ ...identity, ...encoded }, true) ?? (isBuiltIn(apiVersion) ? search(object, false) : undefined);
}

function search(value: Json, strict: boolean): Placeholder | undefined {
  if (typeof value === 'string') {
    if (strict ? value.includes('{{') : helmValue.test(value)) return { reason: 'template', pointer: [] };
    return strict && /\$[{(A-Za-z_]/.test(value) ? { reason: 'variable', pointer: [] } : undefined;
  }
  if (!isMap(value) && !Array.isArray(value)) return undefined;
  for (const key of Object.keys(value)) {
    if (!strict && freeFields.has(key)) continue;
    const step = Array.isArray(value) ? Number(key) : key;
    const found = search(child(value, step) ?? null, strict || strictFields.has(key));
    if (found) return { ...found, pointer: [step, ...found.pointer] };
  }
  return undefined;
}
