// The command line, on a snapshot. Paths are given in alphabetical order, as no order of results was promised.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { byName, firstCodes, setOf } from '../answers';
import type { Build, Questions } from '../build';
import { brief, json } from './reading';

const snapshot = '--snapshot snapshot';
const appliers = `auto kubectl-server-side kubectl-client-side helm-server-side helm-client-side argocd-server-side
  argocd-client-side flux server-side`.split(/\s+/);

const each = (lines: string[], read: (build: Build, line: string) => unknown): Questions =>
  Object.fromEntries(lines.map((line) => [line, (build) => read(build, `${line} ${snapshot}`)]));

/** Text is for people, so only its presence counts, and the stream that it is on. */
async function printed({ run }: Build, line: string) {
  const { status, stdout, stderr } = await run(line);
  return { status, stream: stdout ? 'stdout' : stderr && 'stderr', isJson: stdout.startsWith('{') };
}

/** Each flag in a command's help, with its choices. */
async function flagsOf({ run }: Build, command: string) {
  const { stdout } = await run(`${command} --help`);
  const entries = stdout.split(/\n {2}(?=-)/).slice(1);
  return Object.fromEntries(
    entries.map((entry) => {
      const choices = /\(choices:([^)]*)/.exec(entry)?.[1].match(/(?<=")[\w-]+(?=")/g) ?? [];
      return [/^(-\w, )?--[\w-]+/.exec(entry)[0], setOf(choices)];
    }),
  );
}

/** Whether each of an owner's 30 dependents is named, which are enough to be folded. */
async function dependentsNamed({ run, dir }: Build, line: string) {
  const configMap = (name: string, more?: object) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name, namespace: 'crowd', uid: name, ...more },
  });
  const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'owner', uid: 'owner' }];
  const dependents = Array.from({ length: 30 }, (_, index) => configMap(`part-${index}`, { ownerReferences }));
  const list = { apiVersion: 'v1', kind: 'List', items: [configMap('owner'), ...dependents] };
  writeFileSync(path.join(dir, 'snapshot/crowd.json'), JSON.stringify(list));
  const { status, stdout } = await run(line);
  return { status, namesAll: new Set(stdout.match(/part-\d+/g)).size === dependents.length };
}

export const questions: Questions = {
  ...Object.fromEntries(
    ['check', 'diff', 'blame', 'watch', 'tree', 'delete-preview', 'ignored'].map((command) => [
      `${command} --help`,
      (build) => flagsOf(build, command),
    ]),
  ),
  '--version': async ({ run }) => /^\d+\.\d+\.\d+/.test((await run('--version')).stdout),

  ...each(
    [
      'check shop',
      'check codes',
      'check argocd',
      'check project/apps project/jobs project/prod',
      'diff codes/secret.yaml project/jobs shop/settings.yaml shop/web.yaml',
      'diff codes/shared.yaml --applier server-side --field-manager ci --force-conflicts',
      'blame shop/web.yaml',
      'blame configmaps/shared -n shop',
      'blame codes/unchecked.yaml',
      'tree deploy/web -n shop',
      'tree cm/leaving --namespace batch',
      'delete-preview cm/shared -n shop',
      'delete-preview deployments.apps/web -n shop --cascade background',
      'delete-preview cm/shared -n shop --cascade foreground',
      'delete-preview cm/shared -n shop --cascade orphan',
      'ignored cm/synced -n shop',
      'ignored cm/synced -n shop --rules argocd/application.yaml',
      'ignored deploy/web -n shop --rules argocd/application.yaml',
    ],
    json,
  ),

  ...each(
    [
      ...appliers.map((applier) => `check codes/secret.yaml codes/shared.yaml shop/settings.yaml --applier ${applier}`),
      'check codes/shared.yaml --field-manager ci',
      'check codes/shared.yaml --force-conflicts',
      'check shop/search.yaml --fail-on error',
      'check shop/search.yaml --fail-on warning',
      'check shop/web.yaml --fail-on never',
      'check codes/unchecked.yaml --fail-on never',
      'check project/jobs -n shop',
      'diff shop/search.yaml',
    ],
    brief,
  ),
  'check -': (build) =>
    brief(build, `check - -n shop ${snapshot}`, {
      input: readFileSync(path.join(build.dir, 'project/apps/forced.yaml'), 'utf8'),
    }),
  'check - with nothing to read': (build) => brief(build, `check - ${snapshot}`),
  'check without a cluster': (build) => brief(build, 'check shop/web.yaml'),
  'a snapshot of one file, which gives the namespace': (build) =>
    brief(build, 'check - --snapshot snapshot/shop.json', {
      input: 'apiVersion: v1\nkind: Service\nmetadata: { name: a }\nspec: { ports: [{ port: 80 }] }',
    }),

  ...each(
    [
      'check shop --format text',
      'diff shop/web.yaml --format text',
      'blame shop/web.yaml --format text',
      'ignored cm/synced -n shop --format text',
      'tree deploy/absent -n shop',
      'watch deploy/web -n shop',
      'check shop --applier nothing',
      'check',
    ],
    printed,
  ),
  ...each(
    [
      'tree cm/owner -n crowd --format text',
      'tree cm/owner -n crowd --all',
      'delete-preview cm/owner -n crowd --format text',
      'delete-preview cm/owner -n crowd --all',
    ],
    dependentsNamed,
  ),

  'check --format sarif': async ({ run }) => {
    const { status, stdout } = await run(`check codes/unchecked.yaml shop/web.yaml --format sarif ${snapshot}`);
    const log = JSON.parse(stdout);
    const { tool, results } = log.runs[0];
    const { rules, version } = tool.driver;
    // A new rule may stand anywhere in the list, so an index counts for the rule that it leads to.
    for (const result of results) if ('ruleIndex' in result) result.ruleIndex = rules[result.ruleIndex].id;
    log.runs[0].results = results.filter(({ ruleId }) => firstCodes.includes(ruleId));
    Object.assign(tool.driver, { rules: byName(rules, ({ id }) => id), version: typeof version });
    return { status, log };
  },
  'check --format github': async ({ run, dir }) => {
    const line = `check codes/unchecked.yaml shop --format github ${snapshot}`;
    const { status, stdout } = await run(line, { env: { GITHUB_WORKSPACE: path.join(dir, 'shop') } });
    const annotations = [...stdout.matchAll(/^::(\w+) (.*?)::./gm)].map(([, level, properties]) => ({
      level,
      properties: setOf(properties.split(',')),
    }));
    return { status, annotations };
  },
};
