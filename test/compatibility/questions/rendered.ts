// What needs the real Kustomize or Helm. The live objects come from the snapshot.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { URI } from 'vscode-uri';
import type { Build, Questions } from '../build';
import { brief, diagnosed, json, opened } from './reading';

const snapshot = '--snapshot snapshot';

/** Has the prod overlay take its base from a server on loopback while `use` runs. */
async function withRemoteBase({ dir }: Build, use: () => Promise<unknown>) {
  const base = readFileSync(path.join(dir, 'kustomize/base/shared.yaml'));
  const server = http.createServer((_, response) => response.end(base)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/shared.yaml`;
  writeFileSync(path.join(dir, 'kustomize/prod/kustomization.yaml'), `namespace: shop\nresources:\n  - ${url}\n`);
  return use().finally(() => server.close());
}

/** A finding on a value points into the values file. The template's line, which the first release gave, is the last of `related`. */
function inTemplates({ status, output }) {
  const findings = output.findings.map((finding) => ({ ...finding, ...finding.related?.at(-1) }));
  return { status, output: { ...output, findings: findings.sort((a, b) => a.line - b.line) } };
}

export const questions: Questions = {
  'check of an overlay': (build) => json(build, `check kustomize/prod ${snapshot}`),
  'diff of an overlay': (build) => json(build, `diff kustomize/prod ${snapshot}`),
  'blame of an overlay': (build) => json(build, `blame kustomize/prod ${snapshot}`),
  'check of a base, through both its deployed overlays': (build) => {
    const live = readFileSync(path.join(build.dir, 'snapshot/more.yaml'), 'utf8').split('---')[0];
    const staging = live.replace('namespace: shop', 'namespace: batch').replace('uid-shared', 'uid-staging');
    writeFileSync(path.join(build.dir, 'snapshot/staging.yaml'), staging);
    return brief(build, `check kustomize/base ${snapshot}`);
  },
  'check of a chart': async (build) => inTemplates(await json(build, `check project/chart ${snapshot}`)),
  'diff of a chart, with the release and values of the project file': async (build) =>
    inTemplates(await json(build, `diff project/chart ${snapshot}`)),

  '--remote-bases and remoteBases': (build) =>
    withRemoteBase(build, async () => {
      const inEditor = async (remoteBases: boolean) => {
        const client = await build.editor({ snapshot: 'snapshot', remoteBases });
        return (await opened(client, 'kustomize/prod/kustomization.yaml')).codes;
      };
      // The first release put the refusal on line 1, wherever the remote base was named.
      const refused = (await inEditor(false)).map((label) => label.replace(/^\d+:/, ''));
      return {
        refused: (await build.run(`check kustomize/prod ${snapshot}`)).status,
        check: await brief(build, `check kustomize/prod --remote-bases ${snapshot}`),
        diff: (await build.run(`diff kustomize/prod --remote-bases ${snapshot}`)).status,
        blame: (await build.run(`blame kustomize/prod --remote-bases ${snapshot}`)).status,
        editor: { refused, allowed: await inEditor(true) },
      };
    }),

  overlays: async (build) => {
    const checkedThrough = async (overlay: string) => {
      const client = await build.editor({ snapshot: 'snapshot', overlays: [path.join(build.dir, overlay)] });
      const { status, codes } = await opened(client, 'kustomize/base/shared.yaml');
      return { status: { ...status, overlay: { ...status.overlay, all: status.overlay.all.toSorted() } }, codes };
    };
    return { prod: await checkedThrough('kustomize/prod'), staging: await checkedThrough('kustomize/staging') };
  },
  'the pick of an overlay': async (build) => {
    const overlays = [path.join(build.dir, 'kustomize/staging')];
    const client = await build.editor({ snapshot: 'snapshot', hasOwnInterface: false, overlays });
    await client.open('kustomize/base/shared.yaml');
    const before = await diagnosed(client, 'not-in-snapshot');
    await client.pick({ overlay: path.join(build.dir, 'kustomize/prod') });
    return { before, after: await diagnosed(client, 'conflict') };
  },
  'trusted: false runs no program': async (build) => {
    const client = await build.editor({ snapshot: 'snapshot', trusted: false });
    const { status, codes } = await opened(client, 'kustomize/prod/kustomization.yaml');
    return { state: status.state, codes };
  },
  "a chart's rendered document": async (build) => {
    const client = await build.editor({ snapshot: 'snapshot' });
    const chart = path.join(build.dir, 'project/chart');
    const values = [path.join(build.dir, 'project/values/first.yaml')];
    const query = JSON.stringify({ chart, release: 'shared', namespace: 'shop', values });
    const uri = URI.from({ scheme: 'kube-ownership-chart', path: '/shared.yaml', query }).toString();
    const content = await client.request('kubeOwnership/content', { uri });
    const { codes, status } = await opened(client, uri, content);
    const links = await client.request('textDocument/documentLink', { textDocument: { uri } });
    return { content, codes, status, links };
  },
};
