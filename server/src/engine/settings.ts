import { isMap } from '../core/json';
import { type EditorSettings as Settings, editorSettingsSchema } from '../core/settings-schema';

/** Lays what an editor sent over the settings so far. Null and the empty string unset a key. */
export function mergeSettings(current: Settings, given: unknown): { settings: Settings; mistakes: string[] } {
  const settings: Record<string, unknown> = { ...current };
  const mistakes: string[] = [];
  for (const [key, schema] of Object.entries(editorSettingsSchema.shape)) {
    const value = isMap(given) ? given[key] : undefined;
    if (value === undefined) continue;
    if (value === null || value === '') {
      settings[key] = undefined;
      continue;
    }
    const { success, data, error } = schema.safeParse(value);
    if (success) settings[key] = data;
    for (const { path, message } of error?.issues ?? [])
      mistakes.push(`kubeOwnership.${[key, ...path].join('.')} must be ${message}.`);
  }
  const namesAnother = settings.applier !== current.applier || settings.fieldManager !== current.fieldManager;
  // That is a later word than the picks for single files, unless the editor keeps those itself.
  if (namesAnother && isMap(given) && given.fileAppliers === undefined) settings.fileAppliers = undefined;
  return { settings, mistakes };
}
