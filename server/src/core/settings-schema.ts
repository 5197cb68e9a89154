// What can be set, in `.kube-ownership.yaml` and in an editor. Each schema's error completes "… must be".
import * as z from 'zod/mini';
import { codes } from './findings/registry';
import { applierNames } from './tools/plan';

const flag = z.boolean('true or false');
const text = z.string('a string');

function matching(expected: string, pattern: RegExp) {
  return z.string(expected).check(z.regex(pattern, expected));
}

function oneOf<const Choice extends string>(choices: readonly Choice[]) {
  return z.enum(choices, `one of ${choices.join(', ')}`);
}

function listOf<Item extends z.ZodMiniType>(item: Item) {
  return z.array(item, 'a list');
}

/** For a key that it does not know, the error lists those that it does. */
function mapOf<Shape extends z.core.$ZodShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: ({ code }) => (code === 'unrecognized_keys' ? Object.keys(shape).join(', ') : 'a map of settings'),
  });
}

/** The description is what an editor shows on hovering over the key. */
function setting<Value extends z.ZodMiniType>(value: Value, description: string) {
  return z.optional(value).check(z.describe(description));
}

const applier = oneOf(['auto', ...applierNames]);

const globExpected = "a glob below this file's folder";
const glob = matching(globExpected, /^(?!\/|\.\.(\/|$)|!$).{1,1000}$/);

const namespace = matching('a namespace name', /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/);
const context = matching('text that is not empty', /./);

const release = mapOf({
  release: setting(
    matching('a Helm release name', /^[a-z0-9]([-.a-z0-9]{0,51}[a-z0-9])?$/),
    'The name of the release. Without it, the release is looked for in the cluster.',
  ),
  values: setting(
    listOf(matching('the path of a file, not a URL', /^(?![a-zA-Z][-+.\w]+:\/\/).+$/)),
    'Values files, relative to this file. Later ones override earlier ones. Without any, the stored values are reused.',
  ),
  namespace: setting(namespace, "The release's namespace."),
  context: setting(
    context,
    'The kubeconfig context that the release is in. It is used only once you have accepted it.',
  ),
});

const helm = z.union([release, listOf(release)], 'a map of settings, or a list of them');

export type ReleaseSettings = z.infer<typeof release>;

/** All that a repository may choose. It names no kubeconfig and no program. */
const fileSettings = {
  applier: setting(applier, 'The tool that applies these files. auto picks one for each object from its live state.'),
  fieldManager: setting(
    matching('a name of 1 to 128 characters', /^.{1,128}$/u),
    "The field manager that the tool applies as, if it is not the tool's own.",
  ),
  forceConflicts: setting(flag, 'Whether the apply takes contested fields by force.'),
  namespace: setting(namespace, 'The namespace of objects that name none, and of a Helm release.'),
  context: setting(
    context,
    'The kubeconfig context that these files are meant for. It is used only once you have accepted it.',
  ),
  helm: setting(helm, 'The release to render a chart as, or a list of them.'),
  disable: setting(listOf(oneOf(codes)), 'Finding codes that are not reported.'),
};

const rule = mapOf({
  files: z
    .union([glob, listOf(glob)], globExpected)
    .check(
      z.describe('Globs, relative to this file. A folder stands for all that is in it, and a leading ! excludes.'),
    ),
  ...fileSettings,
});

export const projectFileSchema = mapOf({
  ...fileSettings,
  rules: setting(
    listOf(rule),
    'Settings for some of the files. Every rule that matches applies, later ones overriding earlier ones.',
  ),
}).check(
  z.meta({ title: '.kube-ownership.yaml', description: 'How the manifests in and below this folder are applied.' }),
);

export type ProjectFile = z.infer<typeof projectFileSchema>;

/** Some editors send null for what was not picked. */
const applierChoice = z.object(
  {
    applier,
    fieldManager: z.catch(z.optional(text), undefined),
    forceConflicts: z.catch(z.optional(flag), undefined),
  },
  'a map with an applier',
);

export const editorSettingsSchema = z.object({
  kubeconfig: text,
  /** An editor that passes this has consented to connect to it. */
  context: text,
  /** The context to offer in place of the kubeconfig's current one. It is no consent. */
  suggestedContext: text,
  namespace: text,
  snapshot: text,
  applier,
  fieldManager: text,
  forceConflicts: flag,
  dryRun: oneOf(['onSave', 'onType', 'never']),
  inlayHints: oneOf(['others', 'all', 'off']),
  codeLens: flag,
  remoteBases: flag,
  /** False in a workspace that the user does not trust: no connection is made and no program runs. */
  trusted: flag,
  /** The contexts that the user has accepted, with the server that each had then. `.kube-ownership.yaml` can pick among them. */
  acceptedContexts: z.record(text, text, 'a map of contexts to servers'),
  /** The applier picked for a file, or for the folder of an overlay or chart, by path. */
  fileAppliers: z.record(text, applierChoice, 'a map of files to appliers'),
  /** Kustomize overlay folders, the most recently picked first. */
  overlays: z.array(text, 'a list of folders'),
  /** The Helm releases picked for charts, the most recent first. `chart` is its folder. */
  releases: z.array(z.object({ chart: text, namespace: text, name: text }), 'a list of releases'),
  /** Files in `folder` are checked against `snapshot`, whatever else is set. */
  example: z.object({ folder: text, snapshot: text }, 'a folder and a snapshot'),
});

export type EditorSettings = Partial<z.infer<typeof editorSettingsSchema>>;
