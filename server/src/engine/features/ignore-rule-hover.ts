import { asFailure, Failure } from '../../core/failure';
import { ownersOf } from '../../core/fields/managers';
import { followPointer, valueAt } from '../../core/fields/navigate';
import { type Path, pathKey } from '../../core/fields/path';
import { storedPath } from '../../core/fields/string-data';
import { equal } from '../../core/json';
import { lineEnd, lineStart } from '../../core/manifest/positions';
import { idOf } from '../../core/object';
import { markdownCode, markdownText } from '../../core/text/escape';
import { countOf, listOf, truncate } from '../../core/text/phrases';
import { valueLabel } from '../../core/text/wording';
import { type Cover, coversOver, fieldText, matcherText } from '../../core/tools/argocd/covers';
import { isApplication, isHolder } from '../../core/tools/argocd/holders';
import type { Ignoring } from '../../core/tools/argocd/ignoring';
import { argoEntries, argoManager } from '../../core/tools/argocd/marks';
import { type Matcher, respectOption, respectsRules, type Rule, rulesAt } from '../../core/tools/argocd/rules';
import { gapsIn } from '../../core/tools/argocd/setup';
import { holdersIn } from '../../tools/argocd';
import type { Reach } from '../../tools/argocd/ignore-rules';
import { liveOf, type ObjectResult, type Observed, planOf, type Predicted } from '../results';
import type { Hovered } from './hovered';

const mostRules = 3;
const mostObjects = 6;
const mostFields = 8;

/** On a rule, the live fields that it covers. */
export async function ruleSections({ document, offset, result, pointer, span, cluster }: Hovered): Promise<string[]> {
  const { text } = document;
  const { manifest } = result;
  if (!isHolder(manifest)) return [];
  const line = text.slice(span.start, offset).split('\n').length - 2;
  const isInBlock = text[span.start] === '|' && line >= 0;
  const rules = rulesAt(manifest, pointer, isInBlock ? line : undefined).slice(0, mostRules);
  if (!cluster || rules.length === 0) return [];

  const ignoreRules = await cluster.tools.readers.argocd.ignoreRules();
  const lineText = text.slice(lineStart(text, offset), lineEnd(text, offset));
  const sections = rules.map(async (rule) => {
    const title = `**Ignore rule** for ${markdownCode(selectorText(rule))}`;
    if (rule.mistake) return markdownText(`Argo CD cannot load this key: ${rule.mistake}.`);
    const reach = await ignoreRules.reachOf(rule, manifest, liveOf(result)?.object).catch(asFailure);
    if (reach instanceof Failure) return `${title}. What it covers is unknown. ${markdownText(reach.message)}`;
    if (reach.objects.length === 0 && reach.gaps.length > 0)
      return `${title}. What it covers is unknown. ${markdownText(reach.gaps.join(' '))}`;
    const onLine = rule.matchers.filter((matcher) => matcher.text && lineText.includes(matcher.text));
    const shown = reach.objects.length === 0 ? [] : onLine.length > 0 ? onLine : rule.matchers;
    const count = reach.objects.length;
    return [
      count > 0
        ? `${title} selects ${countOf(count, 'live object')}.`
        : `${title}: no live object that it selects was found.`,
      rule.group === '' && rule.override === undefined && 'Without a group, it selects only core kinds.',
      ...shown.slice(0, mostFields).map((matcher) => matcherSection(matcher, reach)),
      markdownText(reach.gaps.join(' ')),
      count > 0 && isApplication(manifest) && syncSentence(respectsRules(manifest), 'these fields'),
    ]
      .filter(Boolean)
      .join('\n\n');
  });
  return Promise.all(sections);
}

function selectorText({ group, kind, namespace, name }: Rule): string {
  const object = [namespace, name ?? (namespace && '*')].filter(Boolean).join('/');
  return truncate(`${group ? `${group}/` : ''}${kind} ${object}`.trim(), 200);
}

function matcherSection(matcher: Matcher, { objects }: Reach): string {
  const items = objects.flatMap(({ live, covers }) => {
    const { fields = [], problem } = covers.find((cover) => cover.matcher === matcher) ?? {};
    const { kind, namespace, name } = idOf(live);
    const title = `- ${markdownText(kind)} ${markdownCode(namespace ? `${namespace}/${name}` : name)}`;
    if (problem) return `${title}: nothing, because ${markdownText(problem)}`;
    const lines = fields.slice(0, mostFields).map((field) => {
      const value = field.value === undefined ? '' : ` = ${markdownCode(valueLabel(field.value))}`;
      return `  - ${markdownCode(truncate(fieldText(field), 160))}${value}`;
    });
    return fields.length > 0 ? [title, ...lines, ...more(fields.length - mostFields, '  ')].join('\n') : [];
  });
  const name = markdownCode(truncate(matcherText(matcher), 200));
  if (items.length === 0) return `${name} covers no live field now.`;
  const condition = matcher.type === 'managedFieldsManagers' ? ', wherever Git sets another value' : '';
  return [`${name} covers${condition}:\n`, ...items.slice(0, mostObjects), ...more(items.length - mostObjects)].join(
    '\n',
  );
}

function more(count: number, indent = ''): string[] {
  return count > 0 ? [`${indent}- and ${count} more`] : [];
}

/** On a field, the rules that hide it, and what a sync does to it. */
export async function ignoredFieldSections({
  document,
  result,
  pointer,
  cluster,
  declared,
}: Hovered): Promise<string[]> {
  if (result.state === 'unchecked' || !result.live.object) return [];
  const { manifest, shape } = result;
  const isSynced = document.isLive === true && argoEntries(result.live.object).length > 0;
  const ignoreRules = isSynced ? await cluster?.tools.readers.argocd.ignoreRules() : undefined;
  const ignoring = ignoreRules
    ? await ignoreRules.ignoringOf(result.live.object, shape, await holdersIn(declared))
    : planOf(result)?.ignoring;
  if (!ignoring) return [];

  const path = storedPath(manifest, followPointer(manifest, shape, pointer).path);
  const covers = coversOver(ignoring.covers, path, pointer);
  if (covers.length > 0) return [`${hiddenBy(covers, ignoring)} ${fateOf(result, path, ignoring)}`];
  const gaps = gapsIn(ignoring.setup);
  return gaps.length > 0 && isInDispute(result, path)
    ? [markdownText(`Whether Argo CD ignores this field is unknown, because ${listOf(gaps)}.`)]
    : [];
}

function hiddenBy(covers: readonly Cover[], { setup }: Ignoring): string {
  const reasons = covers.map(({ rule, matcher }) => {
    const { declared } = rule.override === undefined ? setup.application : setup.config;
    const where = declared ? ' in the workspace' : '';
    return `${markdownText(rule.title)}${where} (${markdownCode(truncate(matcherText(matcher), 200))})`;
  });
  return `**Argo CD ignores** differences in this field, because of ${listOf(reasons, mostRules)}.`;
}

function fateOf({ findings }: ObjectResult, path: Path, { setup: { application } }: Ignoring): string {
  if (!application.object) {
    const why = application.unread ?? 'the object names no Application';
    return markdownText(`Whether a sync still overwrites it is unknown, because ${why}.`);
  }
  const isRespected = respectsRules(application.object);
  const isSynced = findings.some(
    (each) => each.code === 'ignored-but-synced' && pathKey(each.path ?? []) === pathKey(path),
  );
  return isRespected && isSynced
    ? `A sync still overwrites it: ${markdownCode(respectOption)} does not reach it.`
    : syncSentence(isRespected, 'it');
}

function syncSentence(isRespected: boolean, what: string): string {
  return isRespected
    ? `A sync does not overwrite ${what}, even when Git changes: the Application has ${markdownCode(respectOption)}.`
    : `A sync still overwrites ${what}: the Application lacks ${markdownCode(respectOption)}.`;
}

/** Only there does anybody wonder about a rule. */
function isInDispute(result: Observed | Predicted, path: Path): boolean {
  const { manifest, live, shape } = result;
  const owners = ownersOf(live.object, path);
  if (owners.length === 0) return false;
  return (
    owners.some(({ name }) => name !== (planOf(result)?.manager ?? argoManager)) ||
    !equal(valueAt(manifest, shape, path), valueAt(live.object, shape, path))
  );
}
