import { child, isMap } from '../core/json';
import { listOf } from '../core/text/phrases';
import { applierNames, type Settings } from '../protocol';

interface Rule {
  expected: string;
  accepts(value: unknown): boolean;
}

const isText = (value: unknown): boolean => typeof value === 'string';
const text: Rule = { expected: 'a string', accepts: isText };
const flag: Rule = { expected: 'true or false', accepts: (value) => typeof value === 'boolean' };
const oneOf = (...words: string[]): Rule => ({
  expected: `one of ${listOf(words)}`,
  accepts: (value) => words.includes(value as string),
});

const applier = oneOf('auto', ...applierNames);

const rules: Record<keyof Settings, Rule> = {
  kubeconfig: text,
  context: text,
  suggestedContext: text,
  namespace: text,
  snapshot: text,
  applier,
  fieldManager: text,
  forceConflicts: flag,
  dryRun: oneOf('onSave', 'onType', 'never'),
  inlayHints: oneOf('others', 'all', 'off'),
  codeLens: flag,
  remoteBases: flag,
  trusted: flag,
  acceptedContexts: {
    expected: 'a map of contexts to servers',
    accepts: (value) => isMap(value) && Object.values(value).every(isText),
  },
  fileAppliers: {
    expected: 'a map of files to appliers',
    accepts: (value) =>
      isMap(value) && Object.values(value).every((choice) => applier.accepts(child(choice, 'applier'))),
  },
  overlays: { expected: 'a list of folders', accepts: (value) => Array.isArray(value) && value.every(isText) },
  example: {
    expected: 'a folder and a snapshot',
    accepts: (value) => isMap(value) && isText(value.folder) && isText(value.snapshot),
  },
};

/** Lays what an editor sent over the settings so far. Null and the empty string unset a key. */
export function mergeSettings(current: Settings, given: unknown): { settings: Settings; mistakes: string[] } {
  const settings: Record<string, unknown> = { ...current };
  const mistakes: string[] = [];
  for (const [key, rule] of Object.entries(rules)) {
    const value = isMap(given) ? given[key] : undefined;
    if (value === null || value === '') settings[key] = undefined;
    else if (rule.accepts(value)) settings[key] = value;
    else if (value !== undefined) mistakes.push(`kubeOwnership.${key} must be ${rule.expected}.`);
  }
  const namesAnother = settings.applier !== current.applier || settings.fieldManager !== current.fieldManager;
  // That is a later word than the picks for single files, unless the editor keeps those itself.
  if (namesAnother && isMap(given) && given.fileAppliers === undefined) settings.fileAppliers = undefined;
  return { settings, mistakes };
}
