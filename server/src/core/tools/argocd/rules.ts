import picomatch from 'picomatch';
import { startsWith } from '../../fields/path';
import { type Json, listAt, mapAt, type Pointer, stringAt } from '../../json';
import { parseYaml } from '../../manifest/parse';
import { YamlError } from '../../manifest/yaml-error';
import { pointerAt } from '../../manifest/tree';
import { entryOf } from '../../maps';
import type { KubeObject } from '../../object';
import { truncate } from '../../text/phrases';
import { configName, isApplication } from './holders';

/** In the order in which Argo CD applies them. */
export const matcherTypes = ['managedFieldsManagers', 'jsonPointers', 'jqPathExpressions'] as const;

export const respectOption = 'RespectIgnoreDifferences=true';

/** One manager, pointer or jq expression of a rule. */
export interface Matcher {
  type: (typeof matcherTypes)[number];
  text: string;
  /** Where it is in its holder. In argocd-cm, that is the key whose text it is in. */
  pointer: Pointer;
}

export interface Rule {
  /** As a sentence names it: "rule 2 of the Application shop". */
  title: string;
  pointer: Pointer;
  /** Globs. The empty group is the core group. */
  group: string;
  kind: string;
  /** Exact, where given. */
  name?: string;
  namespace?: string;
  matchers: readonly Matcher[];
  /** In argocd-cm, what Argo CD files the rule under: `apps/Deployment`, `Service`. */
  override?: string;
  /** Why Argo CD cannot load it. */
  mistake?: string;
}

/** An object as rules, and an Application's `status.resources`, name it. */
export interface Target {
  group: string;
  kind: string;
  namespace?: string;
  name: string;
}

const blockKey = 'resource.customizations';
const keyPrefix = `${blockKey}.ignoreDifferences.`;

const cache = new WeakMap<KubeObject, readonly Rule[]>();

/** The rules of an Application or of argocd-cm. */
export function rulesIn(holder: KubeObject | undefined): readonly Rule[] {
  if (!holder) return [];
  return entryOf(cache, holder, () => (isApplication(holder) ? applicationRules(holder) : configRules(holder)));
}

/** The rules at a place in their holder. `line` counts from the first line of a key's text in argocd-cm. */
export function rulesAt(holder: KubeObject, pointer: Pointer, line?: number): Rule[] {
  const rules = rulesIn(holder).filter((rule) => startsWith(pointer, rule.pointer));
  if (pointer[1] !== blockKey || line === undefined) return rules;
  const text = stringAt(holder, 'data', blockKey) ?? '';
  const root = parseYaml(text);
  const upToLine = text.split('\n', line + 1).join('\n');
  const override = root instanceof YamlError ? undefined : pointerAt(root, upToLine.trimEnd().length - 1)?.pointer[0];
  return rules.filter((rule) => rule.mistake ?? rule.override === override);
}

export function selects(rule: Rule, target: Target): boolean {
  return (
    selectsKind(rule, target) &&
    (!rule.name || rule.name === target.name) &&
    (!rule.namespace || rule.namespace === target.namespace)
  );
}

export function selectsKind(rule: Rule, { group, kind }: Pick<Target, 'group' | 'kind'>): boolean {
  return matchesGlob(rule.group, group) && matchesGlob(rule.kind, kind);
}

export function isGlob(text: string): boolean {
  return /[*?[{]/.test(text);
}

/** Argo CD looks up argocd-cm's managers under `group/Kind` and under `all`, and under no other key. */
export function heedsManagers({ override, group, kind }: Rule): boolean {
  return override === undefined || override === '*/*' || (override.includes('/') && !isGlob(group + kind));
}

/** Only the Application can ask for it: a resource's own sync options cannot. */
export function respectsRules(application: KubeObject | undefined): boolean {
  return listAt(application, 'spec', 'syncPolicy', 'syncOptions').includes(respectOption);
}

/** What an Application managed when Argo CD last looked. */
export function inventoryOf(application: KubeObject | undefined): Target[] {
  return listAt(application, 'status', 'resources').map((entry) => ({
    ...selectorIn(entry),
    name: stringAt(entry, 'name') ?? '',
  }));
}

function matchesGlob(pattern: string, text: string): boolean {
  if (!isGlob(pattern) || pattern.length > 1000) return pattern === text;
  // The prefix lets a star match the core group, whose name is empty.
  return picomatch.isMatch(`_${text}`, `_${pattern}`, { noextglob: true, posix: true });
}

function selectorIn(entry: Json): Pick<Rule, 'group' | 'kind' | 'name' | 'namespace'> {
  const [group = '', kind = '', name, namespace] = ['group', 'kind', 'name', 'namespace'].map(
    (key) => stringAt(entry, key) || undefined,
  );
  return { group, kind, name, namespace };
}

function applicationRules(application: KubeObject): Rule[] {
  const name = truncate(stringAt(application, 'metadata', 'name') ?? '', 80);
  return listAt(application, 'spec', 'ignoreDifferences').map((entry, index) => {
    const pointer = ['spec', 'ignoreDifferences', index];
    return {
      title: `rule ${index + 1} of the Application ${name}`,
      pointer,
      ...selectorIn(entry),
      matchers: matcherTypes.flatMap((type) =>
        listAt(entry, type).flatMap((text, i) =>
          typeof text === 'string' ? { type, text, pointer: [...pointer, type, i] } : [],
        ),
      ),
    };
  });
}

function configRules(config: KubeObject): Rule[] {
  const rules = new Map<string, Rule>();
  const block = parseYaml(stringAt(config, 'data', blockKey) ?? '');
  if (block instanceof YamlError) rules.set(blockKey, { ...configRule(blockKey, blockKey, ''), mistake: notYaml });
  for (const [override, entry] of Object.entries(block instanceof YamlError ? {} : mapAt(block.value))) {
    const text = stringAt(entry, 'ignoreDifferences');
    if (text !== undefined) rules.set(override, configRule(blockKey, override, text));
  }
  // A key of its own replaces the older block's rule for the same kind.
  for (const [key, text] of Object.entries(mapAt(config, 'data'))) {
    if (!key.startsWith(keyPrefix) || typeof text !== 'string') continue;
    const suffix = key.slice(keyPrefix.length);
    const override = suffix === 'all' ? '*/*' : suffix.replaceAll('_', '/');
    rules.set(override, configRule(key, override, text));
  }
  return [...rules.values()];
}

const notYaml = 'its text is not valid YAML';

function configRule(key: string, override: string, text: string): Rule {
  const pointer = ['data', key];
  const body = parseYaml(text);
  const slash = override.lastIndexOf('/');
  // Go's decoder takes these keys in any letter case.
  const entries = Object.entries(body instanceof YamlError ? {} : mapAt(body.value));
  const lists = new Map(entries.map(([name, list]) => [name.toLowerCase(), listAt(list)]));
  return {
    title: `the rule for ${override === '*/*' ? 'all kinds' : truncate(override.replace(/^\//, ''), 120)} in ${configName}`,
    pointer,
    group: override.slice(0, Math.max(0, slash)),
    kind: override.slice(slash + 1),
    override,
    mistake: body instanceof YamlError ? notYaml : undefined,
    matchers: matcherTypes.flatMap((type) =>
      (lists.get(type.toLowerCase()) ?? []).flatMap((each) =>
        typeof each === 'string' ? { type, text: each, pointer } : [],
      ),
    ),
  };
}
