import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { describe, expect, it } from 'vitest';
import * as z from 'zod/mini';
import { contributes } from '../../package.json';
import { editorSettingsSchema, projectFileSchema } from '../../server/src/core/settings-schema';
import { mergeSettings } from '../../server/src/engine/settings';
import { projectRoot } from '../support/programs';

it('the shipped JSON schema is current: `npm run record:project-schema` writes it', async () => {
  const filepath = path.join(projectRoot, 'schemas/kube-ownership.schema.json');
  // An empty file is valid too.
  const schema = { ...z.toJSONSchema(projectFileSchema, { target: 'draft-7' }), type: ['object', 'null'] };
  const text = await format(JSON.stringify(schema, null, 2), { ...(await resolveConfig(filepath)), filepath });
  await expect(text).toMatchFileSnapshot(filepath);
});

describe("package.json's settings", () => {
  const offered = Object.entries(contributes.configuration.properties).map(([name, setting]) => [
    name.replace('kubeOwnership.', ''),
    setting,
  ]);

  it('are all that the server takes, but for what the editor keeps itself', () => {
    const keptByEditor = [
      'releases',
      'suggestedContext',
      'trusted',
      'acceptedContexts',
      'fileAppliers',
      'overlays',
      'example',
    ];
    expect([...offered.map(([key]) => key), ...keptByEditor].sort()).toEqual(
      Object.keys(editorSettingsSchema.shape).sort(),
    );
  });

  it.each(offered)('give %s the type and the choices of the schema, and a valid default', (key, setting) => {
    const schema = editorSettingsSchema.shape[key];
    const { type, enum: choices } = z.toJSONSchema(schema);
    expect([setting.type, setting.enum]).toEqual([type, choices]);
    expect(schema.safeParse(setting.default).success).toBe(true);
  });
});

describe('the settings that an editor sends', () => {
  it('are laid over those so far, and null or an empty string unsets one', () => {
    const current = { context: 'dev', namespace: 'shop', snapshot: 'dump', codeLens: false };
    const given = { context: 'prod', namespace: '', snapshot: null, unknown: 1 };
    expect(mergeSettings(current, given)).toEqual({ settings: { context: 'prod', codeLens: false }, mistakes: [] });
  });

  it('may hold any name, and null for what was not picked', () => {
    const acceptedContexts = { constructor: 'https://127.0.0.1:1' };
    const fileAppliers = { '/a.yaml': { applier: 'flux', fieldManager: null } };
    expect(mergeSettings({}, { acceptedContexts, fileAppliers })).toEqual({
      settings: { acceptedContexts, fileAppliers: { '/a.yaml': { applier: 'flux' } } },
      mistakes: [],
    });
  });

  it.each([
    [{ dryRun: 'always' }, 'dryRun must be one of onSave, onType, never'],
    [{ codeLens: 'no' }, 'codeLens must be true or false'],
    [{ context: 1 }, 'context must be a string'],
    [{ overlays: 'prod' }, 'overlays must be a list of folders'],
    [{ acceptedContexts: ['dev'] }, 'acceptedContexts must be a map of contexts to servers'],
    [{ fileAppliers: { web: 'flux' } }, 'fileAppliers.web must be a map with an applier'],
    [{ example: { folder: 'a' } }, 'example.snapshot must be a string'],
  ])('keep their value when %j is a mistake, and the rest is taken', (given, message) => {
    expect(mergeSettings({ dryRun: 'never' }, { ...given, namespace: 'shop' })).toEqual({
      settings: { dryRun: 'never', namespace: 'shop' },
      mistakes: [`kubeOwnership.${message}.`],
    });
  });
});
