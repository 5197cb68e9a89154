import { groupBy } from '../core/maps';
import { groupOf, idOf, type KubeObject } from '../core/object';
import { plainText } from '../core/text/escape';
import { valueLabel } from '../core/text/wording';
import { type Cover, fieldText, matcherText, targetOf } from '../core/tools/argocd/covers';
import { configName } from '../core/tools/argocd/holders';
import type { Ignoring } from '../core/tools/argocd/ignoring';
import { respectOption, respectsRules, selects } from '../core/tools/argocd/rules';
import { gapsIn, type Holding, rulesOf, type Setup } from '../core/tools/argocd/setup';
import { readRuleFile } from '../engine/argocd/files';
import { withEngine } from './cluster-options';
import type { IgnoredFlags } from './ignored';
import { colours, displayPath, exitStatus, objectLabel, printAll, printJson } from './terminal';

export async function reportIgnored(reference: string, flags: IgnoredFlags): Promise<void> {
  const files = (await Promise.all((flags.rules ?? []).map(readRuleFile))).flat();
  await withEngine(flags, async (engine) => {
    const { live, shape } = await engine.inspect(await engine.find(reference, flags.namespace));
    const ignoring = await (await engine.argo()).inspect(live, shape, () => Promise.resolve(files), files.length > 0);
    if (flags.format === 'json') printJson(jsonReport(live, ignoring));
    else printAll(ignoring ? textReport(live, ignoring) : [`Argo CD does not manage ${objectLabel(idOf(live))}.`]);
    if (ignoring && gapsIn(ignoring.setup).length > 0) process.exitCode = exitStatus.unchecked;
  });
}

function jsonReport(live: KubeObject, ignoring: Ignoring | undefined): object {
  const application = ignoring?.setup.application.object;
  return {
    object: idOf(live),
    managed: ignoring !== undefined,
    application: application?.metadata.name,
    respectIgnoreDifferences: application && respectsRules(application),
    rules: (ignoring?.covers ?? []).map(({ rule, matcher, fields, problem }) => ({
      rule: rule.title,
      file: ignoring && fileOf(rule.override === undefined ? ignoring.setup.application : ignoring.setup.config),
      type: matcher.type,
      entry: matcher.text,
      fields: fields.map((field) => ({ path: fieldText(field), live: field.value })),
      problem,
    })),
    sources: ignoring ? sourceLines(ignoring.setup) : [],
    warnings: ignoring ? nearMisses(live, ignoring.setup) : [],
    unread: ignoring ? gapsIn(ignoring.setup) : [],
  };
}

function textReport(live: KubeObject, { setup, covers }: Ignoring): string[] {
  const gaps = gapsIn(setup);
  const application = setup.application.object;
  const byRule = groupBy(covers, ({ rule }) => rule);
  const verdict = respectsRules(application)
    ? `A sync keeps these live values: the Application has ${respectOption}.`
    : `A sync still overwrites those that Git sets: the Application lacks ${respectOption}.`;
  return [
    colours.bold(objectLabel(idOf(live))),
    ...sourceLines(setup).map((line) => colours.dim(plainText(line))),
    ...[...byRule].flatMap(([{ title }, own]) => [
      '',
      plainText(title.charAt(0).toUpperCase() + title.slice(1)),
      ...own.flatMap(coverLines),
    ]),
    '',
    ...(covers.length === 0 ? [`No ${gaps.length > 0 ? 'rule that could be read' : 'ignore rule'} selects it.`] : []),
    ...(application && covers.some(({ fields }) => fields.length > 0) ? [verdict] : []),
    ...[...nearMisses(live, setup), ...gaps.map((gap) => `There may be more rules: ${gap}.`)].map((line) =>
      colours.yellow(plainText(line)),
    ),
  ];
}

function coverLines({ matcher, fields, problem }: Cover): string[] {
  const isConditional = matcher.type === 'managedFieldsManagers' && fields.length > 0;
  const lines = fields.map((field) => {
    const value = field.value === undefined ? '' : `  ${colours.dim(plainText(valueLabel(field.value)))}`;
    return `    ${plainText(fieldText(field))}${value}`;
  });
  return [
    `  ${colours.cyan(plainText(matcherText(matcher)))}${isConditional ? ' (wherever Git sets another value)' : ''}`,
    ...(lines.length > 0 ? lines : [`    ${plainText(problem ? `nothing: ${problem}` : 'no live field')}`]),
  ];
}

function sourceLines({ application, config }: Setup): string[] {
  const line = (title: string, holding: Holding): string =>
    `${title}: from ${fileOf(holding) ?? `namespace ${holding.object?.metadata.namespace ?? ''}`}`;
  const noConfig = config.unread ? [] : [`${configName}: not found in namespace ${config.namespace}`];
  return [
    ...(application.object ? [line(`Application ${idOf(application.object).name}`, application)] : []),
    ...(config.object ? [line(configName, config)] : noConfig),
  ];
}

function fileOf({ declared }: Holding): string | undefined {
  return declared && displayPath(declared.file);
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
