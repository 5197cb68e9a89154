import { equal } from '../core/json';
import type { ApplierChoice } from '../core/tools/plan';
import type { EditorSettings } from '../core/settings-schema';
import type { ChartRelease } from './documents';

export { applierNames } from '../core/tools/plan';

/** The `kubeOwnership.*` settings. `initializationOptions` takes the same keys. */
export type Settings = EditorSettings;

export interface InitializationOptions extends Settings {
  /** The editor shows `kubeOwnership/status` and implements the commands in `editorCommands` itself. */
  hasOwnInterface?: boolean;
}

/** One of the user's picks, from a menu, a code lens or a quick fix. */
export interface Pick extends Partial<ApplierChoice> {
  /** Connects to it. */
  context?: string;
  /** Only for the files that `.kube-ownership.yaml` sends there. */
  isSecondary?: boolean;
  /** The file, or the folder of the overlay or chart, that the applier is picked for. Without it, the pick is for all. */
  file?: string;
  overlay?: string;
  release?: ChartRelease;
}

/** What a pick of an overlay, a release or an applier changes in the settings. */
export function changesOf(
  { overlay, release, file, applier, fieldManager, forceConflicts }: Pick,
  { overlays = [], releases = [], fileAppliers }: Settings,
): Settings {
  if (overlay) return { overlays: [overlay, ...overlays.filter((folder) => folder !== overlay)] };
  if (release) return { releases: [release, ...releases.filter((other) => !equal({ ...other }, { ...release }))] };
  if (!applier) return {};
  const choice = {
    applier,
    ...(fieldManager && { fieldManager }),
    ...(forceConflicts !== undefined && { forceConflicts }),
  };
  return file ? { fileAppliers: { ...fileAppliers, [file]: choice } } : { ...choice, fileAppliers: {} };
}

/** Commands in code lenses and actions. The server implements the first two for editors without an interface of their own. */
export const editorCommands = {
  /** Takes a `Pick`. */
  pick: 'kubeOwnership.pick',
  /** Takes the `command` and `note` of a fix. */
  offerFix: 'kubeOwnership.offerFix',
  connect: 'kubeOwnership.connect',
  chooseOverlay: 'kubeOwnership.chooseOverlay',
  chooseRelease: 'kubeOwnership.chooseRelease',
  /** Takes a `PreviewTarget`. */
  previewApply: 'kubeOwnership.previewApply',
  checkChart: 'kubeOwnership.checkChart',
} as const;
