import { cp, mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Failure } from '../../core/failure';
import type { JsonObject } from '../../core/json';
import type { ObjectId } from '../../core/object';
import { isBelow } from '../disk';
import { findProgram, offline, type RunOptions, runProgram } from '../program';
import { withScratch } from '../scratch';
import { explainHelm } from './complaint';

/** One run of `helm template`. */
export interface HelmRun extends Pick<RunOptions, 'env' | 'signal'> {
  chart: string;
  /** The chart's files by name, where it is in no folder. */
  packed?: ReadonlyMap<string, Uint8Array>;
  flags?: readonly string[];
  release?: string;
  namespace?: string;
  /** Paths of values files, later ones overriding earlier ones. */
  values?: readonly string[];
  /** These override the files, and reach Helm on standard input. */
  input?: JsonObject;
  /** Arguments of `--set`, which override all else. */
  assignments?: readonly string[];
  /** The editor's texts of the chart's files and the values files, where they differ from the disk's. */
  unsaved?: ReadonlyMap<string, string>;
  /** Template actions to run before the chart's own, for what Helm has no flag for. */
  prelude?: string;
  /** The URL of a relay, for capabilities and `lookup`. Without it, Helm contacts nothing. */
  server?: string;
  /** The chart's own code, which alone may be quoted in an error. */
  actions: string;
}

/** Helm stops at kinds that the server lacks. */
export type HelmAnswer = { text: string } | { missingKinds: Pick<ObjectId, 'apiVersion' | 'kind'>[] };

/** Helm runs the most deeply nested template first, and all templates share `.Release` and `.Values`. */
const preludeFile = `templates/${'z/'.repeat(24)}prelude.yaml`;

const versions = new Map<string, Promise<number>>();

/** Fetches nothing, and leaves nothing behind. Rejects with a Failure that quotes no value. */
export async function runHelm(run: HelmRun): Promise<HelmAnswer> {
  const helm = await findProgram('helm', run.env);
  if (!helm) throw new Failure('render', 'helm is not on PATH. Install it to check this chart.');
  return withScratch(async (scratch) => {
    const chart = await chartAsEdited(run, path.join(scratch, 'chart'));
    const values = await valuesAsEdited(run, scratch);
    const args = [
      'template',
      `--namespace=${run.namespace ?? 'default'}`,
      // Helm reads this flag as a line of CSV.
      ...values.map((file) => `--values="${file.replaceAll('"', '""')}"`),
      '--values=-',
      ...(run.assignments ?? []).map((assignment) => `--set=${assignment}`),
      // Even for an install, for which Helm would go on to check who owns each object, and stop there.
      '--is-upgrade',
      ...(run.flags ?? []),
      ...(await flagsFor(await versionOf(helm, run), run, scratch)),
    ];
    const result = await runProgram(helm, [...args, '--', run.release ?? 'release-name', chart], {
      signal: run.signal,
      input: JSON.stringify(run.input ?? {}),
      env: { ...offline(run.env), KUBECACHEDIR: path.join(scratch, 'cache') },
    });
    if ('output' in result) return { text: result.output };

    const unmapped = result.complaint.matchAll(/no matches for kind "(\w+)" in version "([\w./-]+)"/g);
    const missingKinds = Array.from(unmapped, ([, kind = '', apiVersion = '']) => ({ apiVersion, kind }));
    if (missingKinds.length > 0 && run.server) return { missingKinds };
    const complaint = values.reduce((text, copy, i) => text.replaceAll(copy, run.values?.[i] ?? ''), result.complaint);
    const cause = explainHelm(complaint, run.actions, run.values ?? []);
    throw new Failure('render', `helm template failed: ${cause.replace(/[.!]?$/, '.')}`);
  });
}

/** 316 for Helm 3.16. */
function versionOf(helm: string, { env }: HelmRun): Promise<number> {
  const ask = async (): Promise<number> => {
    const result = await runProgram(helm, ['version', '--short'], { env: offline(env) });
    const [, major, minor] = ('output' in result && /v(\d+)\.(\d+)/.exec(result.output)) || [];
    if (!major) throw new Failure('render', '`helm version` names no version. Check its installation.');
    return Number(major) * 100 + Number(minor);
  };
  const known = versions.get(helm) ?? ask();
  versions.set(helm, known);
  known.catch(() => versions.delete(helm));
  return known;
}

async function flagsFor(version: number, { server }: HelmRun, scratch: string): Promise<string[]> {
  // Validating values downloads whatever a chart's schema refers to.
  const always = version >= 316 ? ['--skip-schema-validation'] : [];
  if (!server) return always;
  if (version < 313) throw new Failure('render', 'Helm before 3.13 cannot render for a cluster. Install a newer one.');

  const kubeconfig = path.join(scratch, 'kubeconfig');
  const clusters = [{ name: 'relay', cluster: { server } }];
  const contexts = [{ name: 'relay', context: { cluster: 'relay' } }];
  await writeFile(kubeconfig, JSON.stringify({ 'current-context': 'relay', clusters, contexts }), { mode: 0o600 });
  return [
    ...always,
    `--kubeconfig=${kubeconfig}`,
    '--dry-run=server',
    '--disable-openapi-validation',
    '--burst-limit=10000',
    // Helm 3 takes the server's capabilities only with this flag, and Helm 4 refuses it.
    ...(version < 400 ? ['--validate'] : []),
  ];
}

/** The chart itself, or where it has to differ from what is saved, a copy. */
async function chartAsEdited({ chart, packed, unsaved = new Map(), prelude }: HelmRun, copy: string): Promise<string> {
  const edited = [...unsaved]
    .filter(([file]) => isBelow(file, chart))
    .map(([file, text]) => [path.relative(chart, file), text] as const);
  const contents = new Map<string, string | Uint8Array>(packed ?? edited);
  if (prelude) contents.set(preludeFile, prelude);
  if (contents.size === 0) return chart;

  const filter = (file: string): boolean => !['.git', 'node_modules'].includes(path.basename(file));
  if (!packed)
    await cp(chart, copy, { recursive: true, dereference: true, filter }).catch(() => {
      throw new Failure('render', 'The chart could not be copied for rendering. See whether it has a broken link.');
    });
  for (const [name, content] of contents) {
    const target = path.join(copy, name);
    // A record or an archive can name any path.
    if (!isBelow(target, copy)) continue;
    await mkdir(path.dirname(target), { recursive: true });
    await writeFile(target, content);
  }
  return copy;
}

function valuesAsEdited({ values = [], unsaved }: HelmRun, scratch: string): Promise<string[]> {
  const copies = values.map(async (file, index) => {
    const [text, copy] = [unsaved?.get(file), path.join(scratch, `values-${index}.yaml`)];
    return text === undefined ? file : writeFile(copy, text).then(() => copy);
  });
  return Promise.all(copies);
}
