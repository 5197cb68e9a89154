import { expect } from 'vitest';
import { Failure } from '../../server/src/core/failure';
import { eventually } from '../support/eventually';

export const configMaps = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  plural: 'configmaps',
  singular: 'configmap',
  shortNames: ['cm'],
  namespaced: true,
  verbs: [],
};

export const configMap = (name, data = {}, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});

export const apply = (body, manager = 'test', force = false) => ({ type: 'apply' as const, body, manager, force });

export async function failureOf(attempt) {
  const error = await (async () => (typeof attempt === 'function' ? attempt() : attempt))().then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(Failure);
  return error as Failure;
}

export async function all(pages) {
  const objects = [];
  for await (const page of pages) objects.push(...page);
  return objects;
}

export const names = (objects) => objects.map((object) => object.metadata.name);

export const times = (count, task) => Promise.all(Array.from({ length: count }, (_, index) => task(index)));

/** Starts a watch, and keeps its events as short lines. */
export function watching(cluster, selection) {
  const controller = new AbortController();
  const lines = [];
  const describe = ({ metadata, data }) => [metadata.name, ...Object.values(data ?? {})].join('=');
  const listener = ({ type, objects, object, failure }) =>
    lines.push(`${type} ${failure?.reason ?? (objects ?? [object]).map(describe).join(' ')}`.trim());
  cluster.watch(selection, listener, controller.signal);
  return {
    lines,
    stop: () => controller.abort(),
    sees: (...expected) => eventually(() => expect(lines).toEqual(expected)),
    endsWith: (expected) => eventually(() => expect(lines.at(-1)).toBe(expected)),
  };
}

/** Something to ask for where only reaching the server matters. */
export const absent = { resource: configMaps, namespace: 'default', name: 'absent' };
