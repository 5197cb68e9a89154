import type { ApplierChoice } from '../core/appliers/plan';

export { applierNames } from '../core/appliers/plan';

/** The `kubeOwnership.*` settings. `initializationOptions` takes the same keys. */
export interface Settings extends Partial<ApplierChoice> {
  kubeconfig?: string;
  /** An editor that passes this has consented to connect to it. */
  context?: string;
  /** The context to offer in place of the kubeconfig's current one. It is no consent. */
  suggestedContext?: string;
  namespace?: string;
  snapshot?: string;
  dryRun?: 'onSave' | 'onType' | 'never';
  inlayHints?: 'others' | 'all' | 'off';
  codeLens?: boolean;
  remoteBases?: boolean;
  /** The contexts that the user has accepted, with the server that each had then. `.kube-ownership.yaml` can pick among them. */
  acceptedContexts?: Record<string, string>;
  /** Kustomize overlay folders, the most recently picked first. */
  overlays?: string[];
  /** The applier picked for a file, or for the folder of an overlay or chart, by path. */
  fileAppliers?: Record<string, ApplierChoice>;
  /** False in a workspace that the user does not trust: no connection is made and no program runs. */
  trusted?: boolean;
  /** Files in `folder` are checked against `snapshot`, whatever else is set. */
  example?: { folder: string; snapshot: string };
}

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
}

/** What a pick of an overlay or an applier changes in the settings. */
export function changesOf(
  { overlay, file, applier, fieldManager, forceConflicts }: Pick,
  { overlays = [], fileAppliers }: Settings,
): Settings {
  if (overlay) return { overlays: [overlay, ...overlays.filter((folder) => folder !== overlay)] };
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
  /** Takes a `PreviewTarget`. */
  previewApply: 'kubeOwnership.previewApply',
  checkChart: 'kubeOwnership.checkChart',
} as const;
