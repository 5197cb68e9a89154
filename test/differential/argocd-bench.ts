import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';
import { parse, stringify } from 'yaml';
import { managersOf } from '../../server/src/core/fields/managers';
import { formatPath } from '../../server/src/core/fields/path';
import { omit } from '../../server/src/core/json';
import { lastAppliedAnnotation } from '../../server/src/core/object';
import { cli } from '../support/cli-in-process';
import { eventually } from '../support/eventually';
import { kinds } from './argocd-histories';

export const applicationsUrl = '/apis/argoproj.io/v1alpha1/namespaces/argocd/applications';
const refresh = 'argocd.argoproj.io/refresh';
export const mergePatch = 'application/merge-patch+json';

export function urlOf(box, { kind, name = '' }) {
  const { apiVersion } = kinds[kind];
  const root = apiVersion === 'v1' ? '/api' : '/apis';
  return `${root}/${apiVersion}/namespaces/${box.namespace}/${kind.toLowerCase()}s${name && `/${name}`}`;
}

/** An Application for the checkout's folder of the same name. */
export function applicationOf(box, name, spec = {}) {
  const origin = { repoURL: `file://${box.dir}`, targetRevision: 'main' };
  const sources = spec.sources
    ? { sources: spec.sources.map((source) => ({ ...origin, ...source })) }
    : { source: { ...origin, path: name, ...spec.source } };
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: `${box.namespace}-${name}`, namespace: 'argocd', labels: { checkout: box.namespace } },
    spec: { project: 'default', destination: { name: 'in-cluster', namespace: box.namespace }, ...spec, ...sources },
  };
}

export async function liveApplications(box) {
  return (await box.driver.must('GET', `${applicationsUrl}?labelSelector=checkout%3D${box.namespace}`)).items;
}

const patchApplication = (box, { metadata }, body, type = mergePatch) =>
  box.driver.must('PATCH', `${applicationsUrl}/${metadata.name}`, body, type);

const until = (attempt) => eventually(attempt, { timeout: 120_000, interval: 300 });

/** Has the controller compare them anew, and gives them as they then are. */
export async function refreshed(box, applications) {
  const request = { metadata: { annotations: { [refresh]: 'normal' } } };
  await Promise.all(applications.map((each) => patchApplication(box, each, request)));
  return until(async () => {
    const live = await liveApplications(box);
    expect(live.filter(({ metadata }) => metadata.annotations?.[refresh])).toEqual([]);
    return applications.map(({ metadata }) => live.find((each) => each.metadata.name === metadata.name));
  });
}

/**
 * Commits, syncs them all, and gives each one's `operationState`. An automated one is left to the controller. Where
 * that sees no reason to sync, it gets a manual sync that does not prune. Where it cannot compare, as with an unknown
 * field under server-side apply, the manual sync prunes as the automated one would have.
 */
export async function sync(box, applications) {
  const specs = new Map((await liveApplications(box)).map(({ metadata, spec }) => [metadata.name, spec]));
  const added = applications.filter(({ metadata }) => !specs.has(metadata.name));
  const changed = applications.filter(
    (each) => !added.includes(each) && !isDeepStrictEqual(specs.get(each.metadata.name), parse(stringify(each.spec))),
  );
  // Before the commit, or an automated sync could take the new files with the old options.
  const respecify = (each) =>
    patchApplication(box, each, [{ op: 'replace', path: '/spec', value: each.spec }], 'application/json-patch+json');
  await Promise.all(changed.map(respecify));
  const head = (await box.step('commit; git rev-parse HEAD')).trim();
  await Promise.all(added.map((each) => box.driver.must('POST', applicationsUrl, each)));

  const isAtHead = (operation) => [operation?.sync.revision, operation?.sync.revisions?.[0]].includes(head);
  const automated = applications.filter(({ spec }) => spec.syncPolicy?.automated);
  const compared = await refreshed(box, automated);
  const namesOf = (matches) => compared.filter(matches).map(({ metadata }) => metadata.name);
  const begun = namesOf(({ operation, status }) => isAtHead(operation) || isAtHead(status.operationState?.operation));
  const incomparable = namesOf(({ status }) => status.sync.status === 'Unknown');
  const start = (application) => {
    const { sources, syncPolicy: { automated: policy, syncOptions } = {} } = application.spec;
    const revision = sources ? { revisions: sources.map(() => head) } : { revision: head };
    const prune = !policy || (policy.prune && incomparable.includes(application.metadata.name));
    const options = { prune, syncOptions };
    // As its API server does. Else a sync of several phases resumes from the results of the last one.
    const status = { operationState: null };
    return patchApplication(box, application, { operation: { sync: { ...revision, ...options } }, status });
  };
  await Promise.all(applications.filter(({ metadata }) => !begun.includes(metadata.name)).map(start));

  await until(async () => {
    const waiting = (await liveApplications(box)).filter(({ operation }) => operation);
    expect(waiting.map(({ metadata, status }) => `${metadata.name}: ${status?.operationState?.message}`)).toEqual([]);
  });
  await until(async () => {
    const going = [...(await liveObjects(box)).values()].filter(({ metadata }) => metadata.deletionTimestamp);
    expect(going.map(({ metadata }) => `${metadata.name} ${metadata.finalizers}`)).toEqual([]);
  });
  return (await refreshed(box, applications)).map(({ status }) => status.operationState);
}

/** By name, which the tests keep unique across kinds. */
export async function liveObjects(box) {
  const lists = Object.entries(kinds).map(async ([kind, { apiVersion }]) => {
    const { items } = await box.driver.must('GET', urlOf(box, { kind }));
    return items.map((item) => [item.metadata.name, { apiVersion, kind, ...item }]);
  });
  return new Map((await Promise.all(lists)).flat());
}

/** What `diff` says of each object, by its name. */
export async function prediction(box, user) {
  const { json, stderr } = await cli(box, ['diff', '.', '--format=json', `--kubeconfig=${box.kubeconfig(user)}`]);
  expect(stderr).toBe('');
  const { objects, findings } = json();
  expect.soft(findings.filter(({ code }) => code === 'unchecked')).toEqual([]);
  const said = new Map(
    objects.map(({ object, action, after }) => [object.name, { action, after: parse(after), text: after }]),
  );
  for (const { object, basis, message } of findings.filter(({ code }) => ['rejected', 'conflict'].includes(code)))
    said.set(object.name, { ...said.get(object.name), refusal: { basis, message } });
  return said;
}

const bookkeeping = [lastAppliedAnnotation, 'argocd.argoproj.io/tracking-id', 'deployment.kubernetes.io/revision'];

/** What a sync decides about an object. */
export function contentOf({ metadata: { labels = {}, annotations = {}, finalizers }, ...rest }) {
  return { ...omit(rest, 'status'), labels, finalizers, annotations: omit(annotations, ...bookkeeping) };
}

/** Not Kubernetes itself, which writes the status, and puts a claim's finalizer back. */
function ownersOf(object) {
  const owned = managersOf(object)
    .filter(({ name }) => name !== 'kube-controller-manager')
    .flatMap(({ name, fields }) => fields.leaves().map((path) => `${formatPath(path)} ${name}`));
  return new Set(owned.filter((text) => !bookkeeping.some((name) => text.includes(name))));
}

export function actionBetween(before, after, { isWritten, isHook }) {
  const isNew = after && after.metadata.uid !== before?.metadata.uid;
  if (isNew) return isHook ? 'hook' : before ? 'recreate' : 'create';
  if (!after) return before ? 'delete' : 'absent';
  if (!isWritten) return 'leave';
  const isSame = [contentOf, ownersOf].every((part) => isDeepStrictEqual(part(before), part(after)));
  return isSame ? 'none' : 'update';
}
