// What needs a real API server: connecting, dry runs and watches.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { URI } from 'vscode-uri';
import { eventually } from '../../support/eventually';
import type { Sandbox } from '../../support/sandbox';
import type { Build, Questions } from '../build';
import { brief, diagnosed, json, notified, opened } from './reading';

const settings = (data: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata: { ${data} }\n`;

/** Only a dry run finds fault with it: the server warns that `externalIPs` has no effect. */
const warnedOf =
  'apiVersion: v1\nkind: Service\nmetadata: { name: a }\nspec: { type: ExternalName, externalName: a, externalIPs: [192.0.2.1] }\n';

function applyAs({ bash }: Sandbox, manager: string, manifest: string) {
  return bash(`kubectl apply --server-side --force-conflicts --field-manager ${manager} -f -`, manifest);
}

/** A kubeconfig with the contexts `lab` and `prod`, which differ in their namespace. */
function kubeconfigFor({ dir }: Build, box: Sandbox) {
  const config = JSON.parse(readFileSync(box.kubeconfig(), 'utf8'));
  config.contexts.push({ name: 'prod', context: { ...config.contexts[0].context, namespace: 'default' } });
  const file = path.join(dir, 'kubeconfig');
  writeFileSync(file, JSON.stringify(config));
  return file;
}

const connected = (build: Build, box: Sandbox, options: object = {}) =>
  build.editor({ kubeconfig: kubeconfigFor(build, box), context: 'lab', ...options });

/** The project names the namespace of the examples, in which another test expects no request. */
function moveProject({ dir }, { namespace }) {
  const file = path.join(dir, 'project/.kube-ownership.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace('namespace: shop', `namespace: ${namespace}`));
}

export const questions: Questions = {
  '--kubeconfig, KUBECONFIG, --context and --no-dry-run': async (build, box) => {
    const env = { KUBECONFIG: kubeconfigFor(build, box) };
    await applyAs(box, 'other', settings('mode: a'));
    const [input, conflicting] = [settings('mode: b'), '- --applier server-side --field-manager ci'];
    return {
      warning: await json(build, 'check - --kubeconfig kubeconfig', { input: warnedOf }),
      check: await brief(build, `check ${conflicting}`, { input, env }),
      checkInProd: await brief(build, `check ${conflicting} --context prod`, { input, env }),
      checkLocally: await brief(build, `check ${conflicting} --no-dry-run`, { input, env }),
      diff: await brief(build, `diff ${conflicting} --kubeconfig kubeconfig`, { input }),
      diffInProd: await brief(build, `diff ${conflicting} --context prod`, { input, env }),
      diffLocally: await brief(build, `diff ${conflicting} --no-dry-run`, { input, env }),
    };
  },
  '--kubeconfig and --context of the commands on one object': async (build, box) => {
    kubeconfigFor(build, box);
    await applyAs(box, 'gitops', settings('mode: a'));
    const statuses = {};
    for (const command of ['blame', 'tree', 'delete-preview', 'ignored']) {
      const line = `${command} cm/settings --kubeconfig kubeconfig --context`;
      const [lab, prod] = await Promise.all([build.run(`${line} lab`), build.run(`${line} prod`)]);
      statuses[command] = { lab: lab.status, prod: prod.status };
    }
    return statuses;
  },
  '--also-context': async (build, box) => {
    moveProject(build, box);
    const env = { KUBECONFIG: kubeconfigFor(build, box) };
    const flags = 'project/prod/release.yaml -n default';
    return {
      without: await brief(build, `check ${flags}`, { env }),
      check: await brief(build, `check ${flags} --also-context prod --also-context lab`, { env }),
      diff: await brief(build, `diff ${flags} --also-context prod`, { env }),
      blame: await brief(build, `blame ${flags} --also-context prod`, { env }),
    };
  },
  'applier-warning': async (build, box) => {
    kubeconfigFor(build, box);
    const line = 'check - --kubeconfig kubeconfig --applier helm-server-side -n absent';
    return brief(build, line, { input: settings('mode: a') });
  },

  watch: async (build, box) => {
    kubeconfigFor(build, box);
    await applyAs(box, 'argo', settings('mode: a'));
    const { child, closed } = build.start(
      'watch cm/settings --kubeconfig kubeconfig --context prod --format json -n ' + box.namespace,
    );
    let [stdout, stderr] = ['', ''];
    child.stdout.on('data', (chunk) => (stdout += chunk));
    child.stderr.on('data', (chunk) => (stderr += chunk));
    await eventually(() => expect(stderr).not.toBe(''));
    await applyAs(box, 'flux', settings('mode: b'));
    await applyAs(box, 'argo', settings('mode: a'));
    await applyAs(box, 'flux', settings('mode: b, extra: x'));
    await applyAs(box, 'flux', settings('mode: b'));
    await applyAs(box, 'argo', settings('mode: b'));
    await box.bash('kubectl delete cm settings; kubectl create cm settings');
    await eventually(() => expect(stdout).toContain('"created"'), { timeout: 15_000 });
    child.kill('SIGINT');
    const [status] = await closed;
    const events = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    return { status, events: events.map((event) => ({ ...event, time: Date.parse(event.time) > 0 })) };
  },

  'contexts and suggestedContext': async (build, box) => {
    const client = await connected(build, box, { context: '', suggestedContext: 'prod' });
    const { status } = await opened(client, 'plain/a.yaml', settings('mode: a'));
    return { contexts: await client.request('kubeOwnership/contexts', {}), status };
  },
  'the pick of a context': async (build, box) => {
    const client = await connected(build, box, { context: '', hasOwnInterface: false });
    const file = await client.open('plain/a.yaml', warnedOf);
    const before = await diagnosed(client, 'unchecked');
    const [{ command }] = await client.request('textDocument/codeAction', {
      textDocument: { uri: file.uri },
      range: before.range,
      context: { diagnostics: [before] },
    });
    await client.request('workspace/executeCommand', command);
    return { before, command, after: await diagnosed(client, 'server-warning') };
  },
  'acceptedContexts and trusted': async (build, box) => {
    moveProject(build, box);
    const statusWith = async (options: object) => {
      const { state, offer, origin } = (await opened(await connected(build, box, options), 'project/prod/release.yaml'))
        .status;
      return { state, offer, origin };
    };
    const acceptedContexts = { prod: box.plane.server };
    return {
      notAccepted: await statusWith({}),
      accepted: await statusWith({ acceptedContexts }),
      untrusted: await statusWith({ acceptedContexts, trusted: false }),
    };
  },
  dryRun: async (build, box) => {
    const onSave = await connected(build, box, { dryRun: 'onSave' });
    await onSave.open('plain/a.yaml', warnedOf);
    const onType = await connected(build, box, { dryRun: 'onType' });
    const { file } = await opened(onType, 'plain/b.yaml', settings('mode: a'));
    await file.type(warnedOf);
    const never = await connected(build, box, { dryRun: 'never' });
    const quiet = await opened(never, 'plain/a.yaml');
    const confirmed = {
      onSave: await diagnosed(onSave, 'server-warning'),
      onType: await diagnosed(onType, 'server-warning', 2),
    };
    await sleep(500);
    return { ...confirmed, never: await quiet.file.diagnostics() };
  },
  'field-contested, contentChanged and owners/changed': async (build, box) => {
    await applyAs(box, 'argo', settings('mode: a'));
    const client = await connected(build, box);
    const { status } = await opened(client, 'plain/a.yaml', settings('mode: a'));
    const query = JSON.stringify({ origin: status.origin, object: status.objects[0] });
    const uri = URI.from({ scheme: 'kube-ownership', path: '/lab/settings.yaml', query }).toString();
    await opened(client, uri, await client.request('kubeOwnership/content', { uri }));
    await client.request('kubeOwnership/owners/show', { subject: { objects: status.objects } });
    for (const manager of ['flux', 'argo', 'flux', 'argo']) await applyAs(box, manager, settings(`mode: ${manager}`));
    const { code, severity, range } = await diagnosed(client, 'field-contested');
    await box.bash('kubectl delete cm settings');
    return {
      contested: { code, severity, range },
      contentChanged: await notified(client, 'kubeOwnership/contentChanged'),
      ownersChanged: await notified(client, 'kubeOwnership/owners/changed'),
    };
  },
};
