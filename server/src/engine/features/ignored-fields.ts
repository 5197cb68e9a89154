import type { Comparison } from '../../core/blame/field-report';
import { Failure } from '../../core/failure';
import { groupBy } from '../../core/maps';
import type { Json } from '../../core/json';
import { groupOf, idOf, type KubeObject, type ObjectId } from '../../core/object';
import { Inputs } from '../../core/revisions';
import type { RenderedObject } from '../../core/sets/rendered';
import { type Cover, fieldText, matcherText, targetOf } from '../../core/tools/argocd/covers';
import { configName, isHolder } from '../../core/tools/argocd/holders';
import { type Matcher, respectOption, respectsRules, selects } from '../../core/tools/argocd/rules';
import { gapsIn, type Holding, rulesOf, type Setup } from '../../core/tools/argocd/setup';
import type { Workspace } from '../../workspace/workspace';
import type { ConnectedCluster } from '../connected-cluster';

/** What Argo CD's ignore rules cover of one live object. */
export interface IgnoredFields {
  object: ObjectId;
  managed: boolean;
  application?: string;
  respectIgnoreDifferences?: boolean;
  /** A sentence on what a sync does to the covered fields, where there are any. */
  verdict?: string;
  rules: { title: string; file?: string; entries: IgnoreEntry[] }[];
  /** Where the Application and argocd-cm come from: a file, or else a namespace, which can lack the object. */
  sources: { title: string; file?: string; namespace: string; isFound: boolean }[];
  warnings: string[];
  /** Clauses on what could not be read. */
  unread: string[];
}

export interface IgnoreEntry {
  type: Matcher['type'];
  text: string;
  label: string;
  fields: { path: string; live?: Json }[];
  problem?: string;
}

/** The Applications and argocd-cm in the files that the user has named. */
export async function readRuleFiles(files: readonly string[], workspace: Workspace): Promise<RenderedObject[]> {
  const read = async (file: string): Promise<RenderedObject[]> => {
    const parsed = await workspace.manifests.in(file, new Inputs(), true);
    if (parsed instanceof Failure) throw parsed;
    const [problem] = parsed.rendered.problems;
    if (problem) throw new Failure('file', `${file}: ${problem.message}`);
    const holders = parsed.rendered.objects.filter(({ object }) => isHolder(object));
    if (holders.length > 0) return holders;
    throw new Failure('file', `${file} holds neither an Argo CD Application nor the ConfigMap ${configName}.`);
  };
  return (await Promise.all(files.map(read))).flat();
}

/** `holders` stand in for the cluster's. */
export async function ignoredFieldsOf(
  { live, shape }: Comparison,
  holders: readonly RenderedObject[],
  cluster: ConnectedCluster,
): Promise<IgnoredFields> {
  const ignoreRules = await cluster.tools.readers.argocd.ignoreRules();
  const ignoring = await ignoreRules.ignoringOf(live, shape, holders, holders.length > 0);
  if (!ignoring) return { object: idOf(live), managed: false, rules: [], sources: [], warnings: [], unread: [] };

  const { setup, covers } = ignoring;
  const application = setup.application.object;
  const verdict = respectsRules(application)
    ? `A sync keeps these live values: the Application has ${respectOption}.`
    : `A sync still overwrites those that Git sets: the Application lacks ${respectOption}.`;
  return {
    object: idOf(live),
    managed: true,
    application: application?.metadata.name,
    respectIgnoreDifferences: application && respectsRules(application),
    verdict: application && covers.some(({ fields }) => fields.length > 0) ? verdict : undefined,
    rules: [...groupBy(covers, ({ rule }) => rule)].map(([{ title, override }, own]) => ({
      title,
      file: (override === undefined ? setup.application : setup.config).declared?.file,
      entries: own.map(ignoreEntryOf),
    })),
    sources: sourcesOf(setup),
    warnings: nearMisses(live, setup),
    unread: gapsIn(setup),
  };
}

function ignoreEntryOf({ matcher, fields, problem }: Cover): IgnoreEntry {
  const covered = fields.map((field) => ({ path: fieldText(field), live: field.value }));
  return { type: matcher.type, text: matcher.text, label: matcherText(matcher), fields: covered, problem };
}

function sourcesOf({ application, config }: Setup): IgnoredFields['sources'] {
  const found = (title: string, { declared, object }: Holding): IgnoredFields['sources'] =>
    object ? [{ title, file: declared?.file, namespace: object.metadata.namespace ?? '', isFound: true }] : [];
  const isAbsent = !config.object && !config.unread;
  return [
    ...found(`Application ${application.object?.metadata.name ?? ''}`, application),
    ...(isAbsent ? [{ title: configName, namespace: config.namespace, isFound: false }] : found(configName, config)),
  ];
}

/** The rules that would select the object, had they named its group. */
function nearMisses(live: KubeObject, setup: Setup): string[] {
  const group = groupOf(live.apiVersion);
  return rulesOf(setup)
    .filter((rule) => group && !rule.group && selects({ ...rule, group }, targetOf(live)))
    .map(
      ({ title }) => `It is not selected by ${title}, which names no group and so means the core group, not ${group}.`,
    );
}
