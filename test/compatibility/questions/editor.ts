// The language server, on a snapshot.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { URI } from 'vscode-uri';
import { byName, setOf } from '../answers';
import { type Build, type Questions, workspace } from '../build';
import { diagnosed, notified, opened } from './reading';

const web = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'web' };
const shared = { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'shop', name: 'shared' };
const unplaced = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shared\ndata:\n  a: one\n  mode: filed\n';
const owned = `apiVersion: v1
kind: ConfigMap
metadata:
  name: owned
  namespace: shop
  ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: web
      uid: stale
`;

const originOf = ({ dir }: Build) => ({ snapshot: path.join(dir, 'snapshot') });

async function editing(build: Build, name: string, options: object = {}, text?: string) {
  const client = await build.editor({ snapshot: 'snapshot', ...options });
  return { client, ...(await opened(client, name, text)) };
}

const hintedLines = async (file) => (await file.hints()).map((hint: string) => parseInt(hint));

/** The commands that lenses or actions run, with their arguments. */
const commandsOf = (offers) =>
  byName(
    offers.flatMap(({ command }) => (command?.command ? command : [])),
    ({ command }) => command,
  );

/** What the settings make of one file, as initializationOptions and as a later change of configuration. */
const effectOf = (settings: (build: Build) => object): Questions[string] => {
  return async (build) => {
    const read = async ({ file, codes, status }) => ({
      codes,
      appliers: status.appliers,
      origin: status.origin,
      hintedLines: await hintedLines(file),
      hasLenses: (await file.lenses()).length > 0,
    });
    const client = await build.editor({ snapshot: 'snapshot', namespace: 'shop' });
    await client.configure(settings(build));
    const initial = await editing(build, 'plain/a.yaml', { namespace: 'shop', ...settings(build) }, unplaced);
    return { atStart: await read(initial), later: await read(await opened(client, 'plain/a.yaml')) };
  };
};

export const questions: Questions = {
  capabilities: async (build) => {
    const { executeCommandProvider, codeActionProvider, ...rest } = (await build.editor({ hasOwnInterface: false }))
      .capabilities;
    const { textDocumentSync, ...providers } = rest;
    return {
      textDocumentSync,
      providers: setOf(Object.keys(providers).filter((name) => providers[name])),
      codeActionKinds: setOf(codeActionProvider.codeActionKinds),
      commands: setOf(executeCommandProvider.commands),
    };
  },

  'the standard features': async (build) => {
    const client = await build.editor({ snapshot: 'snapshot', hasOwnInterface: false });
    const file = await client.open('shop/web.yaml');
    const diagnostic = await diagnosed(client, 'conflict', 1);
    const actions = await file.actions('replicas');
    return {
      diagnostic,
      hoverNamesOwner: (await file.hover('replicas')).includes('kubectl'),
      hintedLines: await hintedLines(file),
      edits: setOf(actions.flatMap(({ edit }) => (edit ? JSON.stringify(edit.changes[file.uri]) : []))),
      commands: commandsOf(actions),
    };
  },
  'hasOwnInterface, and the messages about a file': async (build) => {
    const { client, file, status } = await editing(build, 'shop/web.yaml');
    const { uri } = file;
    return {
      serverTakesCommands: client.capabilities.executeCommandProvider !== undefined,
      status,
      lenses: commandsOf(await file.lenses()),
      objectAt: await client.request('kubeOwnership/objectAt', { uri, line: 7 }),
      preview: await client.request('kubeOwnership/preview', { uri, object: web }),
      blame: await client.request('kubeOwnership/blame', { uri }),
    };
  },
  'completion and definition of an owner': async (build) => {
    const { client, file } = await editing(build, 'plain/a.yaml', {}, owned);
    const params = { textDocument: { uri: file.uri }, position: file.at('name: w|eb') };
    const completion = await client.request('textDocument/completion', params);
    return {
      completion: setOf((completion.items ?? completion).map(({ label }) => label)),
      definition: await client.request('textDocument/definition', params),
    };
  },
  'silencing comments and the project file': async (build) => {
    const { client, codes } = await editing(build, 'project/apps/silenced.yaml');
    const [forced, job] = [
      await opened(client, 'project/apps/forced.yaml'),
      await opened(client, 'project/jobs/job.yml'),
    ];
    return { silenced: codes, forced: [forced.codes, forced.status], job: [job.codes, job.status] };
  },

  'namespace: batch': effectOf(() => ({ namespace: 'batch' })),
  'applier, fieldManager and forceConflicts': effectOf(() => ({
    applier: 'server-side',
    fieldManager: 'ci',
    forceConflicts: true,
  })),
  'inlayHints: all, codeLens: false': effectOf(() => ({ inlayHints: 'all', codeLens: false })),
  'namespace: shop, inlayHints: others, codeLens: true': effectOf(() => ({ inlayHints: 'others', codeLens: true })),
  'inlayHints: off': effectOf(() => ({ inlayHints: 'off' })),
  fileAppliers: effectOf(({ dir }) => ({ fileAppliers: { [path.join(dir, 'plain/a.yaml')]: { applier: 'flux' } } })),
  example: effectOf((build) => ({
    snapshot: '',
    example: { folder: path.join(build.dir, 'plain'), ...originOf(build) },
  })),

  'kubeOwnership.pick': async (build) => {
    const client = await build.editor({ snapshot: 'snapshot', hasOwnInterface: false });
    const file = await client.open('codes/shared.yaml');
    await diagnosed(client, 'conflict');
    await client.pick({ file: file.file, applier: 'server-side', fieldManager: 'ci', forceConflicts: true });
    return diagnosed(client, 'overwrite');
  },
  'kubeOwnership.offerFix': async (build) => {
    const client = await build.editor({ hasOwnInterface: false });
    const fix = { command: 'kubectl version', note: 'A note.' };
    await client.request('workspace/executeCommand', { command: 'kubeOwnership.offerFix', arguments: [fix] });
    const { type, message } = await notified(client, 'window/showMessage');
    return { type, hasBoth: message.includes(fix.command) && message.includes(fix.note) };
  },

  'content, chartOf and reconnect': async (build) => {
    const client = await build.editor({ snapshot: 'snapshot' });
    const query = JSON.stringify({ origin: originOf(build), object: shared });
    const live = URI.from({ scheme: 'kube-ownership', path: '/snapshot/shop/shared.yaml', query }).toString();
    const template = URI.file(path.join(build.dir, 'project/chart/templates/settings.yaml')).toString();
    return {
      content: await client.request('kubeOwnership/content', { uri: live }),
      chartOf: await client.request('kubeOwnership/chartOf', { uri: template }),
      reconnect: await client.request('kubeOwnership/reconnect', {}),
    };
  },
  checkWorkspace: async (build) => {
    for (const folder of ['argocd', 'codes', 'kustomize', 'project', 'snapshot'])
      rmSync(path.join(build.dir, folder), { recursive: true });
    const client = await build.editor({ snapshot: path.join(workspace, 'snapshot') });
    const { objects, findings, unchecked } = await client.request('kubeOwnership/checkWorkspace', {});
    return { objects, unchecked, hasFindings: findings > 0, closedFile: await diagnosed(client, 'reverts-to-default') };
  },
  'the owner tree': async (build) => {
    const client = await build.editor({ snapshot: 'snapshot' });
    const request = (name: string, params: object = {}) => client.request(`kubeOwnership/owners/${name}`, params);
    const show = await request('show', { subject: { objects: [shared] }, afresh: true });
    const roots = await request('children', { path: [] });
    const answers = {
      show,
      roots,
      children: await request('children', { path: roots[0].path }),
      objects: await request('objects'),
      pathTo: await request('pathTo', { uid: 'uid-backup' }),
      namespaces: await request('namespaces'),
      manifests: await request('manifests', { objects: [web] }),
      previewDeletion: await request('previewDeletion', { origin: originOf(build), object: shared }),
    };
    await request('show', { origin: originOf(build), subject: { namespace: 'batch' } });
    const inNamespace = await request('objects');
    const clusterScope = await request('show', { subject: { clusterScope: true } });
    return { ...answers, inNamespace, clusterScope, hide: await request('hide'), hidden: await request('objects') };
  },
};
