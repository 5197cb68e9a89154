import { childShape, type Shape } from '../../fields/shape';
import type { Pointer } from '../../json';
import { stepsOf } from '../../json-pointer';
import { groupOf } from '../../object';
import { listOf, truncate } from '../../text/phrases';
import type { Evidence } from '../../tools/argocd/evidence';
import { isIndex } from '../../tools/argocd/positions';
import {
  heedsManagers,
  isGlob,
  type Matcher,
  matcherTypes,
  type Rule,
  selects,
  selectsKind,
} from '../../tools/argocd/rules';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';

const selectorKeys = ['group', 'kind', 'name', 'namespace'] as const;

interface Flaw {
  why: string;
  /** The rule's key that is at fault, and the value that would mend it. */
  key?: (typeof selectorKeys)[number];
  mend?: string;
}

export function ignoreRuleUnmatchedRemarks({ ignoreRules = [] }: Pick<ObjectFacts, 'ignoreRules'>): Remark[] {
  return ignoreRules.flatMap(({ rule, evidence }) => remarksOn(rule, evidence));
}

function remarksOn(rule: Rule, evidence: Evidence): Remark[] {
  const { mistake, override, title } = rule;
  const subject = override === undefined ? 'This rule' : `T${title.slice(1)}`;
  if (mistake) return [unmatched(rule.pointer, `Argo CD cannot load this key, or any customization: ${mistake}.`)];

  const flaw = kindFlaw(rule, evidence) ?? objectFlaw(rule, evidence);
  if (flaw) {
    const { why, key, mend } = flaw;
    const pointer = key && override === undefined ? [...rule.pointer, key] : rule.pointer;
    const canMend = mend !== undefined && override === undefined;
    const fixes = canMend
      ? [{ title: `Set ${key ?? ''} to ${mend || '""'}`, edits: [{ set: pointer, value: mend }] }]
      : [];
    return [{ ...unmatched(pointer, `${subject} matches nothing: ${why}`), fixes }];
  }
  if (rule.matchers.length === 0)
    return [unmatched(rule.pointer, `${subject} hides nothing: it has none of ${listOf(matcherTypes)}.`)];
  const messages = rule.matchers.map((matcher) => [matcherFlaw(rule, matcher, evidence), matcher.pointer] as const);
  return [...new Map(messages)].flatMap(([message, pointer]) => (message ? unmatched(pointer, message) : []));
}

function unmatched(pointer: Pointer, message: string): Remark {
  return { message: truncate(message, 600), pointer };
}

function kindFlaw(rule: Rule, { resources, inventory, coming }: Evidence): Flaw | undefined {
  const { group, kind } = rule;
  const served = resources.map((resource) => ({ ...resource, group: groupOf(resource.apiVersion) }));
  if (!kind) return { why: "it names no kind. Write '*' for every kind." };
  if (group.includes('/') || group === 'v1' || group === 'core') {
    const mend = groupOf(group);
    const why = mend ? `a group has no version. Write ${mend}.` : 'the core group has no name. Leave it out.';
    return { why, key: 'group', mend };
  }
  if (isGlob(kind) || [...inventory, ...coming, ...served].some((each) => selectsKind(rule, each))) return undefined;

  const word = kind.toLowerCase();
  const alike = served.filter((each) => each.kind.toLowerCase() === word || each.plural === word);
  const respelled = alike.find((each) => selectsKind({ ...rule, kind: each.kind }, each));
  if (respelled) return { why: `the kind is spelled ${respelled.kind}.`, key: 'kind', mend: respelled.kind };

  const managed = inventory.find((each) => each.kind === kind);
  const home = (managed ?? alike[0])?.group;
  const advice = home === undefined ? 'Name its group.' : `Write ${spelling(rule, home)}.`;
  // Every cluster has the same core kinds, so this holds wherever the Application deploys.
  if (!group && served.some((each) => !each.group)) {
    return {
      why: `without a group it selects only core kinds, and ${kind} is not one. ${advice}`,
      key: 'group',
      mend: home,
    };
  }
  // Custom groups have a dot, and another cluster may have a kind of this name in one.
  if (home !== undefined && (managed || !(group.includes('.') || isGlob(group))))
    return { why: `${kind} is not in the group ${group}. ${advice}`, key: 'group', mend: home };
  return undefined;
}

/** How the rule's holder would name its kind in a group. */
function spelling({ override, kind, pointer }: Rule, group: string): string {
  if (override === undefined) return `group: ${group || '""'}`;
  return pointer[1] === 'resource.customizations' ? `${group}/${kind}` : `${group}_${kind} at the end of the key`;
}

function objectFlaw(rule: Rule, { inventory, coming, deployed }: Evidence): Flaw | undefined {
  const key = (['name', 'namespace'] as const).find((each) => isGlob(rule[each] ?? ''));
  if (key) return { why: `${key} is compared exactly, not as a pattern. Leave it out to select any.`, key };
  const ofKind = inventory.filter((each) => selectsKind(rule, each));
  if (ofKind.length === 0 || ofKind.some((each) => selects(rule, each))) return undefined;
  // A new rule may come with its object, in a file that is not being checked.
  const isNew = !deployed.some((old) => selectorKeys.every((each) => old[each] === rule[each]));
  if (isNew || coming.some((each) => selects(rule, { ...each, namespace: each.namespace ?? rule.namespace })))
    return undefined;
  const names = ofKind.map(({ namespace, name }) => (namespace ? `${namespace}/${name}` : name));
  return {
    why: `of this kind, the Application now manages only ${listOf(names, 4)}.`,
    key: ofKind.some(({ name }) => !rule.name || name === rule.name) ? 'namespace' : 'name',
  };
}

function matcherFlaw(rule: Rule, { type, text }: Matcher, { shape, compileErrors }: Evidence): string | undefined {
  const shown = truncate(text.trim(), 120);
  if (type === 'jqPathExpressions') {
    const error = compileErrors.get(text);
    return error && `${shown} does not compile, which fails Argo CD's whole comparison: ${error}.`;
  }
  if (type === 'managedFieldsManagers') {
    if (heedsManagers(rule))
      return isGlob(text) ? `${shown} matches nothing: managers are compared exactly.` : undefined;
    const advice = isGlob(rule.group + rule.kind) ? 'Name one kind, or all' : `Write ${spelling(rule, rule.group)}`;
    return `Argo CD does not look for managedFieldsManagers under ${rule.override ?? ''}. ${advice}.`;
  }
  const why = text.startsWith('/') ? shape && deadEnd(shape, stepsOf(text)) : 'a JSON pointer begins with a slash.';
  return why && `${shown} matches nothing: ${why}`;
}

/** Why no object of a schema has anything at these steps. */
function deadEnd(root: Shape, steps: readonly string[]): string | undefined {
  let shape = root;
  for (const [depth, step] of steps.entries()) {
    const parent = steps[depth - 1] ?? 'the object';
    if (shape.kind === 'scalar') return `${parent} has no fields. A slash inside a key is written ~1.`;
    if (shape.kind === 'list' && !isIndex(step))
      return `${parent} is a list, and a pointer takes only an index. Use jqPathExpressions for every item.`;
    if (shape.kind === 'map' && !shape.fields.has(step) && (!shape.others || shape.dropsOthers))
      return `${parent} has no field "${step}".`;
    shape = childShape(shape, step);
  }
  return undefined;
}
